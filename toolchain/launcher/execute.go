package launcher

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

// toolError is the failure of a compiler, linker or bundler.
type toolError struct {
	status   int
	messages string
}

func (e *toolError) Error() string { return e.messages }

// execute runs a plan's commands in turn, and returns their output file, what they printed and what they cost.
func (c *compilation) execute(commands [][]string) (r result, err error) {
	var printed strings.Builder
	for _, command := range commands {
		line := make([]string, len(command))
		for i, arg := range command {
			line[i] = c.fillSlot(arg)
		}
		cmd := exec.Command(line[0], line[1:]...)
		cmd.Stdout, cmd.Stderr = &printed, &printed
		cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
		err := cmd.Run()
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			if !exit.Exited() {
				fmt.Fprintf(&printed, "rocmstack: %s stopped while compiling %s: %v\n", line[0], c.cmd.source, exit)
			}
			return r, &toolError{max(exit.ExitCode(), 1), printed.String()}
		}
		if err != nil {
			return r, err
		}
		r.CPUSeconds += (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
		r.PeakMemory = max(r.PeakMemory, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss<<10)
	}
	r.Messages = printed.String()
	r.Output, err = os.ReadFile(c.slotFile(slotOutput))
	return r, err
}

// fillSlot replaces the slot that arg ends in, if any.
func (c *compilation) fillSlot(arg string) string {
	i := strings.IndexByte(arg, slotSource[0])
	if i < 0 {
		return arg
	}
	switch option, slot := arg[:i], arg[i:]; slot {
	case slotSource:
		return option + c.cmd.source
	case slotName:
		return option + filepath.Base(c.cmd.source)
	case slotUnitID:
		return option + c.unitID()
	default:
		return option + c.slotFile(slot)
	}
}
