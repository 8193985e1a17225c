package asset

import (
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"

	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/serialize"
)

// ErrChanged matches the error for a save that [IfUnchanged] refuses.
var ErrChanged = errors.New("the file has changed since it was loaded")

// IfUnchanged makes [Store.Save] fail with [ErrChanged] if something else has
// changed or removed the asset's file since the store loaded or saved it. It is
// for editors. Give it to one save, or with [WithOptions] to all.
func IfUnchanged() serialize.Option {
	return serialize.Option(codec.NewOption(func(c *codec.Config) { c.IfUnchanged = true }))
}

// A fingerprint tells one content of a file from another, within a process.
type fingerprint uint64

var fingerprintSeed = maphash.MakeSeed()

func fingerprintOf(data []byte) fingerprint { return fingerprint(maphash.Bytes(fingerprintSeed, data)) }

// noteRead remembers the file that an asset is about to be loaded from. A read
// while it is loaded is for something else, and leaves its objects as old as they were.
func (s *Store) noteRead(path string, sum fingerprint) {
	if handle.Heap(s.heap).Occupant(nil, path) == nil {
		s.loaded[path] = sum
	}
}

// checkUnchanged compares the file for path with the one that its objects came from.
func (s *Store) checkUnchanged(path string) error {
	at, err := s.locate(path)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w: it is gone", ErrChanged)
	}
	if err != nil {
		return err
	}
	data, err := at.read(s.limits)
	if err == nil && fingerprintOf(data) != s.loaded[path] {
		return ErrChanged
	}
	return err
}
