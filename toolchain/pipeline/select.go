package pipeline

import (
	"context"
	"slices"

	"rocmstack/easyconfigs"
	"rocmstack/toolchain/catalog"
	"rocmstack/toolchain/document"
	"rocmstack/toolchain/gpu"
	"rocmstack/toolchain/resolve"
	"rocmstack/toolchain/root"
	"rocmstack/toolchain/schedule"
	"rocmstack/toolchain/store"
)

// Selection narrows a release. The zero Selection is all of it.
type Selection struct {
	Partitions []string
	Tiers      []easyconfigs.Tier
	// Only names the components to build, with what they need. Nothing is then published.
	Only []string
}

// Work is the selected part of a release, set against the prefix.
type Work struct {
	*Resolved
	Selection Selection
	Stacks    []*resolve.Stack
	// Builds holds all that is selected, stored or not, each after those that it needs.
	Builds []*resolve.Build
	// Tasks are the builds that must run, in the same order.
	Tasks []*schedule.Task
	// Roots are those of the modules to publish.
	Roots   []root.Root
	Catalog *catalog.Catalog
	// wanted holds, for each of Stacks, the builds that were asked for.
	wanted  [][]*resolve.Build
	history history
}

// SelectRelease resolves a release and selects from it.
func (w *Workspace) SelectRelease(ctx context.Context, name string, selection Selection) (*Work, error) {
	resolved, err := w.Resolve(ctx, document.Text{Value: name})
	if err != nil {
		return nil, err
	}
	return w.Select(resolved, selection)
}

// Select works out what a selection needs.
func (w *Workspace) Select(r *Resolved, selection Selection) (*Work, error) {
	work := &Work{Resolved: r, Selection: selection}
	var err error
	if work.Catalog, err = catalog.Read(w.Prefix); err != nil {
		return nil, err
	}
	if work.Stacks, err = w.stacksOf(r.Graph, selection.Partitions); err != nil {
		return nil, err
	}
	for _, tier := range selection.Tiers {
		if !slices.Contains(w.Site.Tiers, tier) {
			return nil, document.Pos{File: w.Site.File}.Errorf("tiers does not list %s", tier)
		}
	}
	if err := checkOnly(work); err != nil {
		return nil, err
	}
	seen := map[*resolve.Build]bool{}
	for _, stack := range work.Stacks {
		wanted := w.addRoots(work, stack)
		for _, name := range selection.Only {
			if b := stack.Build(name); b != nil {
				wanted = slices.Concat(wanted, stack.RuntimeRoot(b), []*resolve.Build{b})
			}
		}
		work.wanted = append(work.wanted, wanted)
		for _, b := range stack.Prerequisites(resolve.Components(wanted)) {
			if !seen[b] {
				seen[b], work.Builds = true, append(work.Builds, b)
			}
		}
	}
	slices.SortStableFunc(work.Builds, func(a, b *resolve.Build) int { return a.Recipe.Tier.Compare(b.Recipe.Tier) })
	slices.SortStableFunc(work.Roots, func(a, b root.Root) int { return a.Tier.Compare(b.Tier) })
	w.FindTasks(work)
	return work, nil
}

func (w *Workspace) stacksOf(graph *resolve.Graph, partitions []string) ([]*resolve.Stack, error) {
	for _, name := range partitions {
		if _, err := w.Site.Partition(document.Text{Value: name}); err != nil {
			return nil, err
		}
		if !slices.Contains(PartitionsOf(graph.Stacks), name) {
			return nil, document.Pos{File: w.Site.File}.Errorf("partition %s does not get %s; add it to that release's partitions", name, graph.Release.Name)
		}
	}
	return slices.DeleteFunc(slices.Clone(graph.Stacks), func(stack *resolve.Stack) bool {
		return len(partitions) > 0 && !slices.ContainsFunc(stack.Partitions, func(name string) bool { return slices.Contains(partitions, name) })
	}), nil
}

func checkOnly(work *Work) error {
	for _, name := range work.Selection.Only {
		if slices.ContainsFunc(work.Stacks, func(stack *resolve.Stack) bool { return stack.Build(name) != nil }) {
			continue
		}
		for _, omission := range work.Stacks[0].Omissions {
			if omission.Component == name {
				return document.Pos{}.Errorf("%s is left out: %s", name, omission.Reason)
			}
		}
		return document.Pos{}.Unknown("component of "+work.Release.Name, name, resolve.Components(work.Stacks[0].Builds()))
	}
	return nil
}

// addRoots adds the stack's roots to the work, and returns the members of the highest.
func (w *Workspace) addRoots(work *Work, stack *resolve.Stack) (members []*resolve.Build) {
	if len(work.Selection.Only) > 0 {
		return nil
	}
	asked := work.Selection.Tiers
	for _, tier := range easyconfigs.Tiers {
		live := work.Catalog.Release(work.Release.Name).Module(tier, stack.Targets).LiveRoot()
		// --tier leaves the other modules alone, but one below it that does not exist yet comes free.
		free := live == nil && slices.ContainsFunc(asked, func(other easyconfigs.Tier) bool { return other.Above(tier) })
		if !slices.Contains(w.Site.Tiers, tier) || !stack.Has(tier) || len(asked) > 0 && !slices.Contains(asked, tier) && !free {
			continue
		}
		members = stack.Root(tier)
		r := root.Root{Graph: work.Graph, Stack: stack, Tier: tier, Targets: stack.Targets, Members: members, Cray: w.Site.Modules.Cray}
		if tier == easyconfigs.Toolchain {
			if stack != work.Stacks[0] {
				continue
			}
			// --target names a part of the cluster, so the toolchain keeps the targets that it has.
			if r.Targets = work.Targets; w.Site.AdHoc && live != nil {
				r.Targets = gpu.Union(r.Targets, live.Targets)
			}
		}
		work.Roots = append(work.Roots, r)
	}
	return members
}

// Ready reports whether a build's files can be used.
func (w *Workspace) Ready(b *resolve.Build) bool {
	return b.External != nil || !b.Unlocked && w.Prefix.Has(store.KeyOf(b))
}

// FindTasks looks at the store again. What only a stored build needed is not built.
func (w *Workspace) FindTasks(work *Work) {
	pending := map[*resolve.Build]bool{}
	for _, b := range work.Builds {
		pending[b] = !w.Ready(b)
	}
	tasks := map[*resolve.Build]*schedule.Task{}
	for i, stack := range work.Stacks {
		visited := map[*resolve.Build]bool{}
		var visit func(builds []*resolve.Build)
		visit = func(builds []*resolve.Build) {
			for _, b := range builds {
				if !pending[b] || visited[b] {
					continue
				}
				if visited[b] = true; tasks[b] == nil {
					tasks[b] = &schedule.Task{Build: b}
				}
				tasks[b].Stacks = append(tasks[b].Stacks, stack)
				visit(stack.BuildRoot(b))
			}
		}
		visit(work.wanted[i])
	}
	work.Tasks = nil
	for _, b := range work.Builds {
		if task := tasks[b]; task != nil {
			work.Tasks = append(work.Tasks, task)
		}
	}
	w.estimate(work)
}

// PartitionsOf names the partitions that need a task.
func PartitionsOf(stacks []*resolve.Stack) (names []string) {
	for _, stack := range stacks {
		names = append(names, stack.Partitions...)
	}
	slices.Sort(names)
	return names
}
