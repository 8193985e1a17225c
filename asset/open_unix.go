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
