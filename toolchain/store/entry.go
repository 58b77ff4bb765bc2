package store

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rocmstack/toolchain/gpu"
	"rocmstack/toolchain/resolve"
)

// The parts of an entry's folder.
const (
	ManifestFile = "manifest.json"
	FileListFile = "files.json"
	FilesDir     = "files"
	// UnprovenFile marks an entry from a cache until it has passed the gate in this prefix.
	UnprovenFile = "unproven"
)

// Manifest says what an entry was built from, and what that cost.
type Manifest struct {
	Format    int             `json:"format"`
	Component string          `json:"component"`
	Targets   gpu.Set         `json:"targets"`
	ID        string          `json:"id"`
	Inputs    []resolve.Input `json:"inputs"`
	Built     time.Time       `json:"built"`
	Size      int64           `json:"size"`
	Cost      Cost            `json:"cost"`
}

// Cost is what a build took. It orders later builds and sizes their Slurm jobs.
type Cost struct {
	CPUSeconds  float64 `json:"cpu_seconds"`
	WallSeconds float64 `json:"wall_seconds"`
	// PeakMemory is that of the largest process, in bytes. One whose output was reused counts too.
	PeakMemory int64 `json:"peak_memory"`
	// ReusedSeconds is the CPU time that the object cache saved.
	ReusedSeconds float64 `json:"reused_seconds,omitempty"`
	// HostSeconds is the part of CPUSeconds and ReusedSeconds that a build for another target can reuse.
	HostSeconds float64 `json:"host_seconds,omitempty"`
}

// Plus is the cost of two attempts together.
func (c Cost) Plus(other Cost) Cost {
	return Cost{c.CPUSeconds + other.CPUSeconds, c.WallSeconds + other.WallSeconds, max(c.PeakMemory, other.PeakMemory),
		c.ReusedSeconds + other.ReusedSeconds, c.HostSeconds + other.HostSeconds}
}

// FileList is the content of an entry or a root.
type FileList struct {
	Format int    `json:"format"`
	Files  []File `json:"files"`
}

// Manifest reads an entry's manifest.
func (p Prefix) Manifest(key Key) (m Manifest, err error) {
	err = ReadRecord(filepath.Join(p.Entry(key), ManifestFile), &m)
	return m, err
}

// Files reads an entry's list of files.
func (p Prefix) Files(key Key) ([]File, error) {
	var list FileList
	err := ReadRecord(filepath.Join(p.Entry(key), FileListFile), &list)
	return list.Files, err
}

// Contents is Files for an entry that is to be used, which also needs a manifest that this version can read.
func (p Prefix) Contents(key Key) ([]File, error) {
	if _, err := p.Manifest(key); err != nil {
		return nil, err
	}
	return p.Files(key)
}

// Relatives lists the other stored builds of b's component: those for its targets first, then the newest first.
func (p Prefix) Relatives(b *resolve.Build) []Key {
	type relative struct {
		key    Key
		other  int
		stored time.Time
	}
	var found []relative
	entries, _ := os.ReadDir(p.Path("store", b.Component())) // None has been built.
	for _, entry := range entries {
		r := relative{key: Key(path.Join(b.Component(), entry.Name()))}
		if info, err := entry.Info(); err == nil && r.key != KeyOf(b) {
			if r.stored = info.ModTime(); !r.key.IsVariantOf(b) {
				r.other = 1
			}
			found = append(found, r)
		}
	}
	slices.SortFunc(found, func(a, b relative) int { return cmp.Or(a.other-b.other, b.stored.Compare(a.stored)) })
	keys := make([]Key, len(found))
	for i, r := range found {
		keys[i] = r.key
	}
	return keys
}

// IsVariantOf reports whether the key is of b's component and targets.
func (k Key) IsVariantOf(b *resolve.Build) bool {
	id, found := strings.CutPrefix(string(k), variantOf(b))
	return found && !strings.Contains(id, "-")
}

// Commit copies the listed files of dir into the store as b's entry. The files' checksums must be filled in.
func (p Prefix) Commit(b *resolve.Build, dir string, files []File, cost Cost) error {
	staging, err := p.Stage()
	if err != nil {
		return err
	}
	defer staging.Discard()
	into := filepath.Join(staging.Dir, FilesDir)
	share := p.sharer(b)
	err = WriteTree(into, files, func(file File, to string) error {
		if share(file, to) {
			return nil
		}
		return CopyFile(filepath.Join(dir, file.Path), to, file.Mode(), true)
	})
	if err != nil {
		return err
	}
	manifest := Manifest{Format: Format, Component: b.Component(), Targets: b.Targets, ID: b.ID, Inputs: b.Inputs, Built: time.Now().UTC(), Cost: cost}
	for _, file := range files {
		manifest.Size += file.Size
	}
	if err := cmp.Or(WriteRecord(filepath.Join(staging.Dir, FileListFile), FileList{Format, files}), WriteRecord(filepath.Join(staging.Dir, ManifestFile), manifest)); err != nil {
		return err
	}
	return p.Install(staging, KeyOf(b))
}

// Install makes a filled staging folder the key's entry, unless another run stored that first.
func (p Prefix) Install(staging *Staging, key Key) error {
	// A folder that has lost its manifest would otherwise be adopted.
	if _, err := os.Stat(p.Entry(key)); err == nil && !p.Has(key) {
		if err := p.DeleteDamaged(key); err != nil {
			return err
		}
	}
	return staging.Rename(p.Entry(key))
}

// sharer returns a function that hard-links a file from another build of the
// component if that holds the same, so that headers are stored once for all targets.
func (p Prefix) sharer(b *resolve.Build) func(file File, to string) bool {
	const mostRelatives = 4
	holders := map[File]Key{}
	relatives := p.Relatives(b)
	for _, key := range relatives[:min(len(relatives), mostRelatives)] {
		files, _ := p.Files(key) // A damaged relative shares nothing.
		for _, file := range files {
			holders[file] = key
		}
	}
	return func(file File, to string) bool {
		key, held := holders[file]
		dir := filepath.Join(p.Entry(key), FilesDir)
		return held && file.Check(dir) == nil && os.Link(filepath.Join(dir, file.Path), to) == nil
	}
}
