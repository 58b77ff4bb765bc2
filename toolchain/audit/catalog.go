package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"rocmstack/toolchain/audit/devicecode"
	"rocmstack/toolchain/audit/internal/elffile"
	"rocmstack/toolchain/audit/internal/span"
	"rocmstack/toolchain/audit/loader"
)

// file is what was learnt from reading one file.
type file struct {
	devicecode.Contents
	object *loader.Object // nil unless it is a host ELF file
	script bool           // it starts with #!
	err    error
}

// entry is a file under the name that the report gives it.
type entry struct {
	name string
	path string // absolute and without symbolic links; a zip's member is below the zip's path
	*file
}

// memo computes each key's value once, for any number of goroutines.
type memo[V any] struct{ values sync.Map }

func (m *memo[V]) get(key string, compute func() V) V {
	value, known := m.values.Load(key)
	if !known {
		value, _ = m.values.LoadOrStore(key, sync.OnceValue(compute))
	}
	return value.(func() V)()
}

// catalog reads each file once, however many paths and libraries lead to it.
type catalog struct {
	files   memo[*file]
	folders memo[string]
	objects memo[*loader.Object]
	members map[string]*file // of zips; complete before any library is sought
}

func (c *catalog) read(path string) *file {
	if member, zipped := c.members[path]; zipped {
		return member
	}
	return c.files.get(path, func() *file {
		f, err := withFile(path, func(data io.ReaderAt, size int64) (*file, error) { return readFile(path, data, size), nil })
		if err != nil {
			return &file{err: err}
		}
		return f
	})
}

// readAll fills in the entries' files.
func (c *catalog) readAll(ctx context.Context, entries []entry) error {
	return inParallel(ctx, len(entries), func(i int) {
		if entries[i].file == nil {
			entries[i].file = c.read(entries[i].path)
		}
	})
}

func inParallel(ctx context.Context, count int, work func(i int)) error {
	// More workers than cores, since a shared file system is slow to answer; few enough to bound memory.
	var workers sync.WaitGroup
	var taken atomic.Int64
	for range min(2*runtime.GOMAXPROCS(0), 16, count) {
		workers.Go(func() {
			for i := int(taken.Add(1)) - 1; i < count && ctx.Err() == nil; i = int(taken.Add(1)) - 1 {
				work(i)
			}
		})
	}
	workers.Wait()
	return ctx.Err()
}

var errNotRegular = errors.New("not a regular file")

// withFile opens only a regular file: a FIFO would block, and opening a device can act on it.
func withFile[T any](path string, use func(data io.ReaderAt, size int64) (T, error)) (none T, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return none, withoutPath(err)
	}
	if !info.Mode().IsRegular() {
		return none, errNotRegular
	}
	handle, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return none, withoutPath(err)
	}
	defer handle.Close()
	return use(handle, info.Size())
}

// withoutPath drops the path from an error, since a finding already names the file.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func readFile(path string, data io.ReaderAt, size int64) *file {
	f := &file{}
	f.Contents, f.err = devicecode.Read(data, size)
	switch {
	case f.Format == devicecode.HostELF:
		f.object = &loader.Object{Path: path}
		host, err := elffile.Open(span.New(data, size))
		if err == nil {
			f.object.Dynamic, err = host.Dynamic()
		}
		f.err = cmp.Or(f.err, err)
	case f.Format == devicecode.Unknown && f.err == nil && namedAsCode(filepath.Base(path)):
		f.err = errors.New("it is named as GPU code, but is in no known format")
	case f.Format == devicecode.Unknown:
		var start [2]byte
		_, _ = data.ReadAt(start[:], 0) // A shorter file is no script.
		f.script = string(start[:]) == "#!"
	}
	return f
}

func namedAsCode(name string) bool {
	_, _, perTarget := devicecode.NamedTarget(name)
	extension := filepath.Ext(name)
	return extension == ".hsaco" || extension == ".kpack" || (extension == ".co" && perTarget)
}

// locate returns the catalog's path for a path that may hold links or lead into a zip.
func (c *catalog) locate(path string) (string, bool) {
	if clean := filepath.Clean(path); c.members[clean] != nil {
		return clean, true
	}
	folder, name := filepath.Split(path)
	folder = c.folders.get(folder, func() string {
		resolved, _ := realPath(cmp.Or(folder, ".")) // empty if there is no such folder
		return resolved
	})
	if folder == "" {
		return "", false
	}
	path = filepath.Join(folder, name)
	info, err := os.Lstat(path)
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		path, err = filepath.EvalSymlinks(path)
	}
	return path, err == nil
}

func realPath(path string) (string, error) {
	if !filepath.IsAbs(path) {
		// filepath.Abs would drop "link/.." before the link is followed.
		here, err := os.Getwd()
		if err != nil {
			return "", err
		}
		path = here + "/" + path
	}
	return filepath.EvalSymlinks(path)
}

// object is the loader's view of the catalog.
func (c *catalog) object(path string) *loader.Object {
	return c.objects.get(path, func() *loader.Object {
		path, exists := c.locate(path)
		if !exists {
			return nil
		}
		f := c.read(path)
		if f.object == nil && f.err != nil && !errors.Is(f.err, errNotRegular) {
			return &loader.Object{Path: path}
		}
		return f.object
	})
}

// units returns an entry's device code, from its kpack archives if it was moved there.
func (c *catalog) units(e entry) ([]devicecode.Unit, error) {
	if e.err != nil || e.Moved == nil {
		return e.Units, e.err
	}
	var archived []devicecode.Unit
	for _, searchPath := range e.Moved.SearchPaths {
		if !filepath.IsAbs(searchPath) {
			searchPath = filepath.Join(filepath.Dir(e.path), searchPath)
		}
		for _, path := range c.glob(strings.ReplaceAll(quoteGlob(searchPath), "@GFXARCH@", "*")) {
			archive := c.read(path)
			if archive.err != nil {
				return nil, fmt.Errorf("its code is in %s: %w", path, archive.err)
			}
			archived = append(archived, archive.Units...)
		}
	}
	units := e.Moved.Select(archived)
	if units == nil {
		return nil, fmt.Errorf("its code was moved to a kpack archive, and none at %s holds it", strings.Join(e.Moved.SearchPaths, ", "))
	}
	return units, nil
}

func (c *catalog) glob(pattern string) []string {
	paths, _ := filepath.Glob(pattern) // quoted, so well formed
	for member := range c.members {
		if matched, _ := filepath.Match(pattern, member); matched {
			paths = append(paths, member)
		}
	}
	slices.Sort(paths)
	return paths
}

func quoteGlob(text string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(text)
}
