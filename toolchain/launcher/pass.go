package launcher

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

// result is what a pass made. Its text is portable between builds.
type result struct {
	Output   []byte
	Messages string
	Deps     []string
	// What compiling it took.
	CPUSeconds float64
	PeakMemory int64
}

// obtain returns the output of p, from the cache or from the compiler, and
// counts which. It calls meanwhile before it waits for another build.
func (c *compilation) obtain(p pass, compiled, reused *int, meanwhile func()) (result, error) {
	key, err := c.key(p)
	if err != nil {
		return result{}, err
	}
	shelf := shelfFor(c.cfg.Cache, key)
	find := func() (result, bool) {
		return shelf.find(func(in inputs) bool { return in.unchanged(c.cfg, p, c.files) })
	}
	r, found := find()
	if !found {
		release := claim(shelf.leasePath(), meanwhile)
		defer release()
		r, found = find()
	}
	if found {
		*reused++
		c.savings.add(Savings{ReusedSeconds: r.CPUSeconds, ReusedPeak: r.PeakMemory})
	} else {
		if r, err = c.compile(p, shelf); err != nil {
			return result{}, err
		}
		*compiled++
	}
	c.messages.WriteString(c.cfg.local(r.Messages))
	for _, dep := range r.Deps {
		c.deps = append(c.deps, c.cfg.local(dep))
	}
	return r, nil
}

// compile runs p and offers the result to the cache.
func (c *compilation) compile(p pass, shelf shelf) (result, error) {
	// The stand-in's time stamp is the start by the file system's clock.
	if err := os.WriteFile(c.slotFile(slotBundle), []byte(bundleStandIn), 0o666); err != nil {
		return result{}, err
	}
	start, err := os.Stat(c.slotFile(slotBundle))
	if err != nil {
		return result{}, err
	}
	r, err := c.execute(p.Commands)
	if err != nil {
		return result{}, err
	}
	depfile, err := os.ReadFile(c.slotFile(slotDeps))
	if err != nil {
		return result{}, err
	}
	r.Messages = c.cfg.portable(r.Messages)
	for _, dep := range append(parseDepfile(string(depfile)), p.Bitcode...) {
		r.Deps = append(r.Deps, c.cfg.portable(dep))
	}
	if err := c.keep(p, shelf, r, start.ModTime()); err != nil {
		c.stats.NotKept++
		c.whyNotKept = err.Error()
	}
	return r, nil
}

func (c *compilation) keep(p pass, shelf shelf, r result, start time.Time) error {
	if !strings.Contains(MappedWork, c.cfg.Work) && bytes.Contains(r.Output, []byte(c.cfg.Work)) {
		return errors.New("the object holds the path of this build")
	}
	in, err := recordInputs(c.cfg, p, r.Deps, start)
	if err != nil {
		return err
	}
	return shelf.put(in, r)
}

// cacheRevision is raised when keys, entries or the objects made from them change.
const cacheRevision = "1"

// key names p for this source. Headers are not in it: see inputs.
func (c *compilation) key(p pass) (string, error) {
	source, err := c.files.hash(c.cmd.source)
	if err != nil {
		return "", err
	}
	// Macros keep this build's path, which the compiler may fold into anything.
	return digest(slices.Concat([]string{cacheRevision, c.cfg.Compiler, source, c.unitID()}, p.Macros, c.keyArguments(p))...), nil
}

func (c *compilation) keyArguments(p pass) []string {
	args := slices.Concat([]string{c.cwd, c.cmd.source}, slices.Concat(p.Commands...), p.Hidden)
	// The date shows only through macros, and a pass that uses those is not kept.
	if i := slices.Index(args, "-source-date-epoch"); i >= 0 {
		args = slices.Delete(args, i, i+2)
	}
	for i, arg := range args {
		args[i] = c.cfg.portable(arg)
	}
	return args
}

func digest(parts ...string) string {
	h := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(h, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(h.Sum(nil))
}
