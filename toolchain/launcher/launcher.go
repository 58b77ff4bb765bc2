package launcher

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// Main runs one compile command, args, and returns its exit status. For a
// command that it does not understand, the compiler replaces this process.
func Main(args []string) int {
	if len(args) == 0 {
		fmt.Fprintf(os.Stderr, "usage: rocmstack %s COMPILER ARGUMENT...\n", Command)
		return 2
	}
	cfg := configFromEnv()
	if cfg.Cache == "" || cfg.Compiler == "" || !filepath.IsAbs(cfg.Work) {
		return execPlain(args)
	}
	c := compilation{cfg: cfg}
	err := c.run(args)
	var failed *toolError
	switch {
	case err == nil:
		fmt.Fprint(os.Stderr, c.messages.String())
		logFile(cfg.Work, logEntry{Source: c.cmd.source, WhyNotKept: c.whyNotKept, Stats: c.stats, Savings: c.savings})
		return 0
	case errors.As(err, &failed):
		fmt.Fprint(os.Stderr, c.messages.String(), failed.messages)
		logFile(cfg.Work, logEntry{Source: c.cmd.source})
		// As after a compiler's own failure, no older object may remain.
		os.Remove(c.cmd.object)
		return failed.status
	default:
		logFile(cfg.Work, logEntry{Source: args[len(args)-1], WhyPlain: err.Error(), Stats: Stats{Plain: 1}})
		return execPlain(args)
	}
}

func execPlain(args []string) int {
	path, err := exec.LookPath(args[0])
	if err == nil {
		err = syscall.Exec(path, args, os.Environ())
	}
	fmt.Fprintf(os.Stderr, "rocmstack: cannot run the compiler %s: %v\n", args[0], err)
	return 1
}
