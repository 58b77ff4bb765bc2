package build

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"rocmstack/toolchain/document"
	"rocmstack/toolchain/launcher"
	"rocmstack/toolchain/schedule"
)

const slotsVariable = "ROCMSTACK_SLOTS"

// slotKind is how much of the budget a command takes.
type slotKind string

const (
	oneSlot slotKind = "one"
	// compileSlot is one slot, whose CPU the launcher may lend.
	compileSlot slotKind = "compile"
	ownedSlots  slotKind = "owned"
)

func (k slotKind) script() string { return string(k) + ".sh" }

// slotScript is sourced by the shell that runs a command. It asks for slots
// through one pipe and waits on another, so it starts no process. Commands
// further down, and Ninja run by hand, do not see the variable and pass through.
const slotScript = `if [ -n "${%[1]s-}" ]; then
  rocmstack_slots=$%[1]s
  unset %[1]s
  echo +%[2]s >"$rocmstack_slots/ask"
  read -r rocmstack_granted <"$rocmstack_slots/%[2]s"
  trap 'echo -%[2]s >"$rocmstack_slots/ask"' EXIT
  %[3]s
fi
`

// slotServer answers a build's commands from its share of the budget.
type slotServer struct {
	pipes   map[string]*os.File
	cancel  context.CancelFunc
	serving sync.WaitGroup
}

// resource is what a line on the pipe asks for with +NAME, and gives back with -NAME.
type resource struct {
	take func(context.Context) error
	give func()
}

func serveSlots(ctx context.Context, dir string, share *schedule.Share) (*slotServer, error) {
	resources := map[string]resource{launcher.CPUPipe: {share.Reclaim, share.Lend}}
	for kind, size := range map[slotKind]int{oneSlot: 1, compileSlot: 1, ownedSlots: share.Owned()} {
		resources[string(kind)] = resource{func(ctx context.Context) error { return share.Acquire(ctx, size) }, func() { share.Release(size) }}
		export := ""
		if kind == compileSlot {
			export = "export " + launcher.SlotsVariable + `="$rocmstack_slots"`
		}
		if err := os.WriteFile(filepath.Join(dir, kind.script()), fmt.Appendf(nil, slotScript, slotsVariable, kind, export), 0o666); err != nil {
			return nil, err
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	server := &slotServer{pipes: map[string]*os.File{}, cancel: cancel}
	for _, name := range append(document.Keys(resources), launcher.AskPipe) {
		if err := server.open(dir, name); err != nil {
			server.Close()
			return nil, err
		}
	}
	server.serving.Go(func() {
		for asks := bufio.NewScanner(server.pipes[launcher.AskPipe]); asks.Scan(); {
			ask := asks.Text()
			name := ask[min(len(ask), 1):]
			switch asked, known := resources[name]; {
			case !known:
			case ask[0] == '-':
				asked.give()
			default:
				server.serving.Go(func() {
					if asked.take(ctx) == nil {
						_, _ = server.pipes[name].WriteString("\n") // It fails only once the build has ended.
					}
				})
			}
		}
	})
	return server, nil
}

// open holds both ends of a pipe, so that neither side ever sees it close.
func (s *slotServer) open(dir, name string) (err error) {
	path := filepath.Join(dir, name)
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		return &os.PathError{Op: "mkfifo", Path: path, Err: err}
	}
	s.pipes[name], err = os.OpenFile(path, os.O_RDWR, 0)
	return err
}

// Close returns when no request is left in the budget's queue.
func (s *slotServer) Close() {
	s.cancel()
	for _, pipe := range s.pipes {
		pipe.Close()
	}
	s.serving.Wait()
}
