package asset

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/marrow/marrow/internal/atomicfile"
	"github.com/marrow/marrow/internal/text"
)

// writeOutput makes the zip or folder out from what fill puts, or else leaves it as it was.
func (s *Store) writeOutput(out string, fill func(atomicfile.Put) error) (err error) {
	if out == "" {
		return errors.New("the output's name is empty")
	}
	out, err = filepath.Abs(out)
	if err != nil {
		return err
	}
	check, write := s.checkOutputFolder, atomicfile.WriteFolder
	if strings.EqualFold(filepath.Ext(out), ".zip") {
		check, write = checkOutputZip, writeZip
	} else if target, err := filepath.EvalSymlinks(out); err == nil {
		out = target
	}
	if err := check(out); err != nil {
		return fmt.Errorf("%s: %w", text.Safe(out), err)
	}
	return withFolders(out, func() error { return write(out, fill) })
}

// zipTime is the earliest that a zip can hold.
var zipTime = time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)

func writeZip(out string, fill func(atomicfile.Put) error) error {
	var cause error // as it is, without the zip's name before it
	err := atomicfile.Write(out, func(w io.Writer) error {
		archive := zip.NewWriter(w)
		cause = fill(func(file string, data []byte) error {
			// The assets are compressed already.
			entry, err := archive.CreateHeader(&zip.FileHeader{Name: file, Method: zip.Store, Modified: zipTime})
			if err == nil {
				_, err = entry.Write(data)
			}
			return err
		})
		if cause != nil {
			return cause
		}
		return archive.Close()
	})
	if cause != nil {
		return cause
	}
	return err
}

// checkOutputFolder returns the reason that replacing out would destroy or confuse something.
func (s *Store) checkOutputFolder(out string) error {
	for _, m := range s.mounts {
		if source, err := fs.Stat(m.fsys, "."); err == nil && isWithin(out, source) {
			return errors.New("it is inside the store; cook to a folder outside it")
		}
	}
	if info, err := os.Stat(out); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil && !info.IsDir() {
		return errors.New("it is a file; name a folder, or a file that ends in .zip")
	}
	return checkCooked(os.DirFS(out))
}

func checkOutputZip(out string) error {
	if info, err := os.Stat(out); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil // there is nothing to lose, or writing will say what is wrong
	}
	archive, err := zip.OpenReader(out)
	if err != nil {
		return fmt.Errorf("it is no earlier cook's zip (%w); move it, or cook to another name", err)
	}
	defer archive.Close()
	return checkCooked(archive)
}

// checkCooked refuses earlier output that holds a file which its manifest does not list.
func checkCooked(output fs.FS) error {
	earlier := &mount{fsys: output, directories: map[string]*directory{}}
	cooked := map[string]bool{}
	if manifest, err := earlier.readManifest(manifestFile); err == nil {
		cooked[manifestFile] = true
		for _, file := range manifest.Modules {
			cooked[file] = true
		}
	}
	return fs.WalkDir(earlier.fsys, ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !cooked[file] && entry.Name() != ".DS_Store" {
			return fmt.Errorf("it holds %s, which no cook wrote; move that, or cook to another place", text.Safe(file))
		}
		return err
	})
}

func isWithin(name string, folder fs.FileInfo) bool {
	for below := ""; name != below; below, name = name, filepath.Dir(name) {
		if info, err := os.Stat(name); err == nil && os.SameFile(info, folder) {
			return true
		}
	}
	return false
}

// withFolders makes the folders above file for write, and removes them again if that fails.
func withFolders(file string, write func() error) error {
	var missing []string
	for below, folder := file, filepath.Dir(file); folder != below; below, folder = folder, filepath.Dir(folder) {
		if _, err := os.Lstat(folder); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = append(missing, folder)
	}
	err := os.MkdirAll(filepath.Dir(file), 0o777)
	if err == nil {
		err = write()
	}
	if err != nil {
		for _, folder := range missing {
			os.Remove(folder)
		}
	}
	return err
}
