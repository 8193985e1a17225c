//go:build !unix

package asset

import (
	"io/fs"
	"os"
)

func openPlain(name string) (fs.File, error) { return os.Open(name) }

func typeOnDisk(name string) (fs.FileMode, error) { return typeIn(os.Lstat(name)) }
