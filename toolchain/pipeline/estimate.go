package pipeline

import (
	"slices"

	"rocmstack/toolchain/resolve"
	"rocmstack/toolchain/store"
)

// history holds each component's last builds.
type history map[string][]store.Manifest

// estimate gives each task its CPU time. Of a component's targets only one pays for the host passes.
func (w *Workspace) estimate(work *Work) {
	const mostRuns = 8
	work.history = history{}
	for _, task := range work.Tasks {
		b := task.Build
		past, planned := work.history[b.Component()]
		if !planned {
			relatives := w.Prefix.Relatives(b)
			for _, key := range relatives[:min(len(relatives), mostRuns)] {
				if manifest, err := w.Prefix.Manifest(key); err == nil {
					past = append(past, manifest)
				}
			}
			work.history[b.Component()] = past
		}
		cold := work.history.coldCost(b)
		task.Cost = cold.CPUSeconds
		if cold.HostSeconds > 0 && w.Site.ObjectCache > 0 && (planned || w.hasOtherTarget(work.Graph, b)) {
			task.Cost -= cold.HostSeconds
		}
	}
}

func (w *Workspace) hasOtherTarget(graph *resolve.Graph, b *resolve.Build) bool {
	return slices.ContainsFunc(graph.Stacks, func(stack *resolve.Stack) bool {
		other := stack.Build(b.Component())
		return other != nil && other != b && w.Ready(other)
	})
}

// coldCost is what a build takes with nothing to reuse: the worst that its past runs suggest, else its recipe's guess.
func (h history) coldCost(b *resolve.Build) (worst store.Cost) {
	const smallBuildSeconds = 20
	targets := float64(max(len(b.Targets), 1))
	if len(h[b.Component()]) == 0 {
		return store.Cost{CPUSeconds: float64(max(60*b.Settings.CPUMinutes, smallBuildSeconds)) * targets}
	}
	for _, past := range h[b.Component()] {
		cost, scale := past.Cost, targets/float64(max(len(past.Targets), 1))
		// An interrupted attempt may not have been charged for all its passes.
		perTarget := max(cost.CPUSeconds+cost.ReusedSeconds-cost.HostSeconds, 0)
		if seconds := cost.HostSeconds + scale*perTarget; seconds > worst.CPUSeconds {
			worst.CPUSeconds, worst.HostSeconds = seconds, cost.HostSeconds
		}
		worst.WallSeconds, worst.PeakMemory = max(worst.WallSeconds, scale*cost.WallSeconds), max(worst.PeakMemory, cost.PeakMemory)
	}
	return worst
}
