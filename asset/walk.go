package asset

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"
)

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

// walk returns what the mounts hold, sorted by path, and for each path only the last mount's.
func walk(mounts []*mount) (files []found) {
	for _, m := range slices.Backward(mounts) {
		m.walk(func(f found) { files = append(files, f) })
	}
	slices.SortStableFunc(files, func(a, b found) int { return cmp.Compare(a.path, b.path) })
	return slices.CompactFunc(files, func(a, b found) bool { return a.path == b.path })
}

func folderPrefix(folder string) string {
	if folder = strings.Trim(folder, "/"); folder == "" {
		return "/"
	}
	return "/" + folder + "/"
}

// inFolder returns the part of a list, sorted by path, that is in a folder or below it.
func inFolder[E any](sorted []E, folder string, pathOf func(E) string) []E {
	prefix := folderPrefix(folder)
	from, _ := slices.BinarySearchFunc(sorted, prefix, func(e E, prefix string) int { return cmp.Compare(pathOf(e), prefix) })
	to := from
	for to < len(sorted) && strings.HasPrefix(pathOf(sorted[to]), prefix) {
		to++
	}
	return sorted[from:to]
}

func foundPath(f found) string { return f.path }
