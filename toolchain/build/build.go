// Package build runs one build, from its sources to its store entry.
package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"rocmstack/easyconfigs"
	"rocmstack/toolchain/host"
	"rocmstack/toolchain/launcher"
	"rocmstack/toolchain/lease"
	"rocmstack/toolchain/progress"
	"rocmstack/toolchain/resolve"
	"rocmstack/toolchain/sandbox"
	"rocmstack/toolchain/schedule"
	"rocmstack/toolchain/source"
	"rocmstack/toolchain/store"
)

// Builder holds what all builds of a run share.
type Builder struct {
	Prefix  store.Prefix
	Mirror  source.Mirror
	Scratch Scratch
	Graph   *resolve.Graph
	Display *progress.Display
	// Closed reports whether builds run in namespaces.
	Closed func() bool
	// Secrets are files that a closed build finds empty.
	Secrets []string
	// ObjectCache is the folder of reusable objects, or empty to compile everything.
	ObjectCache   string
	StrictOptions bool
	Stall         time.Duration
}

// Task is one run of a build.
type Task struct {
	Build *resolve.Build
	// Stack has all of the build's dependencies in the store.
	Stack *resolve.Stack
	Share *schedule.Share
	// ConfigureOnly stops after the configure step and stores nothing.
	ConfigureOnly bool
}

// Result says how a build ended well.
type Result struct {
	// Adopted says that another run stored it first.
	Adopted bool
	Cost    store.Cost
}

// job is a task with its work folder.
type job struct {
	*Builder
	Task
	work
	log *logFile
}

// Run builds a task into the store. The work folder of an interrupted or failed build stays, and is resumed.
func (b *Builder) Run(ctx context.Context, task Task) (Result, error) {
	key := store.KeyOf(task.Build)
	claim, err := b.claim(ctx, task)
	if err != nil {
		return Result{}, err
	}
	defer claim.Release()
	if b.Prefix.Has(key) {
		return Result{Adopted: true}, nil
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		select {
		case <-claim.Lost():
			cancel(errors.New("another run took the build over, since this host did not answer for a while"))
		case <-ctx.Done():
		}
	}()

	j := &job{Builder: b, Task: task}
	if j.work, err = b.Scratch.open(key); err != nil {
		return Result{}, err
	}
	defer j.lock.Close()
	bar := b.Display.Start(task.Build.String())
	defer bar.End()
	if j.log, err = openLog(b.Prefix.Log(key), bar); err != nil {
		return Result{}, err
	}
	defer j.log.Close()
	cost, err := j.run(ctx)
	if err != nil {
		fmt.Fprintf(j.log.file, "%sstopped: %v\n", sandbox.StepMarker, err)
		return Result{Cost: cost}, err
	}
	if task.ConfigureOnly {
		return Result{Cost: cost}, nil
	}
	// Without its stamp, a folder that is only half deleted is not resumed.
	return Result{Cost: cost}, cmp.Or(os.Remove(j.path(preparedStamp)), store.RemoveTree(j.dir))
}

func (b *Builder) claim(ctx context.Context, task Task) (*lease.Lease, error) {
	dir := b.Prefix.Lease("builds/" + store.KeyOf(task.Build).Flat())
	claim, owner, err := lease.Try(dir)
	if claim != nil || err != nil {
		return claim, err
	}
	b.Display.Printf("waiting for %s, which %s is building", task.Build, owner)
	rejoined := task.Share.Yield(ctx, func() { claim, err = lease.Acquire(ctx, dir, nil) })
	if err == nil && rejoined != nil {
		claim.Release()
	}
	return claim, cmp.Or(err, rejoined)
}

func (j *job) run(ctx context.Context) (store.Cost, error) {
	started := time.Now()
	resumed, err := j.prepare(ctx)
	if err != nil {
		return store.Cost{}, err
	}
	j.Display.Printf("%s %s", map[bool]string{false: "building", true: "resuming"}[resumed], j.Build)
	steps, err := j.steps()
	if err != nil {
		return store.Cost{}, err
	}
	slots, err := serveSlots(ctx, j.path(slotsDir), j.Share)
	if err != nil {
		return store.Cost{}, err
	}
	var usage sandbox.Usage
	// Checking the options takes a pause between configuring and building.
	if n := configureSteps(steps); j.ConfigureOnly || j.StrictOptions && n > 0 {
		usage, err = j.execute(ctx, steps[:n])
		err, steps = cmp.Or(err, j.checkOptions()), steps[n:]
	}
	if err == nil && !j.ConfigureOnly {
		var rest sandbox.Usage
		rest, err = j.execute(ctx, steps)
		usage = sandbox.Usage{CPU: usage.CPU + rest.CPU, PeakMemory: max(usage.PeakMemory, rest.PeakMemory)}
		err = cmp.Or(err, j.checkOptions())
	}
	slots.Close()
	reuse, saved, _ := launcher.ReadStats(j.dir) // The counts only inform.
	if reuse.Files > 0 {
		fmt.Fprintf(j.log.file, "%slauncher: %s\n", sandbox.StepMarker, reuse)
	}
	cost := j.addCost(store.Cost{
		CPUSeconds: usage.CPU.Seconds(), WallSeconds: time.Since(started).Seconds(), PeakMemory: max(usage.PeakMemory, saved.ReusedPeak),
		ReusedSeconds: saved.ReusedSeconds, HostSeconds: saved.HostSeconds,
	}, err != nil || j.ConfigureOnly)
	if err != nil || j.ConfigureOnly {
		return cost, err
	}
	return cost, j.finish(ctx, cost)
}

func (j *job) execute(ctx context.Context, steps []sandbox.Step) (sandbox.Usage, error) {
	job := j.sandboxJob(j.work, j.path(rootDir), j.environment(), steps)
	// make trusts any file that is newer than its sources, and deletes a half-written one only when it is asked to stop.
	if j.Build.Settings.Easyblock == easyconfigs.ConfigureMake {
		if err := os.Rename(j.path(preparedStamp), j.path(makingStamp)); err != nil {
			return sandbox.Usage{}, err
		}
	}
	usage, err := sandbox.Run(ctx, job, j.log)
	if err == nil || ctx.Err() != nil {
		_ = os.Rename(j.path(makingStamp), j.path(preparedStamp)) // Only make's builds have it.
	}
	return usage, j.log.explain(err)
}

// sandboxJob lets steps write to the work folder, but not to the root that they use.
func (b *Builder) sandboxJob(w work, root string, env []string, steps []sandbox.Step) sandbox.Job {
	job := sandbox.Job{Steps: steps, Env: env, Stall: b.Stall, Lock: w.lock}
	if !b.Closed() {
		return job
	}
	self, _ := os.Executable() // If it fails, so does writing the tools.
	job.View = &sandbox.View{
		Writable: []string{w.dir, b.ObjectCache},
		ReadOnly: []string{root},
		Tmp:      w.path(tmpDir),
		Visible:  append([]string{self, root}, b.Graph.Host.RuntimeDirs...),
		Hidden:   append(host.OtherROCms(), b.Secrets...),
	}
	for _, tool := range b.Graph.Host.Tools {
		job.View.Visible = append(job.View.Visible, tool.Path)
	}
	for _, external := range b.Graph.Host.Externals {
		job.View.Visible = append(job.View.Visible, external.Dir)
	}
	return job
}

// addCost adds the cost of earlier attempts, and keeps the sum for the next if there may be one.
func (j *job) addCost(cost store.Cost, keep bool) store.Cost {
	var earlier store.Cost
	record := filepath.Join(j.dir, "cost.json")
	_ = store.ReadRecord(record, &earlier) // Absent on the first attempt.
	cost = cost.Plus(earlier)
	if keep {
		_ = store.WriteRecord(record, cost) // Only estimates depend on it.
	}
	return cost
}
