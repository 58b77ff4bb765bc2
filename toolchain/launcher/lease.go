package launcher

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// A lease tells other builds that a pass is being compiled. It only saves
// work: losing or breaking one costs a second compile of the same bytes.
const (
	heartbeat  = time.Second
	leasePoll  = 50 * time.Millisecond
	leaseLapse = 10 * time.Second // of silence, after which the holder counts as dead
)

// claim takes the lease at path, or waits until its holder has finished, after
// calling meanwhile. Its caller must hold no other lease, which rules out deadlock.
func claim(path string, meanwhile func()) (release func()) {
	_ = os.MkdirAll(filepath.Dir(path), 0o777) // a failure shows below
	for {
		f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
		if err == nil {
			return hold(f)
		}
		if !errors.Is(err, fs.ErrExist) {
			return func() {}
		}
		meanwhile()
		// If a holder finished and left no result, its waiters would leave none either: they do not queue.
		if finished := awaitHolder(path); finished || unlessGone(os.Remove(path)) != nil {
			return func() {}
		}
	}
}

// hold keeps a lease alive. The file names this kernel only once it is locked,
// so that builds on this host learn of the holder's death at once.
func hold(f *os.File) (release func()) {
	if unix.Flock(int(f.Fd()), unix.LOCK_EX) == nil {
		_, _ = f.Write(bootID())
	}
	done := make(chan struct{})
	go func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(heartbeat):
				_ = unix.Utimes(f.Name(), nil)
			}
		}
	}()
	return func() {
		close(done)
		os.Remove(f.Name())
		f.Close()
	}
}

// awaitHolder returns true when the lease is gone, and false when its holder
// is dead. Silence is timed by this host's clock alone.
func awaitHolder(path string) (finished bool) {
	defer lendCPU()()
	var lastBeat time.Time
	for heard := time.Now(); time.Since(heard) < leaseLapse; time.Sleep(leasePoll) {
		beat, abandoned, err := inspectLease(path)
		if err != nil {
			return true
		}
		if abandoned {
			return false
		}
		if !beat.Equal(lastBeat) {
			lastBeat, heard = beat, time.Now()
		}
	}
	return false
}

// inspectLease opens the file each time, which makes NFS fetch its time stamp anew.
func inspectLease(path string) (beat time.Time, abandoned bool, err error) {
	f, err := os.Open(path)
	if err != nil {
		return beat, false, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return beat, false, err
	}
	host, err := io.ReadAll(f)
	// Locks may be local to a host, so only one taken under this kernel proves anything.
	abandoned = len(host) > 0 && bytes.Equal(host, bootID()) && unix.Flock(int(f.Fd()), unix.LOCK_SH|unix.LOCK_NB) == nil
	return info.ModTime(), abandoned, err
}

func bootID() []byte {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return id
}
