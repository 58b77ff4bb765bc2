// Package schedule runs builds side by side within one budget of CPUs and memory.
package schedule

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"syscall"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"rocmstack/toolchain/document"
)

// Budget hands out CPUs and memory. A build owns a few job slots from start to
// end and borrows more for single jobs, so cores move to whichever build has work.
type Budget struct {
	CPUs   int
	Memory document.Size

	mu         sync.Mutex
	usedCPUs   int
	usedMemory document.Size
	ownedCPUs  int
	waiting    []*request
}

// NewBudget takes a limit that is zero from the cgroup, or else from the machine.
func NewBudget(cpus int, memory document.Size) *Budget {
	if memory == 0 {
		var info syscall.Sysinfo_t
		_ = syscall.Sysinfo(&info) // It fails only for a bad address.
		memory = document.Size(info.Totalram) * document.Size(info.Unit)
		if limit, err := memlimit.FromCgroup(); err == nil && limit < uint64(memory) {
			memory = document.Size(limit)
		}
	}
	// Go's default follows the CPU affinity and the cgroup's quota.
	return &Budget{CPUs: cmp.Or(cpus, runtime.GOMAXPROCS(0)), Memory: memory}
}

// Demand is what a build asks of the budget.
type Demand struct {
	// Priority is the length of the longest chain of work that waits for the build.
	Priority float64
	// Part is the build's fraction of the work that is ready to run.
	Part float64
	// Floor is needed however few jobs run; each job needs PerJob more.
	Floor, PerJob document.Size
	// FixedJobs says that the build is told its job count once, and so cannot borrow.
	FixedJobs bool
}

// Share is a running build's part of the budget.
type Share struct {
	budget  *Budget
	demand  Demand
	owned   int
	running int
	// lent counts the running jobs that wait, and whose CPUs others may use.
	lent int
}

type request struct {
	share *Share
	// slots is zero for a build that waits to start.
	slots int
	// reclaim asks for the CPU of a slot that the build already has.
	reclaim bool
	granted chan struct{}
}

// join puts a build in the queue and returns the function that waits for its turn.
func (b *Budget) join(demand Demand) (*Share, func(context.Context) error) {
	// A build that needs more than there is runs alone. The host check warns of that beforehand.
	demand.PerJob = min(demand.PerJob, b.Memory)
	demand.Floor = min(demand.Floor, b.Memory-demand.PerJob)
	share := &Share{budget: b, demand: demand}
	return share, b.enqueue(&request{share: share})
}

// Yield gives the share to other builds while wait runs.
func (s *Share) Yield(ctx context.Context, wait func()) error {
	s.End()
	wait()
	return s.budget.enqueue(&request{share: s})(ctx)
}

// Owned is the number of jobs that the build may run without asking.
func (s *Share) Owned() int { return s.owned }

// Most is the number of jobs that the build could run with the whole budget.
func (s *Share) Most() int {
	return max(1, min(s.budget.CPUs, int((s.budget.Memory-s.demand.Floor)/max(s.demand.PerJob, 1))))
}

// Acquire waits for job slots. A build can always get as many as it owns.
func (s *Share) Acquire(ctx context.Context, slots int) error {
	return s.budget.enqueue(&request{share: s, slots: slots})(ctx)
}

// Release returns job slots.
func (s *Share) Release(slots int) { s.budget.change(func() { s.resize(s.owned, s.running-slots) }) }

// Lend gives away the CPU of a job that has to wait. The job keeps its memory, so Reclaim never waits for that.
func (s *Share) Lend() { s.budget.change(func() { s.lend(1) }) }

// Reclaim waits until a job that lent its CPU may go on.
func (s *Share) Reclaim(ctx context.Context) error {
	return s.budget.enqueue(&request{share: s, slots: 1, reclaim: true})(ctx)
}

func (s *Share) lend(cpus int) { s.lent, s.budget.usedCPUs = s.lent+cpus, s.budget.usedCPUs-cpus }

// End returns everything that the build holds.
func (s *Share) End() {
	b := s.budget
	b.change(func() {
		if s.owned > 0 {
			b.usedMemory -= s.demand.Floor
		}
		s.lend(-s.lent)
		s.resize(0, 0)
	})
}

func (s *Share) resize(owned, running int) {
	grown := max(owned, running) - max(s.owned, s.running)
	s.budget.usedCPUs += grown
	s.budget.usedMemory += document.Size(grown) * s.demand.PerJob
	s.budget.ownedCPUs += owned - s.owned
	s.owned, s.running = owned, running
}

func (b *Budget) enqueue(r *request) (wait func(context.Context) error) {
	r.granted = make(chan struct{})
	b.change(func() {
		// At equal priority a running build goes first: the next target can then reuse its host code.
		position := slices.IndexFunc(b.waiting, func(other *request) bool {
			return cmp.Or(cmp.Compare(r.share.demand.Priority, other.share.demand.Priority), min(r.slots, 1)-min(other.slots, 1)) > 0
		})
		if position < 0 {
			position = len(b.waiting)
		}
		b.waiting = slices.Insert(b.waiting, position, r)
	})
	return func(ctx context.Context) error { return b.await(ctx, r) }
}

func (b *Budget) await(ctx context.Context, r *request) error {
	select {
	case <-r.granted:
		return nil
	case <-ctx.Done():
	}
	var err error
	b.change(func() {
		if i := slices.Index(b.waiting, r); i >= 0 {
			b.waiting, err = slices.Delete(b.waiting, i, i+1), context.Cause(ctx)
		}
	})
	return err
}

// change applies an update, then grants what now fits.
func (b *Budget) change(update func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	update()
	// CPUs are saved up for the first request that lacks them. One that lacks
	// memory is passed over, since that may take hours to come free.
	saving := false
	b.waiting = slices.DeleteFunc(b.waiting, func(r *request) bool {
		s := r.share
		if r.reclaim {
			if saving = saving || b.usedCPUs >= b.CPUs; !saving {
				s.lend(-1)
				close(r.granted)
			}
			return !saving
		}
		owned, running, floor := s.owned, s.running+r.slots, document.Size(0)
		if r.slots == 0 {
			owned, floor = b.fairShare(s), s.demand.Floor
		}
		cpus := max(owned, running) - max(s.owned, s.running)
		if cpus > 0 {
			if saving || b.usedMemory+floor+document.Size(cpus)*s.demand.PerJob > b.Memory {
				return false
			}
			if saving = b.usedCPUs+cpus > b.CPUs; saving {
				return false
			}
		}
		b.usedMemory += floor
		s.resize(owned, running)
		close(r.granted)
		return true
	})
}

// fairShare gives a build with a fixed job count its part by cost of what no other build owns.
func (b *Budget) fairShare(s *Share) int {
	if !s.demand.FixedJobs {
		return 1
	}
	byCost := int(float64(b.CPUs)*s.demand.Part + 0.5)
	return max(1, min(byCost, b.CPUs-b.ownedCPUs, s.Most()))
}
