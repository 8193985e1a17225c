package watch

import (
	"io/fs"
	"os"
	"path"
)

// Walk is [fs.WalkDir] from the top of fsys, but it enters linked folders, as a
// [Watcher] does. It passes over a link to a folder that the link is inside.
func Walk(fsys fs.FS, visit fs.WalkDirFunc) error { return walkFrom(fsys, ".", visit) }

func walkFrom(fsys fs.FS, top string, visit fs.WalkDirFunc) error {
	return fs.WalkDir(fsys, top, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type()&fs.ModeSymlink == 0 {
			return visit(name, entry, err)
		}
		target, err := fs.Stat(fsys, name)
		switch {
		case err != nil || !target.IsDir():
			return visit(name, entry, nil)
		case isAbove(fsys, target, name):
			return nil
		}
		return walkFrom(fsys, name, visit) // which follows a link at its top
	})
}

func isAbove(fsys fs.FS, folder fs.FileInfo, name string) bool {
	for name != "." {
		name = path.Dir(name)
		if info, err := fs.Stat(fsys, name); err == nil && os.SameFile(info, folder) {
			return true
		}
	}
	return false
}
