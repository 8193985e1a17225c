//go:build unix

package asset

import (
	"io/fs"
	"os"
	"syscall"
)

// openPlain is os.Open for a file that is no link. It spares the five system
// calls with which os.Open offers every file to the network poller.
func openPlain(name string) (fs.File, error) {
	for {
		fd, err := syscall.Open(name, syscall.O_RDONLY|syscall.O_CLOEXEC|syscall.O_NOFOLLOW, 0)
		if err == nil {
			return os.NewFile(uintptr(fd), name), nil
		} else if err != syscall.EINTR {
			return nil, err
		}
	}
}

// typeOnDisk is os.Lstat without its allocations, which a load would make for each folder on the way to each asset.
func typeOnDisk(name string) (fs.FileMode, error) {
	var stat syscall.Stat_t
	err := syscall.Lstat(name, &stat)
	for err == syscall.EINTR {
		err = syscall.Lstat(name, &stat)
	}
	switch stat.Mode & syscall.S_IFMT {
	case syscall.S_IFREG:
		return 0, err
	case syscall.S_IFDIR:
		return fs.ModeDir, err
	case syscall.S_IFLNK:
		return fs.ModeSymlink, err
	}
	return fs.ModeIrregular, err
}
