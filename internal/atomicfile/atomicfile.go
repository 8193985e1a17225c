package atomicfile

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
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
	return disk{openTemporary, os.Rename}.write(path, write)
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
	// The name owes nothing to the target's, which may be as long as is legal.
	folder, _ := filepath.Split(target)
	temporary := folder + "." + rand.Text()[:16] + ".tmp"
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
		// Undo the umask, but only if it bit: some file systems refuse any chmod.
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
