package launcher

import (
	"bytes"
	"cmp"
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The test binary is also the launcher.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == Command {
		os.Exit(Main(os.Args[2:]))
	}
	os.Exit(m.Run())
}

var (
	clang19 = []string{"/usr/lib/llvm-19/bin/clang++"}
	clang17 = []string{
		filepath.Join(cmp.Or(os.Getenv("ROCMSTACK_WORK"), os.ExpandEnv("$HOME/.cache/rocmstack")), "llvm-17/bin/clang++"),
		"--no-default-config",
	}
	gcc = []string{"g++"}
)

func forEachClang(t *testing.T, test func(t *testing.T, clang []string)) {
	t.Run("clang17", func(t *testing.T) { t.Parallel(); test(t, clang17) })
	t.Run("clang19", func(t *testing.T) { t.Parallel(); test(t, clang19) })
}

func forEachHostCompiler(t *testing.T, test func(t *testing.T, compiler []string)) {
	forEachClang(t, test)
	t.Run("gcc", func(t *testing.T) { t.Parallel(); test(t, gcc) })
}

func hip(clang []string, targets ...string) []string {
	line := append(slices.Clone(clang), "-x", "hip", "-nogpuinc", "-nogpulib", "-O2", "-fPIC")
	for _, target := range targets {
		line = append(line, "--offload-arch="+target)
	}
	return line
}

func with(line []string, more ...string) []string { return slices.Concat(line, more) }

const hipHeader = `#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void*, dim3, dim3, void**, unsigned long, void*);
`

const kernelSource = hipHeader + "__global__ void fill(int* p) { *p = 7; }\n"

// tree maps paths below Work/src to contents.
type tree map[string]string

type build struct {
	Config
	t   testing.TB
	env []string
}

// newBuild lays out a fresh Work, with a space in its path.
func newBuild(t testing.TB, cache string, files tree) *build {
	b := &build{Config: Config{Cache: cache, Work: filepath.Join(t.TempDir(), "a build"), Compiler: "test"}, t: t}
	for _, dir := range []string{"build", "tmp"} {
		check(t, os.MkdirAll(b.path(dir), 0o777))
	}
	for name, text := range files {
		b.write("src/"+name, text)
	}
	return b
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (b *build) path(name string) string { return filepath.Join(b.Work, name) }

func (b *build) write(name, text string) {
	check(b.t, os.MkdirAll(filepath.Dir(b.path(name)), 0o777))
	check(b.t, os.WriteFile(b.path(name), []byte(text), 0o777))
}

func (b *build) read(name string) []byte {
	b.t.Helper()
	data, err := os.ReadFile(b.path(name))
	check(b.t, err)
	return data
}

// command prepares a line to run in Work/build, with WORK standing for Work.
func (b *build) command(line ...string) *exec.Cmd {
	line = slices.Clone(line)
	for i := range line {
		line[i] = strings.ReplaceAll(line[i], "WORK", b.Work)
	}
	cmd := exec.Command(line[0], line[1:]...)
	cmd.Dir = b.path("build")
	cmd.Env = slices.Concat([]string{"PATH=" + os.Getenv("PATH"), "TMPDIR=" + b.path("tmp")}, b.Env(), b.env)
	return cmd
}

func (b *build) run(line ...string) string {
	b.t.Helper()
	out, err := b.command(line...).CombinedOutput()
	if err != nil {
		b.t.Fatalf("%q: %v\n%s", line, err, out)
	}
	return string(out)
}

func launcherLine() []string {
	self, _ := os.Executable()
	return []string{self, Command}
}

// fileArgs compile src/STEM.cpp to build/STEM.o.
func fileArgs(stem string) []string {
	return []string{"-MD", "-MT", stem + ".o", "-MF", stem + ".d", "-o", stem + ".o", "-c", "WORK/src/" + stem + ".cpp"}
}

func launched(compiler []string, stem string) []string {
	return slices.Concat(launcherLine(), compiler, fileArgs(stem))
}

// compile runs the launcher on src/a.cpp and returns what it printed.
func (b *build) compile(compiler []string) string {
	b.t.Helper()
	return b.run(launched(compiler, "a")...)
}

func (b *build) stats() Stats {
	s, _, err := ReadStats(b.Work)
	check(b.t, err)
	return s
}

func (b *build) wantStats(want Stats) {
	b.t.Helper()
	want.Files = max(want.Files, 1)
	if got := b.stats(); got != want {
		b.t.Errorf("counts are %+v, want %+v\n%s", got, want, b.read("tmp/launcher/log.jsonl"))
	}
}

var (
	hostMiss    = Stats{HostCompiled: 1}
	hostHit     = Stats{HostReused: 1, Reused: 1}
	hostNotKept = Stats{HostCompiled: 1, NotKept: 1}
)

func (b *build) wantInObject(text string) {
	b.t.Helper()
	if !bytes.Contains(b.read("build/a.o"), []byte(text)) {
		b.t.Errorf("the object lacks %q", text)
	}
}

func (b *build) deviceCode(name string) []byte {
	b.t.Helper()
	f, err := elf.NewFile(bytes.NewReader(b.read(name)))
	check(b.t, err)
	section := f.Section(".hip_fatbin")
	if section == nil {
		b.t.Fatalf("%s has no device code", name)
	}
	data, err := section.Data()
	check(b.t, err)
	return data
}

func cacheFiles(t *testing.T, cache, pattern string) []string {
	files, err := filepath.Glob(filepath.Join(passesDir(cache), "*", pattern))
	check(t, err)
	return files
}
