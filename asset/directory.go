package asset

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
)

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

// steps calls visit for each folder on the way to file, with the name in it that comes next, and the two joined.
func steps(file string, visit func(folder, name, joined string) error) error {
	folder, start := ".", 0
	for name := range strings.SplitSeq(file, "/") {
		joined := file[:start+len(name)]
		if err := visit(folder, name, joined); err != nil {
			return err
		}
		folder, start = joined, len(joined)+1
	}
	return nil
}

// find returns nil if the mount has a plain file of exactly that name, with no link on the way.
func (m *mount) find(file string) error {
	return steps(file, func(folder, name, at string) error {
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
		}
		if !d.has(name) {
			return fs.ErrNotExist
		}
		return nil
	})
}

// checkClash returns an error if the mount spells file, or one of its folders, in another way.
func (m *mount) checkClash(file string) error {
	err := steps(file, func(folder, name, joined string) error {
		d, err := m.directory(folder, false)
		if err != nil {
			return fs.SkipAll // opening the file will say what is wrong
		}
		if d.has(name) {
			return nil
		}
		if others := d.names[fold(name)]; len(others) > 0 {
			return clash(m.shown(joined), m.shown(path.Join(folder, others[0])))
		}
		return fs.SkipAll
	})
	if err == fs.SkipAll {
		return nil
	}
	return err
}

// wrote notes a file that the store itself has added or replaced, which spares listing its folders again.
func (m *mount) wrote(file string) {
	steps(file, func(folder, name, _ string) error {
		d := m.directories[folder]
		if d == nil {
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
