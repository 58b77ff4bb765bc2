package pipeline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rocmstack/easyconfigs"
	"rocmstack/toolchain/gpu"
	"rocmstack/toolchain/resolve"
	"rocmstack/toolchain/schedule"
	"rocmstack/toolchain/store"
)

// Plan says what building a release would do, and why.
type Plan struct {
	Release string `json:"release"`
	// Builds would run, in an order that can.
	Builds    []PlannedBuild `json:"builds"`
	UpToDate  []PlannedBuild `json:"up_to_date"`
	Externals []External     `json:"externals"`
	Skipped   []Omission     `json:"skipped"`
	// Reduced are built without their device code or an optional dependency.
	Reduced []Omission      `json:"reduced"`
	Modules []PlannedModule `json:"modules"`
	Notes   []string        `json:"notes"`
	// CPUSeconds is the sum of the builds' estimates, and WallSeconds what that takes on this host.
	CPUSeconds  float64 `json:"estimated_cpu_seconds"`
	WallSeconds float64 `json:"estimated_wall_seconds"`

	work *Work
}

// PlannedBuild is one build of a plan.
type PlannedBuild struct {
	Component string           `json:"component"`
	Tier      easyconfigs.Tier `json:"tier"`
	Targets   []string         `json:"targets"`
	// Needs leaves out the externals, which are not builds.
	Needs      []string          `json:"needs"`
	ID         string            `json:"id,omitempty"`
	Unlocked   bool              `json:"unlocked"`
	Reasons    []string          `json:"reasons,omitempty"`
	CPUSeconds float64           `json:"estimated_cpu_seconds,omitempty"`
	Recorded   bool              `json:"estimate_is_recorded,omitempty"`
	Verified   easyconfigs.Level `json:"verified"`
	VerifiedOn string            `json:"verified_on,omitempty"`

	build *resolve.Build
}

// External is a component that is adopted, not built.
type External struct {
	Component string `json:"component"`
	Path      string `json:"path"`
}

// Omission is a component that a target set lacks, wholly or in part.
type Omission struct {
	Component  string   `json:"component"`
	Targets    []string `json:"targets"`
	Partitions []string `json:"partitions"`
	Reason     string   `json:"reason"`
}

// PlannedModule is one module of a plan.
type PlannedModule struct {
	Name       string           `json:"name"`
	Tier       easyconfigs.Tier `json:"tier"`
	Targets    gpu.Set          `json:"targets"`
	Partitions []string         `json:"partitions"`
	UpToDate   bool             `json:"up_to_date"`
}

// OutOfDate reports whether building would change anything.
func (p *Plan) OutOfDate() bool {
	return len(p.Builds) > 0 || slices.ContainsFunc(p.Modules, func(m PlannedModule) bool { return !m.UpToDate })
}

// Plan describes the work. It writes nothing and needs no network.
func (w *Workspace) Plan(work *Work) (*Plan, error) {
	p := &Plan{Release: work.Release.Name, work: work, Builds: []PlannedBuild{}, UpToDate: []PlannedBuild{},
		Externals: []External{}, Skipped: []Omission{}, Reduced: []Omission{}, Modules: []PlannedModule{}, Notes: []string{}}
	tasks := map[*resolve.Build]*schedule.Task{}
	for _, task := range work.Tasks {
		tasks[task.Build] = task
	}
	live := map[*resolve.Stack][]store.Key{}
	for _, stack := range work.Stacks {
		live[stack] = entriesOf(work, stack)
	}
	for _, b := range work.Builds {
		switch task := tasks[b]; {
		case b.External != nil:
			p.Externals = append(p.Externals, External{b.Component(), b.External.Dir})
		case task == nil:
			p.UpToDate = append(p.UpToDate, describe(work, b))
		default:
			planned := describe(work, b)
			planned.Reasons, planned.CPUSeconds, planned.Recorded = w.reasons(b, live[task.Stacks[0]]), task.Cost, len(work.history[b.Component()]) > 0
			p.Builds, p.CPUSeconds = append(p.Builds, planned), p.CPUSeconds+task.Cost
		}
	}
	p.WallSeconds = p.CPUSeconds / float64(schedule.NewBudget(w.Site.Jobs, w.Site.Memory).CPUs)
	for _, stack := range work.Stacks {
		for _, omission := range stack.Omissions {
			entry := Omission{omission.Component, stack.Targets.Strings(), stack.Partitions, omission.Reason}
			if omission.Partial {
				p.Reduced = append(p.Reduced, entry)
			} else {
				p.Skipped = append(p.Skipped, entry)
			}
		}
	}
	for _, check := range w.Checkup(work).Support() {
		p.Notes = append(p.Notes, check.String())
	}
	current, err := w.currentModules(work)
	for i, r := range work.Roots {
		p.Modules = append(p.Modules, PlannedModule{w.ModuleName(r, false), r.Tier, r.Targets, PartitionsOf(work.stacksServedBy(r)), current[i]})
	}
	return p, err
}

func describe(work *Work, b *resolve.Build) PlannedBuild {
	evidence := b.Recipe.Evidence(work.Release)
	planned := PlannedBuild{Component: b.Component(), Tier: b.Recipe.Tier, Targets: list(b.Targets.Strings()), Unlocked: b.Unlocked,
		Verified: cmp.Or(evidence.Level, easyconfigs.NotRun), VerifiedOn: evidence.Source, build: b}
	planned.Needs = slices.DeleteFunc(list(b.Needs), func(name string) bool {
		return !slices.ContainsFunc(work.Stacks, func(stack *resolve.Stack) bool {
			return stack.Build(b.Component()) == b && stack.Build(name).External == nil
		})
	})
	if !b.Unlocked {
		planned.ID = b.ID
	}
	return planned
}

// reasons compares a build with the one that users have now, or else with the newest like it.
func (w *Workspace) reasons(b *resolve.Build, live []store.Key) []string {
	for _, s := range b.Sources {
		if s.Pin == "" {
			return []string{"unlocked: " + cmp.Or(s.Tag, "its archive") + " has not been fetched yet"}
		}
	}
	if b.Unlocked {
		return []string{"unlocked: it builds on a source that has not been fetched yet"}
	}
	if slices.Contains(live, store.KeyOf(b)) {
		return []string{"it is missing from the store"}
	}
	relatives := w.Prefix.Relatives(b)
	for _, key := range slices.Concat(live, relatives) {
		if !key.IsVariantOf(b) {
			continue
		}
		if manifest, err := w.Prefix.Manifest(key); err == nil {
			return namePatches(b, resolve.Changes(manifest.Inputs, b.Inputs))
		}
	}
	if len(relatives) > 0 && len(b.Targets) > 0 {
		return []string{fmt.Sprintf("not built yet for %s", b.Targets)}
	}
	return []string{"not built yet"}
}

// namePatches adds the patches' names, which an ID leaves out.
func namePatches(b *resolve.Build, changes []string) []string {
	for number, patch := range b.Settings.Patches {
		numbered := fmt.Sprintf("patch %d ", number+1)
		for i, change := range changes {
			if rest, found := strings.CutPrefix(change, numbered); found {
				changes[i] = fmt.Sprintf("%s(%s) %s", numbered, patch.File.Value, rest)
			}
		}
	}
	return changes
}
