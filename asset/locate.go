package asset

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"

	"github.com/marrow/marrow/internal/text"
)

// A location is an asset's file in one of a store's mounts.
type location struct {
	mount *mount
	file  string
}

// String returns the file's name for people.
func (l location) String() string { return l.mount.shown(l.file) }

func (l location) about(err error) error { return l.mount.about(l.file, err) }

// locate returns the file of the asset at path. The path may come from a file.
func (s *Store) locate(path string) (location, error) {
	if err := checkPath(path); err != nil {
		return location{}, err
	}
	for _, m := range slices.Backward(s.mounts) {
		at, err := m.locate(path)
		if old, isMoved := s.moved[m][path]; isMoved && err == fs.ErrNotExist {
			at, err = m.locate(old)
		}
		if err != fs.ErrNotExist {
			return at, err
		}
	}
	return location{}, missingError{file: s.mounts[0].shown(s.newForm.file(path)), mounts: len(s.mounts), clash: s.checkClash(path)}
}

// locate returns [fs.ErrNotExist] itself if the mount has no file for path.
func (m *mount) locate(path string) (location, error) {
	binary, text := location{m, BinaryForm.file(path)}, location{m, TextForm.file(path)}
	if _, err := fs.Lstat(m.fsys, text.file); err != nil {
		return binary, m.find(binary.file)
	}
	switch asBinary, asText := m.find(binary.file), m.find(text.file); {
	case asText == fs.ErrNotExist:
		return binary, asBinary
	case asBinary == nil:
		return binary, binary.about(errBothForms)
	default:
		return text, asText
	}
}

func (s *Store) checkClash(path string) error {
	for _, m := range s.mounts {
		if err := cmp.Or(m.checkClash(BinaryForm.file(path)), m.checkClash(TextForm.file(path))); err != nil {
			return err
		}
	}
	return nil
}

type missingError struct {
	file   string
	mounts int
	clash  error
}

func (e missingError) Error() string {
	message := "there is no file " + text.Safe(e.file) + ", as binary or as text"
	if e.mounts > 1 {
		message += ", nor one in a later mount"
	}
	if e.clash != nil {
		message += fmt.Sprintf("; letter case counts (%v)", e.clash)
	}
	return message
}

func (missingError) Unwrap() error { return fs.ErrNotExist }
