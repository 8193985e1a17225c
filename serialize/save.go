package serialize

import (
	"errors"
	"io"

	"github.com/marrow/marrow/internal/atomicfile"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/uobject"
)

// Save writes root and all that it reaches through saved strong references,
// whatever their outers. Objects of an asset other than root's are written as
// paths. A weak reference is saved if its target is, and one to a dead object
// is nil. The same graph gives the same bytes.
func Save(w io.Writer, root uobject.Any, opts ...Option) error {
	return about("save", nameOf(w), save(root, opts, func(s *Snapshot) error { return s.write(w) }))
}

// SaveFile is [Save] to the file at path, which it replaces atomically: if it
// fails, the old file is as it was, and no other is left.
func SaveFile(path string, root uobject.Any, opts ...Option) error {
	return about("save", path, save(root, opts, func(s *Snapshot) error { return atomicfile.Write(path, s.write) }))
}

// Snapshot is a save that has yet to be compressed and written. It shares
// nothing with the heap, so any goroutine may use it.
type Snapshot struct {
	header wire.Header
	limits wire.Limits
	body   [][]byte
}

// Capture does the part of [Save] that needs the heap.
func Capture(root uobject.Any, opts ...Option) (snapshot *Snapshot, err error) {
	err = save(root, opts, func(s *Snapshot) error { snapshot = s; return nil })
	return snapshot, about("save", "", err)
}

// Save writes the bytes that [Save] would have.
func (s *Snapshot) Save(w io.Writer) error { return about("save", nameOf(w), s.write(w)) }

// SaveFile replaces the file at path as [SaveFile] would have.
func (s *Snapshot) SaveFile(path string) error {
	return about("save", path, atomicfile.Write(path, s.write))
}

func (s *Snapshot) write(w io.Writer) error {
	if s == nil || s.body == nil {
		return errors.New("the snapshot is empty; use one that Capture returned without an error")
	}
	return wire.Write(w, s.header, s.limits, s.body...)
}

func save(root uobject.Any, opts []Option, deliver func(*Snapshot) error) error {
	snapshot, dropped, err := encode(core.HeaderOf(root), configure(opts))
	if err == nil {
		err = deliver(snapshot)
	}
	if err != nil {
		return err
	}
	for _, h := range dropped {
		h.Extra.Unresolved = nil
	}
	return nil
}
