package build

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"rocmstack/easyconfigs"
	"rocmstack/toolchain/gpu"
	"rocmstack/toolchain/host"
	"rocmstack/toolchain/launcher"
	"rocmstack/toolchain/sandbox"
)

func (j *job) cmake() (phases, error) {
	s, dir := &j.Build.Settings, j.path(buildDir)
	cache, hook := j.path(toolsDir, "cache.cmake"), j.path(homeDir, "slots.cmake")
	if err := os.WriteFile(cache, []byte(j.initialCache(hook)), 0o666); err != nil {
		return phases{}, err
	}
	// CMake reconfigures when an included file is newer, so a resumed build keeps this one.
	if _, err := os.Stat(hook); err != nil {
		if err := os.WriteFile(hook, []byte(j.slotHook()), 0o666); err != nil {
			return phases{}, err
		}
	}
	// One job more than can run keeps a request waiting, so a freed slot comes back to this build.
	jobs := j.Share.Most()
	if jobs > 1 {
		jobs++
	}
	return phases{
		configure: []sandbox.Step{j.step("configure", dir, []string{j.tool("cmake"), "-G", "Ninja", "-C", cache, "-S", j.startDir(), "-B", dir}, s.ConfigOpts)},
		rest: []sandbox.Step{
			j.step("build", dir, []string{j.tool("ninja"), "-j", fmt.Sprint(jobs)}, s.BuildOpts),
			j.step("install", dir, []string{j.tool("cmake"), "--install", dir}, nil),
		},
	}, nil
}

// initialCache holds what every build gets. Only a recipe's options go on the
// command line, so only they can be reported as unused, and they win.
func (j *job) initialCache(hook string) string {
	var script strings.Builder
	set := func(name string, values ...string) {
		if value := strings.Join(values, ";"); value != "" {
			fmt.Fprintf(&script, "set(%s %s CACHE STRING \"\")\n", name, cmakeString(value))
		}
	}
	chosen := j.compilers()
	set("CMAKE_BUILD_TYPE", "Release")
	set("CMAKE_INSTALL_PREFIX", j.installPrefix())
	set("CMAKE_INSTALL_LIBDIR", "lib")
	set("CMAKE_MAKE_PROGRAM", j.tool("ninja"))
	set("CMAKE_C_COMPILER", chosen.c)
	set("CMAKE_CXX_COMPILER", chosen.cxx)
	set("CMAKE_HIP_COMPILER", chosen.clang)
	set("CMAKE_PREFIX_PATH", j.searchPrefixes()...)
	set("ROCM_PATH", j.path(rootDir))
	set("CMAKE_PROJECT_INCLUDE", hook)
	set("FETCHCONTENT_FULLY_DISCONNECTED", "ON")
	set("CMAKE_FIND_USE_PACKAGE_REGISTRY", "OFF")
	set("CMAKE_IGNORE_PREFIX_PATH", host.OtherROCms()...)
	if slices.Contains(j.Build.Settings.HostNames(), "python") {
		for _, name := range []string{"Python3_EXECUTABLE", "Python_EXECUTABLE", "PYTHON_EXECUTABLE"} {
			set(name, j.tool("python"))
		}
	}
	for _, name := range []string{"AMDGPU_TARGETS", "GPU_TARGETS", "CMAKE_HIP_ARCHITECTURES"} {
		set(name, j.Build.Targets.Strings()...)
	}
	// ROCm's projects test-compile for each target of their default list, which ours replaces anyway.
	for _, processor := range gpu.Names() {
		for _, xnack := range []gpu.Feature{gpu.Any, gpu.On, gpu.Off} {
			target := gpu.Target{Processor: processor, XNACK: xnack}
			asked := slices.Contains(j.Build.Targets, target) || len(j.Build.Targets) == 0 && processor == defaultTarget.Processor
			if !asked && j.Build.Settings.Compiler != easyconfigs.HostCompiler {
				set("COMPILER_HAS_TARGET_ID_"+processor+map[gpu.Feature]string{gpu.On: "_xnack_on", gpu.Off: "_xnack_off"}[xnack], "OFF")
			}
		}
	}
	if j.usesLauncher() {
		for _, language := range []string{"C", "CXX", "HIP"} {
			set("CMAKE_"+language+"_COMPILER_LAUNCHER", j.path(toolsDir, "rocmstack"), launcher.Command)
		}
	}
	return script.String()
}

// slotHook makes each of Ninja's commands take a slot of the budget first.
func (j *job) slotHook() string {
	// A custom command may start the inner build that was given %(parallel)s jobs.
	custom := oneSlot
	if j.Build.Settings.Uses(easyconfigs.Parallel) {
		custom = ownedSlots
	}
	var script strings.Builder
	for _, rule := range []struct {
		name string
		kind slotKind
	}{{"COMPILE", compileSlot}, {"LINK", oneSlot}, {"CUSTOM", custom}} {
		take := ". " + shellquote.Join(j.path(slotsDir, rule.kind.script())) + " &&"
		fmt.Fprintf(&script, "set_property(GLOBAL PROPERTY RULE_LAUNCH_%s %s)\n", rule.name, cmakeString(strings.ReplaceAll(take, "$", "$$")))
	}
	return script.String()
}

func cmakeString(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`).Replace(text) + `"`
}

// checkOptions reports the recipe's options that CMake did not use: the usual sign of a renamed or mistyped one.
func (j *job) checkOptions() error {
	unused := strings.Join(j.log.takeUnused(), ", ")
	if unused == "" {
		return nil
	}
	if j.StrictOptions {
		_ = os.Remove(j.path(configuredStamp)) // So that the next run checks again.
		return fmt.Errorf("CMake did not use %s, and strict_options is set; mend %s", unused, j.Build.Recipe.Pos.File)
	}
	j.Display.Printf("warning: %s: CMake did not use %s", j.Build, unused)
	return nil
}
