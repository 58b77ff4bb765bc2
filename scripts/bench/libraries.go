package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

	"rocmstack/toolchain/document"
	"rocmstack/toolchain/pipeline"
	"rocmstack/toolchain/progress"
	"rocmstack/toolchain/resolve"
	"rocmstack/toolchain/site"
	"rocmstack/toolchain/store"
)

var targets = []string{"gfx908", "gfx90a", "gfx1030", "gfx1100", "gfx906"}

// realStack times the libraries tier on real sources.
type realStack struct {
	siteFile, release string
	libraries         []string

	*bench
	from *pipeline.Workspace
	// timed are the libraries' builds, and given are those below them, which both sides get for free.
	timed, given []*resolve.Build
	excluded     []string
}

func (r *realStack) suite(b *bench) {
	r.bench = b
	r.resolve()
	perTarget := slices.DeleteFunc(slices.Clone(r.timed), func(b *resolve.Build) bool { return len(b.Targets) == 0 })
	shared := len(r.timed) - len(perTarget)

	r.startPrefix()
	plain := r.newBaseline()
	ours := r.buildFor(1, len(r.timed))
	show("one target", ours)
	compare("plain CMake and Ninja", ours, plain.build(r.timed, targets[0]))

	r.startPrefix()
	cold := r.buildFor(4, shared+4*len(perTarget))
	show("4 targets from cold", cold)
	compare("one plain build a target", cold, plain.build(r.timed, targets[:4]...))
	r.showDisk(plain)

	ours = r.buildFor(5, len(perTarget))
	show("a fifth target", ours)
	compare("plain CMake and Ninja", ours, plain.build(r.timed, targets[4]))

	patched := perTarget[len(perTarget)-1]
	file := r.patch(plain, patched)
	rebuilt, builds := r.dependants(patched)
	ours = r.buildFor(4, builds)
	show("a one-file patch, 4 targets", ours)
	fmt.Printf("    to %s of %s\n", file, patched.Component())
	compare("plain builds of it and its dependants", ours, plain.build(rebuilt, targets[:4]...))

	show("4 targets from cold, as above", cold)
	compare("one multi-target build", cold, plain.build(r.timed, strings.Join(targets[:4], ";")))
}

func (r *realStack) resolve() {
	flags := pflag.NewFlagSet("bench", pflag.PanicOnError)
	flags.String("config", r.siteFile, "")
	flags.StringArray("target", targets[:1], "")
	r.from = value(pipeline.Open(value(site.Load(flags)), progress.New(os.Stderr)))
	r.time(r.program, "fetch", r.release, "--config", value(filepath.Abs(r.siteFile)), "--offline", "--only", strings.Join(r.libraries, ","))
	work := value(r.from.SelectRelease(context.Background(), r.release, pipeline.Selection{Only: r.libraries}))
	for _, b := range work.Builds {
		if slices.Contains(r.libraries, b.Component()) {
			r.timed = append(r.timed, b)
		} else {
			r.given = append(r.given, b)
		}
	}
	r.excluded = slices.DeleteFunc(document.Keys(work.Release.Components), func(name string) bool {
		return slices.Contains(resolve.Components(work.Builds), name)
	})
}

// startPrefix makes a prefix that holds only the given builds, with the toolchain published.
func (r *realStack) startPrefix() {
	must(store.RemoveTree(r.path("prefix")))
	for _, b := range r.given {
		if key := store.KeyOf(b); b.External == nil && r.from.Prefix.Has(key) {
			must(os.MkdirAll(r.path("prefix", "store", b.Component()), 0o777))
			r.time("cp", "-al", r.from.Prefix.Entry(key), store.Prefix(r.path("prefix")).Entry(key))
		}
	}
	s := r.from.Site
	var externals, tools []string
	for name, dir := range s.ChoicesFor(r.release).External {
		externals = append(externals, fmt.Sprintf("%s: %q", name, dir.Value))
	}
	for name, tool := range s.Host {
		tools = append(tools, fmt.Sprintf("%s: %q", name, tool.Value))
	}
	var overlays []string
	for _, dir := range append(s.Easyconfigs, r.path("site")) {
		overlays = append(overlays, fmt.Sprintf("%q", dir))
	}
	must(os.MkdirAll(r.path("site"), 0o777))
	r.write("rocmstack.yaml", "prefix: prefix\nscratch: scratch\nmirror: %q\neasyconfigs: [%s]\nexternal: {%s}\nhost: {%s}\nexclude: [%s]\n",
		s.Mirror, strings.Join(overlays, ", "), strings.Join(externals, ", "), strings.Join(tools, ", "), strings.Join(r.excluded, ", "))
	r.time("cp", s.LockFile(), r.dir)
	r.time(slices.Concat([]string{r.program, "build", "--offline", "--only", strings.Join(resolve.Components(r.given), ",")}, r.arguments(5))...)
	r.time(slices.Concat([]string{r.program, "build", "--offline", "--tier", "toolchain"}, r.arguments(5))...)
}

func (r *realStack) arguments(count int) []string {
	args := []string{r.release}
	for _, target := range targets[:count] {
		args = append(args, "--target", target)
	}
	return args
}

func (r *realStack) buildFor(count, builds int) cost { return r.build(builds, r.arguments(count)...) }

// patch adds a line of code to the library's source file of median size.
func (r *realStack) patch(plain *baseline, b *resolve.Build) (file string) {
	file = plain.medianSource(b)
	first, _, _ := strings.Cut(string(value(os.ReadFile(filepath.Join(plain.source(b), file)))), "\n")
	r.write("site/patches/bench.patch", "--- a/%[1]s\n+++ b/%[1]s\n@@ -1 +1,2 @@\n+int rocmstack_bench_patch = 1;\n %[2]s\n", file, first)
	r.write(fmt.Sprintf("site/%s/%s.yaml", b.Recipe.Tier, b.Component()), "amend: true\npatches: [bench.patch]\n")
	return file
}

// dependants returns a library with those above it, and the number of their builds for 4 targets.
func (r *realStack) dependants(base *resolve.Build) (found []*resolve.Build, builds int) {
	for _, b := range r.timed {
		if b == base || slices.ContainsFunc(found, func(below *resolve.Build) bool { return slices.Contains(b.Needs, below.Component()) }) {
			found, builds = append(found, b), builds+1+3*len(b.Targets)
		}
	}
	return found, builds
}

func (r *realStack) showDisk(plain *baseline) {
	theirs := []string{plain.toolchain}
	for _, target := range targets[:4] {
		theirs = append(theirs, plain.prefix(target))
	}
	ours, plainly := diskUse(r.path("prefix/store"), r.path("prefix/roots")), diskUse(theirs...)
	fmt.Printf("  %-46s %s in the store and roots, and %s of reusable objects\n", "disk for 4 targets", ours, diskUse(r.path("prefix/state/objects")))
	fmt.Printf("    against %-36s %s   %.2fx\n", "the toolchain and 4 installs", plainly, float64(plainly)/float64(ours))
}

// diskUse counts a file with several names once.
func diskUse(dirs ...string) (size document.Size) {
	seen := map[uint64]bool{}
	for _, dir := range dirs {
		must(filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
			must(err)
			if stat := value(entry.Info()).Sys().(*syscall.Stat_t); !seen[stat.Ino] {
				seen[stat.Ino], size = true, size+document.Size(stat.Blocks*512)
			}
			return nil
		}))
	}
	return size
}
