package serialize_test

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/versioning"
)

func TestEveryCutAndEveryChangedByteIsCorrupt(t *testing.T) {
	for _, opt := range []serialize.Option{{}, serialize.Compress()} {
		file := save(t, uobject.New[Stocked](uobject.NewHeap()), opt, objectVersion(1))
		check := func(damaged []byte) {
			wantError(t, loadError(t, damaged, serialize.WithLimits(serialize.Limits{Memory: 1, Objects: 1})), serialize.ErrCorrupt)
			if _, err := serialize.ReadHeader(bytes.NewReader(damaged)); err != nil {
				wantError(t, err, serialize.ErrCorrupt)
			}
		}
		check(append(bytes.Clone(file), 0))
		for i := range file {
			check(file[:i])
			for _, bits := range []byte{1, 0x80, 0xff} {
				file[i] ^= bits
				check(file)
				file[i] ^= bits
			}
		}
	}
}

func TestFourKindsOfBadFile(t *testing.T) {
	dir, root := t.TempDir(), node(uobject.NewHeap(), 1)
	for _, c := range []struct {
		content []byte
		kind    error
		word    string
	}{
		{nil, fs.ErrNotExist, "open"},
		{save(t, root, objectVersion(2)), versioning.ErrTooNew, "newer"},
		{save(t, root)[:100], serialize.ErrCorrupt, "damaged"},
		{bytes.Repeat([]byte("PK"), 5000), serialize.ErrCorrupt, "not a Marrow file"},
	} {
		path := filepath.Join(dir, "slot.marrow")
		if c.content != nil {
			same(t, os.WriteFile(path, c.content, 0o666), nil)
		}
		_, _, err := serialize.LoadFile[Node](path, root.Heap(), serialize.WithLimits(serialize.Limits{Size: 5000}))
		wantError(t, err, c.kind, c.word, "slot.marrow")
	}
}

var errDiskFull = errors.New("disk full")

type failingWriter struct {
	room int
	err  *error // what it says then, if not errDiskFull
}

func (w *failingWriter) Write(p []byte) (int, error) {
	n := min(len(p), w.room)
	if w.room -= n; n == len(p) {
		return n, nil
	} else if w.err != nil {
		return n, *w.err
	}
	return n, errDiskFull
}

func TestFailedWritesAndReads(t *testing.T) {
	root := node(uobject.NewHeap(), 1)
	file := save(t, root)
	for n := range file {
		wantError(t, serialize.Save(&failingWriter{room: n}, root), errDiskFull)
		wantError(t, serialize.Save(&failingWriter{n, new(error)}, root), io.ErrShortWrite)
		_, _, err := serialize.Load[Node](io.MultiReader(bytes.NewReader(file[:n]), iotest.ErrReader(errRefused)), root.Heap())
		wantError(t, err, errRefused)
	}
	_, _, err := serialize.Load[Node](iotest.OneByteReader(bytes.NewReader(file)), root.Heap())
	same(t, err, nil)
	uobject.Destroy(root)
	for _, outer := range []uobject.Outer{nil, root, (*uobject.Heap)(nil)} {
		_, _, err := serialize.Load[Node](bytes.NewReader(file), outer)
		wantError(t, err, nil, "outer")
	}
}

func TestFailedSaveFileLeavesTheOldFileAlone(t *testing.T) {
	dir, heap := t.TempDir(), uobject.NewHeap()
	path, folder := filepath.Join(dir, "slot.marrow"), filepath.Join(dir, "folder")
	same(t, errors.Join(serialize.SaveFile(path, node(heap, 1)), os.Mkdir(folder, 0o777)), nil)
	wantError(t, serialize.SaveFile(path, boxed(heap, refusing{1})), errRefused, "slot.marrow")
	wantError(t, serialize.SaveFile(path, node(heap, 2), serialize.WithLimits(serialize.Limits{Size: 100})), serialize.ErrLimit)
	wantError(t, serialize.SaveFile(folder, node(heap, 2)), nil, "folder")
	got, _, err := serialize.LoadFile[Node](path, heap)
	holds(t, err == nil && got.ID == 1 && len(must(os.ReadDir(dir))) == 2, "the old file loads, and no other is left")
}

func TestHeaderIsReadAlone(t *testing.T) {
	root, thumbnail := fort(uobject.NewHeap()), []byte{0, 1, 2}
	opts := []serialize.Option{serialize.WithMetadata("title", []byte("Act I")), serialize.WithMetadata("thumbnail", thumbnail), serialize.Compress(), objectVersion(9)}
	thumbnail[0] = 9
	file := bytes.NewReader(save(t, root, opts...))
	h := must(serialize.ReadHeader(file))
	same(t, h.Metadata, map[string][]byte{"title": []byte("Act I"), "thumbnail": {0, 1, 2}})
	holds(t, h.Class == "test.Node" && h.Objects == root.Heap().Len() && h.Compressed && h.Versions.Object == 9, "the header describes the file")
	holds(t, file.Len() > 500, "the body is left unread")
	_, err := serialize.ReadHeaderFile(filepath.Join(t.TempDir(), "none"))
	wantError(t, err, fs.ErrNotExist)
}

func TestCompression(t *testing.T) {
	root := boxed(uobject.NewHeap(), strings.Repeat("\x00", 4<<20))
	holds(t, len(save(t, root, serialize.Compress())) < 2000, "the file is small")
	holds(t, reload(t, root, serialize.Compress()).V == root.V, "it loads")
}

func TestSnapshotSharesNothingWithTheHeap(t *testing.T) {
	root := boxed(uobject.NewHeap(), make([]byte, 1<<16))
	want, snapshot := save(t, root, serialize.Compress()), must(serialize.Capture(root, serialize.Compress()))
	path := filepath.Join(t.TempDir(), "slot.marrow")
	var file bytes.Buffer
	var writers sync.WaitGroup
	writers.Go(func() { same(t, snapshot.Save(&file), nil) })
	writers.Go(func() { same(t, snapshot.SaveFile(path), nil) })
	for i := range root.V {
		root.V[i] = 1
	}
	same(t, root.Heap().Close(), nil)
	writers.Wait()
	sameBytes(t, file.Bytes(), want)
	sameBytes(t, must(os.ReadFile(path)), want)
}

func TestHeapsSaveAndLoadSideBySide(t *testing.T) {
	var worlds sync.WaitGroup
	for range 4 {
		worlds.Go(func() {
			heap := uobject.NewHeap()
			root := uobject.New[Turret](heap)
			root.Maps = keyed(heap)
			file := save(t, root, serialize.Compress())
			got, _ := load[Node](t, file, redirects(serialize.RedirectClass("mod.Turret", "mod.Absent")))
			same(t, got.Heap().Len(), heap.Len())
		})
	}
	worlds.Wait()
}

func TestEmptySnapshotReplacesNoFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "slot")
	same(t, os.WriteFile(path, []byte("old"), 0o666), nil)
	for _, snapshot := range []*serialize.Snapshot{nil, {}} {
		wantError(t, snapshot.SaveFile(path), nil, "Capture")
		same(t, string(must(os.ReadFile(path))), "old")
	}
}

func TestSizeLimitCountsFromTheFilesPosition(t *testing.T) {
	const before = 1 << 16
	path := filepath.Join(t.TempDir(), "pack")
	same(t, os.WriteFile(path, append(make([]byte, before), save(t, node(uobject.NewHeap(), 7))...), 0o666), nil)
	file := must(os.Open(path))
	defer file.Close()
	must(file.Seek(before, io.SeekStart))
	got, _, err := serialize.Load[Node](file, uobject.NewHeap(), serialize.WithLimits(serialize.Limits{Size: before}))
	holds(t, err == nil && got.ID == 7, "the tail loads")
}
