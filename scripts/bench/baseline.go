package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"rocmstack/easyconfigs"
	"rocmstack/toolchain/document"
	"rocmstack/toolchain/resolve"
	"rocmstack/toolchain/source"
	"rocmstack/toolchain/store"
)

// baseline builds as a careful admin does: on one toolchain, with plain CMake and Ninja on all cores, and the recipes' options.
type baseline struct {
	*realStack
	toolchain string
	costs     map[attempt]cost
}

type attempt struct{ component, targets string }

// newBaseline unpacks the sources once, and is not charged for that.
func (r *realStack) newBaseline() *baseline {
	p := &baseline{realStack: r, toolchain: r.path("plain", "toolchain"), costs: map[attempt]cost{}}
	must(os.MkdirAll(r.path("plain"), 0o777))
	r.time("cp", "-al", r.path("prefix", "current", r.release+"-toolchain")+"/.", p.toolchain)
	for _, b := range r.timed {
		must(os.MkdirAll(p.source(b), 0o777))
		must(r.from.Mirror(true).Export(context.Background(), b.Sources[0].Source, b.Sources[0].Pin, p.source(b)))
		for _, patch := range b.Settings.Patches {
			must(source.ApplyPatch(filepath.Join(p.source(b), patch.Dir), patch.File.Value, patch.Content))
		}
	}
	return p
}

func (p *baseline) source(b *resolve.Build) string { return p.path("plain", "source", b.Component()) }

func (p *baseline) prefix(targets string) string {
	return p.path("plain", strings.ReplaceAll(targets, ";", "-"))
}

func (p *baseline) commands(b *resolve.Build) string {
	return p.path("plain", b.Component()+"-commands.json")
}

// build returns the cost of the libraries for each list of targets. What an earlier case built counts as measured then.
func (p *baseline) build(libraries []*resolve.Build, targetLists ...string) (sum cost) {
	for _, targets := range targetLists {
		for _, b := range libraries {
			key := attempt{b.Component(), targets}
			if _, done := p.costs[key]; !done {
				p.costs[key] = p.install(b, targets)
				log.Printf("      plain %-36s %s", b.Component()+" "+targets, p.costs[key])
			}
			sum = total(sum, p.costs[key])
		}
	}
	return sum
}

func (p *baseline) install(b *resolve.Build, targets string) cost {
	env, dir := []string{"ROCM_PATH=" + p.toolchain, "PATH=" + p.toolchain + "/bin:/usr/bin:/bin"}, p.path("plain", "build")
	spent := total(
		p.time(slices.Concat(env, p.configure(b, targets, dir))...),
		p.time(append(env, "ninja", "-C", dir, "-j", fmt.Sprint(runtime.GOMAXPROCS(0)), "install")...))
	if len(b.Targets) > 0 {
		must(os.Rename(filepath.Join(dir, "compile_commands.json"), p.commands(b)))
	}
	must(store.RemoveTree(dir))
	return spent
}

func (p *baseline) configure(b *resolve.Build, targets, dir string) []string {
	searched := []string{p.prefix(targets), p.toolchain}
	for _, given := range p.given {
		if given.Recipe.Tier != easyconfigs.Toolchain {
			searched = append(searched, filepath.Join(store.Prefix(p.path("prefix")).Entry(store.KeyOf(given)), store.FilesDir))
		}
	}
	command := []string{"cmake", "-G", "Ninja", "-S", filepath.Join(p.source(b), b.Settings.Subdir), "-B", dir,
		"-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_INSTALL_PREFIX=" + p.prefix(targets), "-DCMAKE_PREFIX_PATH=" + strings.Join(searched, ";"),
		"-DROCM_PATH=" + p.toolchain, "-DAMDGPU_TARGETS=" + targets, "-DGPU_TARGETS=" + targets,
		"-DFETCHCONTENT_FULLY_DISCONNECTED=ON", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"}
	if b.Settings.Compiler == easyconfigs.HIP {
		command = append(command, "-DCMAKE_CXX_COMPILER="+p.toolchain+"/bin/hipcc")
	}
	for _, option := range document.Values(b.Settings.ConfigOpts) {
		command = append(command, easyconfigs.Expand(option, func(name easyconfigs.Placeholder) string {
			if name != easyconfigs.RootDir {
				must(fmt.Errorf("the baseline of %s has no value for %s", b, name))
			}
			return p.toolchain
		}))
	}
	return command
}

// medianSource is the C++ file of median size among those that the library compiles.
func (p *baseline) medianSource(b *resolve.Build) string {
	var commands []struct{ File, Command string }
	must(json.Unmarshal(value(os.ReadFile(p.commands(b))), &commands))
	var files []string
	for _, command := range commands {
		// CMake defines NAME_EXPORTS for a shared library's files, and not for a tool's.
		if strings.Contains(command.Command, "_EXPORTS ") && strings.HasPrefix(command.File, p.source(b)) && strings.HasSuffix(command.File, ".cpp") {
			files = append(files, command.File)
		}
	}
	slices.SortFunc(files, func(a, b string) int { return cmp.Compare(value(os.Stat(a)).Size(), value(os.Stat(b)).Size()) })
	return value(filepath.Rel(p.source(b), files[len(files)/2]))
}
