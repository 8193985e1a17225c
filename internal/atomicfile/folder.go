package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/rogpeppe/go-internal/robustio"
)

// The two folders inside a work folder.
const (
	freshFolder = "new"
	oldFolder   = "old"
)

// A Put adds a file, whose name has slashes, to what is being written.
type Put func(file string, data []byte) error

// WriteFolder replaces the folder at path with the files that fill puts, or
// creates it. It fills a new folder beside the old one, and then swaps the two.
func WriteFolder(path string, fill func(Put) error) error {
	parent := filepath.Dir(path)
	work, err := os.MkdirTemp(parent, workFolderPrefix)
	if err != nil {
		return err
	}
	fresh, old := filepath.Join(work, freshFolder), filepath.Join(work, oldFolder)
	err = fill(putInto(work))
	if err == nil {
		err = moveAside(path, old)
	}
	if err != nil {
		return errors.Join(err, robustio.RemoveAll(work))
	}
	err = robustio.Rename(fresh, path)
	if err != nil && moveAside(old, path) != nil {
		return fmt.Errorf("%w; the earlier output is in %q", err, old)
	}
	removeStale(parent)
	return errors.Join(err, robustio.RemoveAll(work))
}

func putInto(work string) Put {
	made := ""
	return func(file string, data []byte) error {
		file = filepath.Join(work, freshFolder, filepath.FromSlash(file))
		if folder := filepath.Dir(file); folder != made {
			if err := os.MkdirAll(folder, 0o777); err != nil {
				return err
			}
			made = folder
		}
		os.Chtimes(work, time.Time{}, time.Now()) // so that long work does not look stale
		return os.WriteFile(file, data, 0o666)
	}
}

// moveAside renames a folder, if there is one.
func moveAside(from, to string) error {
	if _, err := os.Lstat(from); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return robustio.Rename(from, to)
}
