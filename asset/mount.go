package asset

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/marrow/marrow/internal/redirect"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
)

// A mount is one tree of files in a store.
type mount struct {
	fsys fs.FS
	name string // for messages; may be empty
	dir  string // absolute, if the mount can be written

	rules       []redirect.Rule
	warnOfZero  *bool // nil if the mount's configuration does not say
	directories map[string]*directory
}

var (
	errLink     = errors.New("it is a symbolic link, which could lead out of the store; mount its target instead")
	errNotPlain = errors.New("it is not a plain file")
)

// shown returns the name of one of the mount's files, for people.
func (m *mount) shown(file string) string {
	if m.dir != "" {
		return filepath.Join(m.name, filepath.FromSlash(file))
	}
	return path.Join(m.name, file)
}

// about puts a file's full name on an error, in place of the mount's own for it.
func (m *mount) about(file string, err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := err.(*fs.PathError); ok {
		err = cause.Err
	}
	return fmt.Errorf("%s: %w", text.Safe(m.shown(file)), err)
}

// open opens a file whose name has been checked.
func (m *mount) open(file string) (fs.File, error) {
	if m.dir == "" {
		return m.fsys.Open(file)
	}
	return openPlain(m.onDisk(file))
}

func (m *mount) onDisk(file string) string {
	const separator = string(filepath.Separator)
	return strings.TrimSuffix(m.dir, separator) + separator + filepath.FromSlash(file)
}

// read returns a whole file, unless it is over the limit.
func (l location) read(limits wire.Limits) ([]byte, error) {
	f, err := l.mount.open(l.file)
	if err != nil {
		return nil, l.about(err)
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, l.about(err)
	}
	readAll := wire.ReadAll
	if l.form() == TextForm {
		readAll = readText
	}
	data, err := readAll(f, info.Size(), limits)
	return data, l.about(err)
}

// header reads the start of a binary file through a buffer, so that most take one read.
func (l location) header(buffer *bufio.Reader) (wire.Header, error) {
	f, err := l.mount.open(l.file)
	if err != nil {
		return wire.Header{}, l.about(err)
	}
	defer f.Close()
	buffer.Reset(f)
	h, err := wire.ReadHeader(buffer)
	return h, l.about(err)
}
