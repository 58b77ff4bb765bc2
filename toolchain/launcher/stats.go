package launcher

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// Stats counts what the launcher did in one build. A C or C++ file has one
// host pass. A HIP file also has one device pass for each target.
type Stats struct {
	Files          int `json:"files,omitempty"`  // compile commands seen
	Reused         int `json:"reused,omitempty"` // files for which nothing was compiled
	Plain          int `json:"plain,omitempty"`  // files handed to the compiler unchanged
	HostCompiled   int `json:"host_compiled,omitempty"`
	HostReused     int `json:"host_reused,omitempty"`
	DeviceCompiled int `json:"device_compiled,omitempty"`
	DeviceReused   int `json:"device_reused,omitempty"`
	DeviceSkipped  int `json:"device_skipped,omitempty"`
	NotKept        int `json:"not_kept,omitempty"` // passes compiled but not put in the cache
}

func (s Stats) String() string {
	return fmt.Sprintf("%d files, %d of them plain; host passes %d compiled, %d reused; device passes %d compiled, %d reused, %d skipped",
		s.Files, s.Plain, s.HostCompiled, s.HostReused, s.DeviceCompiled, s.DeviceReused, s.DeviceSkipped)
}

// Savings is what the cache spared a build, and what it can spare the builds for other targets.
type Savings struct {
	ReusedSeconds float64 `json:"reused_seconds,omitempty"` // the CPU time that the reused passes once took
	ReusedPeak    int64   `json:"reused_peak,omitempty"`    // the most memory that one of them took
	HostSeconds   float64 `json:"host_seconds,omitempty"`   // the CPU time of the host passes that the cache now holds
}

func (s *Savings) add(more Savings) {
	*s = Savings{s.ReusedSeconds + more.ReusedSeconds, max(s.ReusedPeak, more.ReusedPeak), s.HostSeconds + more.HostSeconds}
}

// logEntry is one line of a build's log: what became of one compile command.
type logEntry struct {
	Source     string `json:"source"`
	WhyPlain   string `json:"why_plain,omitempty"`
	WhyNotKept string `json:"why_not_kept,omitempty"`
	Stats
	Savings
}

func logPath(work string) string { return filepath.Join(stateDir(work), "log.jsonl") }

// logFile drops errors: lost counts must not fail a build.
func logFile(work string, e logEntry) {
	f, err := os.OpenFile(logPath(work), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return
	}
	defer f.Close()
	_ = json.NewEncoder(f).Encode(e)
}

// ReadStats adds up the counts of the build in work, which it keeps under work/tmp.
func ReadStats(work string) (s Stats, saved Savings, err error) {
	data, err := os.ReadFile(logPath(work))
	if unlessGone(err) != nil {
		return s, saved, fmt.Errorf("reading the launcher's counts: %w", err)
	}
	for line := range bytes.Lines(data) {
		var e logEntry
		if err := json.Unmarshal(line, &e); err != nil {
			return s, saved, fmt.Errorf("reading the launcher's counts in %s: %w", logPath(work), err)
		}
		s.Files++
		s.Reused += e.Reused
		s.Plain += e.Plain
		s.HostCompiled += e.HostCompiled
		s.HostReused += e.HostReused
		s.DeviceCompiled += e.DeviceCompiled
		s.DeviceReused += e.DeviceReused
		s.DeviceSkipped += e.DeviceSkipped
		s.NotKept += e.NotKept
		saved.add(e.Savings)
	}
	return s, saved, nil
}
