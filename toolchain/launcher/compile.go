package launcher

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// compilation is one compile command on its way to an object.
type compilation struct {
	cfg     Config
	cmd     command
	plan    plan
	cwd     string
	scratch string
	files   *fileView

	messages   strings.Builder
	deps       []string
	stats      Stats
	savings    Savings
	whyNotKept string
}

// run returns a *toolError if the source does not compile. Any other error
// asks for the plain compile.
func (c *compilation) run(args []string) (err error) {
	if err := os.MkdirAll(stateDir(c.cfg.Work), 0o777); err != nil {
		return err
	}
	if c.cmd, err = parseCommand(args); err != nil {
		return err
	}
	if c.cwd, err = os.Getwd(); err != nil {
		return err
	}
	if c.plan, err = loadPlan(c.cfg, c.cmd, c.cwd); err != nil {
		return err
	}
	if c.scratch, err = os.MkdirTemp(stateDir(c.cfg.Work), "file"); err != nil {
		return err
	}
	defer os.RemoveAll(c.scratch)
	c.files = newFileView()
	c.messages.WriteString(c.plan.Messages)
	object, err := c.makeObject()
	if err != nil {
		return err
	}
	if c.stats.HostCompiled+c.stats.DeviceCompiled == 0 {
		c.stats.Reused = 1
	}
	if c.cmd.depfile != "" {
		if err := os.WriteFile(c.cmd.depfile, formatDepfile(c.cmd.depTarget, c.deps), 0o666); err != nil {
			return err
		}
	}
	return os.WriteFile(c.cmd.object, object, 0o666)
}

// makeObject compiles the host pass around a stand-in for the device code.
// Clang leaves the stand-in out exactly when it would leave the real code out:
// when the file registers no kernel and no device variable.
func (c *compilation) makeObject() ([]byte, error) {
	bundle := sync.OnceValues(c.makeBundle)
	host, err := c.obtain(c.plan.Host, &c.stats.HostCompiled, &c.stats.HostReused, func() {
		if len(c.plan.Devices) > 0 && c.likelyHasKernels() {
			_, _ = bundle() // asked for again below, if the guess was right
		}
	})
	if c.stats.NotKept == 0 {
		c.savings.HostSeconds = host.CPUSeconds
	}
	object := host.Output
	if err != nil || len(c.plan.Devices) == 0 {
		return object, err
	}
	hole, err := findBundleHole(object)
	if err != nil {
		return nil, err
	}
	if hole == nil {
		c.stats.DeviceSkipped = len(c.plan.Devices) - c.stats.DeviceCompiled - c.stats.DeviceReused
		return object, nil
	}
	code, err := bundle()
	if err != nil {
		return nil, err
	}
	return hole.fill(object, code), nil
}

// likelyHasKernels guesses whether the device passes are worth starting while
// another build compiles the host pass.
func (c *compilation) likelyHasKernels() bool {
	text, _ := os.ReadFile(c.cmd.source)
	return slices.ContainsFunc([]string{"<<<", "__global__", "hipLaunchKernel"}, func(sign string) bool { return bytes.Contains(text, []byte(sign)) })
}

func (c *compilation) makeBundle() ([]byte, error) {
	for i, device := range c.plan.Devices {
		code, err := c.obtain(device, &c.stats.DeviceCompiled, &c.stats.DeviceReused, func() {})
		if err != nil {
			return nil, err
		}
		if err := os.WriteFile(c.slotFile(slotCode+strconv.Itoa(i)), code.Output, 0o666); err != nil {
			return nil, err
		}
	}
	bundle, err := c.execute([][]string{c.plan.Bundler})
	c.messages.WriteString(bundle.Messages)
	return bundle.Output, err
}

// slotFile is the scratch file that a slot stands for.
func (c *compilation) slotFile(slot string) string { return filepath.Join(c.scratch, slot[1:]) }

// unitID tells this object from the others in a link, and is the same in every build.
func (c *compilation) unitID() string {
	return digest(append(c.keyArguments(c.plan.Host), c.cfg.portable(c.cmd.object))...)[:16]
}
