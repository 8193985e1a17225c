package serialize

import (
	"errors"
	"io"

	"github.com/marrow/marrow/internal/atomicfile"
	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/uobject"
)

// Save writes root and all that it reaches through saved strong references,
// whatever their outers. Objects of an asset other than root's are written as
// paths. A weak reference is saved if its target is, and one to a dead object
// is nil. The same graph gives the same bytes.
func Save(w io.Writer, root uobject.Any, opts ...Option) error {
	return codec.About("save", nameOf(w), save(root, opts, func(s *Snapshot) error { return s.write(w) }))
}

// SaveFile is [Save] to the file at path, which it replaces atomically: if it
// fails, the old file is as it was, and no other is left.
//
// A temporary file that a killed process left is removed by a save to that folder ten minutes
// or more later.
func SaveFile(path string, root uobject.Any, opts ...Option) error {
	return codec.About("save", path, save(root, opts, func(s *Snapshot) error { return atomicfile.Write(path, s.write) }))
}

// Snapshot is a save that has yet to be compressed and written. It shares
// nothing with the heap, so any goroutine may use it.
type Snapshot struct{ encoded *codec.Snapshot }

// Capture does the part of [Save] that needs the heap.
//
// That includes the hooks. The snapshot shares nothing with the heap, so any goroutine may
// compress, checksum and write it. Wait for one write to a path before starting the next, or
// the older may land last.
func Capture(root uobject.Any, opts ...Option) (snapshot *Snapshot, err error) {
	err = save(root, opts, func(s *Snapshot) error { snapshot = s; return nil })
	return snapshot, codec.About("save", "", err)
}

// Save writes the bytes that [Save] would have.
func (s *Snapshot) Save(w io.Writer) error { return codec.About("save", nameOf(w), s.write(w)) }

// SaveFile replaces the file at path as [SaveFile] would have.
func (s *Snapshot) SaveFile(path string) error {
	return codec.About("save", path, atomicfile.Write(path, s.write))
}

func (s *Snapshot) write(w io.Writer) error {
	if s == nil || s.encoded == nil {
		return errors.New("the snapshot is empty; use one that Capture returned without an error")
	}
	return s.encoded.Write(w)
}

func save(root uobject.Any, opts []Option, deliver func(*Snapshot) error) error {
	return codec.Save(core.HeaderOf(root), configure(opts), func(s *codec.Snapshot) error { return deliver(&Snapshot{s}) })
}
