package atomicfile

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// maxLinks is as many symbolic links as Linux follows.
const maxLinks = 40

// Write replaces the file at path with what write produces, or creates it. The
// writer is buffered, and a failure of it counts even if write ignores it.
//
// An existing file keeps its permissions; a new one gets 0666 less the umask.
// A symbolic link stays, and its target is replaced. The folder must exist.
//
// After an error, which is an [*fs.PathError] for path, or a panic in write,
// the old file is as it was and no other is left.
func Write(path string, write func(io.Writer) error) error {
	return WriteIf(path, write, func() error { return nil })
}

// WriteIf is [Write], but gives up with the error of check. It calls that at
// the last moment, when the new content is on disk and only the rename is left.
func WriteIf(path string, write func(io.Writer) error, check func() error) error {
	rename := func(from, to string) error {
		if err := check(); err != nil {
			return err
		}
		// On Windows this tries again for a while, since a virus scanner may have either file open.
		return robustio.Rename(from, to)
	}
	return disk{openTemporary, rename}.write(path, write)
}

// Create is [Write] for a file that must not exist. Of several processes that
// create one file at once, all but one get an error that matches [fs.ErrExist].
func Create(path string, write func(io.Writer) error) error {
	return disk{openTemporary, renameToNew}.write(path, write)
}

// renameToNew makes a hard link, which unlike a rename replaces nothing.
func renameToNew(from, to string) error {
	if os.Link(from, to) != nil {
		return claimAndRename(from, to)
	}
	os.Remove(from) // if that fails it goes when it is stale
	return nil
}

// claimAndRename is for file systems without hard links, such as FAT. The file is empty for a moment.
func claimAndRename(from, to string) error {
	claim, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return errors.Unwrap(err)
	}
	claim.Close()
	err = robustio.Rename(from, to)
	if err != nil {
		os.Remove(to)
	}
	return err
}

// Bytes returns a function that writes data.
func Bytes(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// A disk holds the calls that tests make fail.
type disk struct {
	create func(name string, perm fs.FileMode) (file, error)
	rename func(from, to string) error
}

type file interface {
	io.WriteCloser
	Stat() (fs.FileInfo, error)
	Chmod(fs.FileMode) error
	Sync() error
}

func openTemporary(name string, perm fs.FileMode) (file, error) {
	return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
}

func (d disk) write(path string, write func(io.Writer) error) error {
	target, old, err := resolve(path)
	if err != nil {
		return failure(path, path, err)
	}
	folder, _ := filepath.Split(target)
	temporary := folder + temporaryName()
	perm := fs.FileMode(0o666)
	if old != nil {
		perm = old.Mode().Perm()
	}
	f, err := d.create(temporary, perm)
	if err != nil {
		return failure(path, temporary, err)
	}
	renamed := false
	defer func() {
		if !renamed {
			f.Close() // Windows can't remove an open file
			os.Remove(temporary)
		}
	}()
	if err := fill(f, old, write); err != nil {
		return failure(path, temporary, err)
	}
	if err := d.rename(temporary, target); err != nil {
		return failure(path, temporary, err)
	}
	renamed = true
	syncFolder(cmp.Or(folder, "."))
	removeStale(cmp.Or(folder, "."))
	return nil
}

// resolve follows path's links, dangling ones too, to the file that is meant.
// The FileInfo is nil if that doesn't exist yet.
func resolve(path string) (string, fs.FileInfo, error) {
	if path == "" {
		return "", nil, errors.New("the path is empty")
	}
	for range maxLinks + 1 {
		info, err := os.Lstat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return path, nil, nil
		case err != nil:
			return "", nil, err
		case info.Mode().IsRegular():
			return path, info, nil
		case info.IsDir():
			return "", nil, errors.New("is a directory")
		case info.Mode()&fs.ModeSymlink == 0:
			return "", nil, errors.New("not a regular file")
		}
		link, err := os.Readlink(path)
		if err != nil {
			return "", nil, err
		}
		if !filepath.IsAbs(link) {
			// Not filepath.Join, which is wrong about ".." in a linked folder.
			folder, _ := filepath.Split(path)
			link = folder + link
		}
		path = link
	}
	return "", nil, errors.New("too many levels of symbolic links")
}

// fill gives f its permissions and content, and closes it once they are on disk.
func fill(f file, old fs.FileInfo, write func(io.Writer) error) error {
	if old != nil {
		// Undo the umask, but only if it changed something: some file systems refuse any chmod.
		info, err := f.Stat()
		if err == nil && info.Mode().Perm() != old.Mode().Perm() {
			err = f.Chmod(old.Mode().Perm())
		}
		if err != nil {
			return err
		}
	}
	buffered := bufio.NewWriterSize(f, 32<<10)
	if err := write(buffered); err != nil {
		return err
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	if err := f.Sync(); err != nil {
		return err
	}
	return f.Close()
}

// syncFolder makes a rename outlast a power cut, where the system can. It
// reports nothing: the new file is in place, and an error would deny that.
func syncFolder(name string) {
	if folder, err := os.Open(name); err == nil {
		folder.Sync()
		folder.Close()
	}
}

// failure names the caller's path in place of the one that was being worked on.
func failure(path, working string, err error) error {
	switch cause := err.(type) {
	case *fs.PathError:
		if cause.Path == working {
			err = cause.Err
		}
	case *os.LinkError:
		if cause.Old == working {
			err = cause.Err
		}
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}
