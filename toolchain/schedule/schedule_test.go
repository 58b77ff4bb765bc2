package schedule

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/go-version"

	"rocmstack/easyconfigs"
	"rocmstack/modulefiles"
	"rocmstack/toolchain/document"
	"rocmstack/toolchain/gpu"
	"rocmstack/toolchain/resolve"
	"rocmstack/toolchain/site"
)

// model is a build of equal compile jobs that take a second each, on synctest's clock.
type model struct {
	needs         []string
	jobs          int
	floor, perJob document.Size
	fails         bool
	// waits is how long each job first waits for another build.
	waits time.Duration
}

type trace struct {
	started, blocked []string
	elapsed          time.Duration
	mostJobs         int
	mostMemory       document.Size
}

func tasksOf(t *testing.T, models map[string]model) (tasks []*Task) {
	request := resolve.Request{
		Release: &easyconfigs.Release{Version: version.Must(version.NewVersion("6.0.2")), Components: map[string]easyconfigs.Component{}},
		Recipes: map[string]*easyconfigs.Recipe{},
		Site:    &site.Site{Tiers: easyconfigs.Tiers, Partitions: []site.Partition{{Partition: modulefiles.Partition{Targets: gpu.Set{{Processor: "gfx90a"}}}}}},
	}
	for name, m := range models {
		s := easyconfigs.Settings{Easyblock: easyconfigs.PlainSteps, Steps: []easyconfigs.Step{{{Value: "true"}}}, Memory: m.floor, MemoryPerJob: m.perJob}
		for _, need := range m.needs {
			s.Dependencies = append(s.Dependencies, document.Text{Value: need})
		}
		request.Recipes[name], request.Release.Components[name] = &easyconfigs.Recipe{Name: name, Tier: easyconfigs.Toolchain, Settings: s}, easyconfigs.Component{}
	}
	graph, err := resolve.Resolve(request)
	if err != nil {
		t.Fatal(err)
	}
	for _, b := range graph.Stacks[0].Builds() {
		tasks = append(tasks, &Task{Build: b, Stacks: graph.Stacks, Cost: float64(models[b.Component()].jobs)})
	}
	return tasks
}

func simulate(t *testing.T, cpus int, memory document.Size, limit time.Duration, models map[string]model) (got trace) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		defer cancel()
		var mu sync.Mutex
		jobs, used, begun := 0, document.Size(0), time.Now()
		account := func(moreJobs int, more document.Size) {
			mu.Lock()
			defer mu.Unlock()
			jobs, used = jobs+moreJobs, used+more
			got.mostJobs, got.mostMemory = max(got.mostJobs, jobs), max(got.mostMemory, used)
		}
		blocked := NewBudget(cpus, memory).Run(ctx, tasksOf(t, models), func(task *Task, _ *resolve.Stack, share *Share) error {
			m := models[task.Build.Component()]
			mu.Lock()
			got.started = append(got.started, task.Build.Component())
			mu.Unlock()
			account(0, m.floor)
			defer account(0, -m.floor)
			var running sync.WaitGroup
			for range m.jobs {
				running.Go(func() {
					if share.Acquire(ctx, 1) == nil {
						account(0, m.perJob)
						if m.waits > 0 {
							share.Lend()
							time.Sleep(m.waits)
							_ = share.Reclaim(ctx) // It fails only at the limit.
						}
						account(1, 0)
						time.Sleep(time.Second)
						account(-1, -m.perJob)
						share.Release(1)
					}
				})
			}
			if running.Wait(); m.fails {
				return errors.New("it does not compile")
			}
			return ctx.Err()
		})
		got.elapsed = time.Since(begun)
		for _, task := range blocked {
			got.blocked = append(got.blocked, task.Build.Component())
		}
	})
	return got
}

func TestCoresMoveToTheBuildThatHasWork(t *testing.T) {
	got := simulate(t, 8, 64*document.GiB, time.Hour, map[string]model{"large": {jobs: 78}, "small": {jobs: 2}})
	if got.mostJobs != 8 || got.elapsed != 10*time.Second {
		t.Errorf("80 jobs on 8 CPUs: %+v", got)
	}
}

func TestAJobThatWaitsLendsItsCore(t *testing.T) {
	got := simulate(t, 1, 64*document.GiB, time.Hour, map[string]model{
		"waiting": {jobs: 1, waits: 10 * time.Second}, "above": {jobs: 11, needs: []string{"waiting"}}, "other": {jobs: 10},
	})
	if got.started[0] != "waiting" || got.mostJobs != 1 || got.elapsed != 22*time.Second {
		t.Errorf("22 jobs on 1 CPU: %+v", got)
	}
}

func TestLendingKeepsTheBudgetAndNeverStalls(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		cpus, memory, models := 1+random.IntN(4), document.Size(6+random.IntN(10))*document.GiB, map[string]model{}
		for i := range 1 + random.IntN(6) {
			models[fmt.Sprint("c", i)] = model{jobs: 1 + random.IntN(6), waits: time.Duration(random.IntN(4)) * time.Second,
				floor: document.Size(random.IntN(3)) * document.GiB, perJob: document.Size(1+random.IntN(3)) * document.GiB}
		}
		if got := simulate(t, cpus, memory, time.Hour, models); got.mostJobs > cpus || got.mostMemory > memory || got.elapsed >= time.Hour {
			t.Fatalf("%+v on %d CPUs and %s: %+v", models, cpus, memory, got)
		}
	}
}

func TestMemoryLimitsJobs(t *testing.T) {
	models := map[string]model{}
	for i := range 6 {
		models[fmt.Sprint("c", i)] = model{jobs: 5 + i, floor: document.Size(i) * document.GiB, perJob: 3 * document.GiB}
	}
	got := simulate(t, 16, 12*document.GiB, time.Hour, models)
	if got.mostMemory > 12*document.GiB || got.mostJobs < 2 || len(got.started) != len(models) {
		t.Errorf("%+v", got)
	}
}

func TestLongestChainGoesFirst(t *testing.T) {
	got := simulate(t, 1, document.GiB, time.Hour, map[string]model{"alone": {jobs: 5}, "base": {jobs: 1}, "top": {jobs: 9, needs: []string{"base"}}})
	if got.started[0] != "base" {
		t.Errorf("started %v", got.started)
	}
}

func TestFailureStopsOnlyDependants(t *testing.T) {
	got := simulate(t, 2, 8*document.GiB, time.Hour, map[string]model{
		"broken": {jobs: 1, fails: true}, "above": {jobs: 1, needs: []string{"broken"}}, "top": {jobs: 1, needs: []string{"above", "apart"}},
		"apart": {jobs: 3}, "later": {jobs: 1, needs: []string{"apart"}},
	})
	slices.Sort(got.started)
	if !slices.Equal(got.started, []string{"apart", "broken", "later"}) || !slices.Equal(got.blocked, []string{"above", "top"}) {
		t.Errorf("%+v", got)
	}
}

func TestCancelStartsNothingMore(t *testing.T) {
	got := simulate(t, 1, 8*document.GiB, 1500*time.Millisecond, map[string]model{"first": {jobs: 100}, "queued": {jobs: 1}, "above": {jobs: 1, needs: []string{"first"}}})
	if !slices.Equal(got.started, []string{"first"}) || got.elapsed != 2*time.Second {
		t.Errorf("%+v", got)
	}
}
