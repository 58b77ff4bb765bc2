package build

import (
	"context"
	"os/exec"
	"testing"
	"time"

	"rocmstack/easyconfigs"
	"rocmstack/toolchain/document"
	"rocmstack/toolchain/launcher"
	"rocmstack/toolchain/resolve"
	"rocmstack/toolchain/schedule"
)

// With one CPU, the second compile can run only while the first lends it.
const lendingCompiles = `set -e
( . ./compile.sh; sh -ec 'cd "$` + launcher.SlotsVariable + `"; echo first waits; echo -cpu >ask; echo >lent; read _ <made; echo +cpu >ask; read _ <cpu; echo first goes on' ) &
read _ <lent
( . ./compile.sh; echo >made; sleep 0.1; echo second ends )
wait $!
( . ./one.sh; echo "a link may lend: ${` + launcher.SlotsVariable + `-no}" )
`

func TestCompileLendsItsCPUThroughThePipes(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	dir := t.TempDir()
	task := &schedule.Task{Build: &resolve.Build{Recipe: &easyconfigs.Recipe{}}, Stacks: []*resolve.Stack{{}}}
	var output []byte
	var err error
	schedule.NewBudget(1, 8*document.GiB).Run(ctx, []*schedule.Task{task}, func(_ *schedule.Task, _ *resolve.Stack, share *schedule.Share) error {
		var server *slotServer
		if server, err = serveSlots(ctx, dir, share); err != nil {
			return err
		}
		defer server.Close()
		cmd := exec.CommandContext(ctx, "sh", "-c", "mkfifo lent made\n"+lendingCompiles)
		cmd.Dir, cmd.Env, cmd.WaitDelay = dir, []string{"PATH=/usr/bin:/bin", slotsVariable + "=" + dir}, time.Second
		output, err = cmd.CombinedOutput()
		return err
	})
	if want := "first waits\nsecond ends\nfirst goes on\na link may lend: no\n"; err != nil || string(output) != want {
		t.Errorf("got %q (%v), want %q", output, err, want)
	}
}
