package pipeline

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"rocmstack/toolchain/catalog"
	"rocmstack/toolchain/document"
	"rocmstack/toolchain/resolve"
	"rocmstack/toolchain/schedule"
	"rocmstack/toolchain/slurm"
	"rocmstack/toolchain/store"
)

// JobCommand is the hidden subcommand that calls RunBuildJob.
const JobCommand = "slurm-job"

// request is what the submitting host resolved. It lies in the submission's folder and never changes.
type request struct {
	Format  int          `json:"format"`
	Options BuildOptions `json:"options"`
	Uses    catalog.Run  `json:"uses"`
	// Inputs holds those of each build's ID, for nodes to compare with their own.
	Inputs map[store.Key][]resolve.Input `json:"inputs"`
	// GCCDir is in no ID, but clang's configuration in a published root names it.
	GCCDir string `json:"gcc_dir"`
	// Settled are the builds that needed no job, and Tasks the others as they start out.
	Settled []*BuildRecord            `json:"settled"`
	Tasks   map[store.Key]BuildRecord `json:"tasks"`
	Modules []*ModuleRecord           `json:"modules"`
}

const requestFile = "request.json"

func readRequest(s *slurm.Submission) (request, error) {
	var asked request
	err := store.ReadRecord(filepath.Join(s.Dir, requestFile), &asked)
	return asked, err
}

// goal is the same for two commands that would build and publish the same.
func (r *Run) goal() string {
	var in resolve.Inputs
	for _, b := range r.Builds {
		in.Add("build", b.ID)
	}
	for _, next := range r.Roots {
		in.Add("module", r.ModuleName(next, r.Options.Stage))
	}
	in.Add("partitions", PartitionsOf(r.Stacks)...)
	in.Add("until configure", fmt.Sprint(r.Options.UntilConfigure))
	return in.Hash()
}

// attach takes up the jobs that an earlier command submitted, if they are not over.
func (r *Run) attach(ctx context.Context) (attached bool, err error) {
	s, err := slurm.Find(ctx, r.Prefix, r.Release.Name, r.goal())
	if s != nil {
		return true, r.join(ctx, s)
	}
	// A wrong setting shows now, not after the sources have been fetched.
	if err == nil && len(r.Tasks) > 0 {
		_, err = r.newLedger(ctx)
	}
	return false, err
}

func (r *Run) join(ctx context.Context, s *slurm.Submission) error {
	r.Display.Printf("%s: attached to the jobs that %s submitted", s.Release, s.Submitter)
	// The earlier command may have been killed while it was submitting.
	if err := s.Advance(ctx); err != nil {
		return err
	}
	return r.Outcome.takeFrom(s)
}

// makeScratch lets a submitting host, which only checks roots, do without the nodes' scratch.
func (r *Run) makeScratch() error {
	err := r.Scratch().Make()
	if err == nil || !r.Options.Slurm {
		return err
	}
	r.ownScratch = filepath.Join(os.TempDir(), filepath.Base(r.Site.Scratch))
	return r.Scratch().Make()
}

func (r *Run) newLedger(ctx context.Context) (ledger slurm.Ledger, err error) {
	settings := r.Site.Slurm
	ledger.Release, ledger.Goal = r.Release.Name, r.goal()
	if ledger.Options, err = slurm.Options(settings, settings.Partition.Value, settings.Options); err == nil {
		ledger.Limits, err = slurm.Limits(ctx, settings, settings.Partition)
	}
	return ledger, err
}

// submit fetches the tasks' sources and hands the rest to Slurm.
func (r *Run) submit(ctx context.Context) error {
	ledger, err := r.newLedger(ctx)
	if err != nil {
		return err
	}
	for _, b := range r.Pending() {
		if need, most := b.Settings.Memory+b.Settings.MemoryPerJob, ledger.Limits.Memory; most > 0 && need > most {
			return fmt.Errorf("%s needs %s even with one job, and a Slurm job may have %s; raise max_memory under slurm in the site file, choose another partition, or exclude it", b.Component(), need, most)
		}
	}
	if err := r.fetchPending(ctx); err != nil {
		return err
	}
	asked := r.request()
	ledger.Tasks = r.slurmTasks()

	dir := filepath.Join(slurm.Folder(r.Prefix), fmt.Sprintf("%s-%s-%.4s", r.Release.Name, time.Now().Format("20060102-150405"), rand.Text()))
	staging, err := r.StageKit()
	if err != nil {
		return err
	}
	defer staging.Discard()
	if err := store.WriteRecord(filepath.Join(staging.Dir, requestFile), asked); err != nil {
		return err
	}
	ledger.Command = Kit{dir}.Command(JobCommand)
	s, err := slurm.Start(ctx, r.Prefix, staging, dir, ledger)
	if err != nil {
		return err
	}
	if s.Dir != dir {
		return r.join(ctx, s)
	}
	return r.Outcome.takeFrom(s)
}

func (r *Run) request() request {
	asked := request{Format: store.Format, Options: r.Options, Uses: r.Uses(r.Work), Settled: r.Outcome.Builds, GCCDir: r.Host.GCCDir,
		Inputs: map[store.Key][]resolve.Input{}, Tasks: map[store.Key]BuildRecord{}}
	asked.Options.Slurm, asked.Options.Offline = false, true
	for _, b := range r.Builds {
		asked.Inputs[store.KeyOf(b)] = b.Inputs
	}
	var queued Outcome
	for _, b := range r.Pending() {
		record := queued.add(b, Queued)
		record.Log = r.Prefix.Log(store.KeyOf(b))
		asked.Tasks[store.KeyOf(b)] = *record
	}
	for _, next := range r.Roots {
		if !r.Options.UntilConfigure {
			asked.Modules = append(asked.Modules, &ModuleRecord{Name: r.ModuleName(next, false), Targets: next.Targets})
		}
	}
	return asked
}

func (r *Run) slurmTasks() []slurm.Task {
	schedule.Order(r.Tasks)
	pending := r.Pending()
	tasks := make([]slurm.Task, len(r.Tasks))
	for i, task := range r.Tasks {
		b := task.Build
		tasks[i] = slurm.Task{Key: store.KeyOf(b), Label: b.String(), Need: r.need(b)}
		for _, stack := range task.Stacks {
			tasks[i].After = append(tasks[i].After, keysOf(slices.DeleteFunc(stack.BuildRoot(b), func(other *resolve.Build) bool { return !slices.Contains(pending, other) })))
		}
		// What builds on a missing source is then blocked.
		if err := r.unfetched[b.Component()]; err != nil || b.Unlocked && len(tasks[i].After[0]) == 0 {
			tasks[i].Error = r.fail(b, task.Stacks, r.sourceProblem(b)).Error()
		}
	}
	return tasks
}

// need does not count on reused objects: a job may be the one that has to make them.
func (r *Run) need(b *resolve.Build) slurm.Need {
	demand, cold := schedule.DemandOf(b), r.history.coldCost(b)
	return slurm.Need{CPUSeconds: cold.CPUSeconds, WallSeconds: cold.WallSeconds, Peak: document.Size(cold.PeakMemory), Floor: demand.Floor, PerJob: demand.PerJob}
}
