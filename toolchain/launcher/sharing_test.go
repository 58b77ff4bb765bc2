package launcher

import (
	"bufio"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

// slowSource keeps the host pass busy for long enough that builds overlap.
const slowSource = kernelSource + `#ifndef __HIP_DEVICE_COMPILE__
constexpr int spin() { int n = 0; for (int i = 0; i < 100000; i++) n ^= i; return n; }
static_assert(spin() >= 0, "");
#endif
`

func TestBuildsSideBySideShareOneHostPass(t *testing.T) {
	cache := t.TempDir()
	running := map[*build]*exec.Cmd{}
	for _, target := range []string{"gfx90a", "gfx942", "gfx1100"} {
		b := newBuild(t, cache, tree{"a.cpp": slowSource})
		running[b] = b.command(launched(hip(clang19, target), "a")...)
		check(t, running[b].Start())
	}
	var host, device int
	for b, cmd := range running {
		check(t, cmd.Wait())
		host += b.stats().HostCompiled
		device += b.stats().DeviceCompiled
		b.deviceCode("build/a.o")
	}
	if host != 1 || device != 3 {
		t.Errorf("compiled %d host and %d device passes, want 1 and 3", host, device)
	}
	if left := cacheFiles(t, cache, "*.lease"); len(left) > 0 {
		t.Errorf("leases remain: %q", left)
	}
}

func TestHitReportsWhatThePassOnceCost(t *testing.T) {
	cache := t.TempDir()
	savingsFor := func(target string) Savings {
		b := newBuild(t, cache, tree{"a.cpp": kernelSource})
		b.compile(hip(clang19, target))
		_, saved, err := ReadStats(b.Work)
		check(t, err)
		return saved
	}
	first, other, again := savingsFor("gfx90a"), savingsFor("gfx942"), savingsFor("gfx90a")
	host := first.HostSeconds
	if host <= 0 || first != (Savings{HostSeconds: host}) {
		t.Errorf("the first build saved %+v, want only a host pass for others", first)
	}
	if other.HostSeconds != host || other.ReusedSeconds != host || other.ReusedPeak < 1<<20 {
		t.Errorf("another target saved %+v, want the host pass of %v s and its memory", other, host)
	}
	if again.HostSeconds != host || again.ReusedSeconds <= host {
		t.Errorf("the same target saved %+v, want the host pass of %v s and the device pass", again, host)
	}
}

func TestKilledHolderIsSeenAtOnce(t *testing.T) {
	cache := t.TempDir()
	files := tree{"a.cpp": "#include \"h.h\"\n"}
	// The compiler blocks on a header that is a pipe.
	stuck := newBuild(t, cache, files)
	check(t, syscall.Mkfifo(stuck.path("src/h.h"), 0o666))
	cmd := stuck.command(launched(clang19, "a")...)
	check(t, cmd.Start())
	pipe, err := os.OpenFile(stuck.path("src/h.h"), os.O_WRONLY, 0)
	check(t, err)
	defer pipe.Close()
	lease := cacheFiles(t, cache, "*.lease")[0]
	if _, abandoned, err := inspectLease(lease); abandoned || err != nil {
		t.Errorf("a live holder counts as dead (%v)", err)
	}
	check(t, cmd.Process.Kill())
	_ = cmd.Wait()
	if _, abandoned, _ := inspectLease(lease); !abandoned {
		t.Error("a killed holder counts as alive")
	}
	files["h.h"] = ""
	b := newBuild(t, cache, files)
	b.compile(clang19)
	b.wantStats(hostMiss)
}

func TestWaitingCompileLendsItsCPU(t *testing.T) {
	slots, lease := t.TempDir(), filepath.Join(t.TempDir(), "lease")
	t.Setenv(SlotsVariable, slots)
	pipe := func(name string) *os.File {
		check(t, syscall.Mkfifo(filepath.Join(slots, name), 0o600))
		f, err := os.OpenFile(filepath.Join(slots, name), os.O_RDWR, 0)
		check(t, err)
		t.Cleanup(func() { f.Close() })
		check(t, f.SetReadDeadline(time.Now().Add(time.Minute)))
		return f
	}
	asks, answers := bufio.NewScanner(pipe(AskPipe)), pipe(CPUPipe)
	wantAsk := func(want string) {
		if !asks.Scan() || asks.Text() != want {
			t.Fatalf("asked %q (%v), want %q", asks.Text(), asks.Err(), want)
		}
	}
	release, done := claim(lease, func() {}), make(chan struct{})
	go func() {
		claim(lease, func() {})()
		close(done)
	}()
	wantAsk("-cpu")
	release()
	wantAsk("+cpu")
	select {
	case <-done:
		t.Fatal("it went on without a CPU")
	case <-time.After(2 * leasePoll):
	}
	_, err := answers.WriteString("\n")
	check(t, err)
	<-done
}

func TestLeaseOfAnotherHostLapsesOnlyInSilence(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lease")
	check(t, os.WriteFile(path, []byte("another host"), 0o666))
	synctest.Test(t, func(t *testing.T) {
		const alive = 3 * leaseLapse
		start := time.Now()
		go func() {
			for time.Since(start) < alive {
				time.Sleep(heartbeat)
				_ = os.Chtimes(path, time.Now(), time.Now())
			}
		}()
		defer claim(path, func() {})()
		if waited := time.Since(start); waited < alive || waited > alive+leaseLapse+heartbeat {
			t.Errorf("waited %v for a holder that lived %v", waited, alive)
		}
	})
}

func TestDamagedCacheCostsOnlyACompile(t *testing.T) {
	files := tree{"a.cpp": "int f() { return 1; }\n"}
	cache := t.TempDir()
	first := newBuild(t, cache, files)
	first.compile(clang19)
	entry := cacheFiles(t, cache, "*/*"+entrySuffix)[0]
	whole, err := os.ReadFile(entry)
	check(t, err)
	want, _ := readEntry(entry, func(inputs) bool { return true })
	for i := range whole {
		flipped := slices.Clone(whole)
		flipped[i] ^= 4
		for _, damaged := range [][]byte{whole[:i], flipped} {
			check(t, os.WriteFile(entry, damaged, 0o666))
			if r, ok := readEntry(entry, func(inputs) bool { return true }); ok && !bytes.Equal(r.Output, want.Output) {
				t.Fatalf("damage at byte %d gives a wrong object", i)
			}
		}
	}
	// The second build finds the entry mended. The third has a file for a cache folder.
	for i, cache := range []string{cache, cache, entry} {
		b := newBuild(t, cache, files)
		b.compile(clang19)
		b.wantStats([]Stats{hostMiss, hostHit, hostNotKept}[i])
		if !bytes.Equal(b.read("build/a.o"), first.read("build/a.o")) {
			t.Errorf("build %d made another object", i)
		}
	}
}

func TestTrimRemovesTheLeastRecentlyUsed(t *testing.T) {
	cache := t.TempDir()
	check(t, Trim(cache, 0))
	check(t, os.WriteFile(filepath.Join(cache, "foreign"), []byte("not ours"), 0o666))
	always := func(inputs) bool { return true }
	var shelves []shelf
	var size int64
	for i, name := range []string{"oldest but used", "old", "new"} {
		s := shelfFor(cache, digest(name))
		check(t, s.put(inputs{}, result{Output: []byte("object")}))
		entries, err := filepath.Glob(filepath.Join(string(s), "*"))
		check(t, err)
		check(t, os.Chtimes(entries[0], time.Time{}, time.Now().Add(time.Duration(i-5)*time.Hour)))
		info, err := os.Stat(entries[0])
		check(t, err)
		shelves, size = append(shelves, s), info.Size()
	}
	shelves[0].find(always)
	check(t, Trim(cache, 2*size))
	for i, want := range []bool{true, false, true} {
		if _, got := shelves[i].find(always); got != want {
			t.Errorf("entry %d kept: %v, want %v", i, got, want)
		}
	}
	check(t, Trim(cache, 0))
	if _, err := os.Stat(filepath.Join(cache, "foreign")); err != nil || len(cacheFiles(t, cache, "*")) > 0 {
		t.Errorf("left %q; the foreign file: %v", cacheFiles(t, cache, "*"), err)
	}
}

func TestTrimBesideARunningBuild(t *testing.T) {
	cache := t.TempDir()
	done, failed := make(chan struct{}), make(chan error)
	go func() {
		for {
			select {
			case <-done:
				failed <- nil
				return
			case <-time.After(5 * time.Millisecond):
				if err := Trim(cache, 0); err != nil {
					failed <- err
					return
				}
			}
		}
	}()
	var codes [][]byte
	for range 2 {
		b := newBuild(t, cache, tree{"a.cpp": kernelSource})
		b.compile(hip(clang19, "gfx90a"))
		codes = append(codes, b.deviceCode("build/a.o"))
	}
	close(done)
	check(t, <-failed)
	if !bytes.Equal(codes[0], codes[1]) {
		t.Error("the device code differs between builds")
	}
}
