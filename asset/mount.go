package asset

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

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

// A directory remembers how a folder's entries are spelt, which Windows and
// macOS don't check, so that a look-up need not list the folder again.
type directory struct {
	names    map[string][]string // by folded name
	modified time.Time
}

func (d *directory) has(name string) bool {
	return d != nil && slices.Contains(d.names[fold(name)], name)
}

func (d *directory) add(name string) {
	if folded := fold(name); !slices.Contains(d.names[folded], name) {
		d.names[folded] = append(d.names[folded], name)
	}
}

var errLink = errors.New("it is a symbolic link, which could lead out of the store; mount its target instead")

// shown returns the name of one of the mount's files, for people.
func (m *mount) shown(file string) string {
	if m.dir != "" {
		return filepath.Join(m.name, filepath.FromSlash(file))
	}
	return path.Join(m.name, file)
}

// about puts a file's full name on an error, in place of the mount's own for it.
func (m *mount) about(file string, err error) error {
	if cause, ok := err.(*fs.PathError); ok {
		err = cause.Err
	}
	return fmt.Errorf("%s: %w", text.Safe(m.shown(file)), err)
}

// directory lists a folder anew if it has been modified, or is known to be stale.
func (m *mount) directory(folder string, stale bool) (*directory, error) {
	info, err := fs.Stat(m.fsys, folder)
	if err != nil {
		return nil, err
	}
	if d := m.directories[folder]; d != nil && !stale && d.modified.Equal(info.ModTime()) {
		return d, nil
	}
	entries, err := fs.ReadDir(m.fsys, folder)
	if err != nil {
		return nil, err
	}
	d := &directory{make(map[string][]string, len(entries)), info.ModTime()}
	for _, entry := range entries {
		d.add(entry.Name())
	}
	m.directories[folder] = d
	return d, nil
}

// steps calls visit for each folder on the way to file, with the name in it that comes next.
func steps(file string, visit func(folder, name string) error) error {
	folder := "."
	for name := range strings.SplitSeq(file, "/") {
		if err := visit(folder, name); err != nil {
			return err
		}
		folder = path.Join(folder, name)
	}
	return nil
}

// find returns nil if the mount has a plain file of exactly that name, with no link on the way.
func (m *mount) find(file string) error {
	return steps(file, func(folder, name string) error {
		at := path.Join(folder, name)
		info, err := fs.Lstat(m.fsys, at)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return fs.ErrNotExist
		case err != nil:
			return m.about(at, err)
		case info.Mode()&fs.ModeSymlink != 0:
			return m.about(at, errLink)
		case at != file && !info.IsDir():
			return fs.ErrNotExist
		case at == file && !info.Mode().IsRegular():
			return m.about(at, errNotPlain)
		case m.directories[folder].has(name):
			return nil
		}
		d, err := m.directory(folder, true)
		if err != nil {
			return m.about(folder, err)
		} else if !d.has(name) {
			return fs.ErrNotExist
		}
		return nil
	})
}

var errNotPlain = errors.New("it is not a plain file")

// checkClash returns an error if the mount spells file, or one of its folders, in another way.
func (m *mount) checkClash(file string) error {
	err := steps(file, func(folder, name string) error {
		d, err := m.directory(folder, false)
		if err != nil {
			return fs.SkipAll // opening the file will say what is wrong
		}
		if d.has(name) {
			return nil
		}
		if others := d.names[fold(name)]; len(others) > 0 {
			return clash(m.shown(path.Join(folder, name)), m.shown(path.Join(folder, others[0])))
		}
		return fs.SkipAll
	})
	if err == fs.SkipAll {
		return nil
	}
	return err
}

// wrote notes a file that the store itself has added, which spares listing its folders again.
func (m *mount) wrote(file string) {
	steps(file, func(folder, name string) error {
		d := m.directories[folder]
		if d == nil || d.has(name) {
			return nil
		}
		info, err := fs.Stat(m.fsys, folder)
		if err == nil {
			d.add(name)
			d.modified = info.ModTime()
		}
		return err
	})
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
func (m *mount) read(file string, limits wire.Limits) ([]byte, error) {
	f, err := m.open(file)
	if err != nil {
		return nil, m.about(file, err)
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, m.about(file, err)
	}
	data, err := wire.ReadAll(f, info.Size(), limits)
	if err != nil {
		return nil, m.about(file, err)
	}
	return data, nil
}

// header reads the start of a file through a buffer, so that most take one read.
func (m *mount) header(file string, buffer *bufio.Reader) (wire.Header, error) {
	f, err := m.open(file)
	if err != nil {
		return wire.Header{}, m.about(file, err)
	}
	defer f.Close()
	buffer.Reset(f)
	h, err := wire.ReadHeader(buffer)
	if err != nil {
		return wire.Header{}, m.about(file, err)
	}
	return h, nil
}

// A found is an asset's file, or with err something that may hide assets.
type found struct {
	path  string
	mount *mount
	err   error
}

// walk visits what the mount holds. It leaves out hidden files and folders, such as .git.
func (m *mount) walk(visit func(found)) {
	fs.WalkDir(m.fsys, ".", func(file string, entry fs.DirEntry, err error) error {
		if file != "." && strings.HasPrefix(path.Base(file), ".") {
			if entry != nil && entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		ext := path.Ext(file)
		f := found{path: "/" + strings.TrimSuffix(file, ext), mount: m}
		switch {
		case err != nil:
			f.path = path.Join("/", file) + "/"
		case entry.IsDir(), ext != "" && !strings.EqualFold(ext, extension):
			return nil
		case entry.Type()&fs.ModeSymlink != 0:
			err = errLink
		case ext == "":
			return nil
		case ext != extension:
			f.path, err = f.path+ext, badPath("the file's name must end in %s, in lower case", extension)
		case !entry.Type().IsRegular():
			err = errNotPlain
		default:
			err = checkPath(f.path)
		}
		if err != nil {
			f.err = m.about(file, err)
		}
		visit(f)
		return nil
	})
}
