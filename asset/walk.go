package asset

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/content"
	"github.com/marrow/marrow/internal/zipfs"
)

// A found is an asset's file, or with err something that may hide assets.
type found struct {
	path string
	location
	err error
}

// walk returns what the mount holds. It leaves out hidden files and folders, such as .git.
func (m *mount) walk() (files []found) {
	fs.WalkDir(m.fsys, ".", func(file string, entry fs.DirEntry, err error) error {
		hidden := file != "." && strings.HasPrefix(path.Base(file), ".")
		switch at := (location{m, file}); {
		case hidden && entry != nil && entry.IsDir():
			return fs.SkipDir
		case hidden:
		case err != nil:
			files = append(files, found{path.Join("/", file) + "/", at, at.about(err)})
		case mayBeAsset(entry):
			assetPath, err := pathOf(file, entry)
			files = append(files, found{assetPath, at, at.about(err)})
		}
		return nil
	})
	return files
}

// mayBeAsset also admits a link with no extension, which may be to a folder of assets.
func mayBeAsset(entry fs.DirEntry) bool {
	if path.Ext(entry.Name()) == "" {
		return entry.Type()&fs.ModeSymlink != 0
	}
	return !entry.IsDir() && extensionOf(entry.Name()) != ""
}

// pathOf returns the path of the asset in a file, and the reason if it can't be one.
func pathOf(file string, entry fs.DirEntry) (string, error) {
	ext := extensionOf(file)
	assetPath := "/" + strings.TrimSuffix(file, ext)
	switch {
	case entry.Type()&fs.ModeSymlink != 0:
		return assetPath, errLink
	case strings.EqualFold(ext, shortExtension):
		return assetPath + ext, badPath("the file's name must end in %s", content.Extension)
	case ext != strings.ToLower(ext):
		return assetPath + ext, badPath("the file's name must end in %s, in lower case", strings.ToLower(ext))
	case !entry.Type().IsRegular():
		return assetPath, errNotPlain
	case strings.Contains(file, zipfs.NotUTF8):
		return assetPath, badPath("its name is not UTF-8; make the zip again with a tool that writes UTF-8 names")
	}
	return assetPath, checkPath(assetPath)
}

// walk returns what the mounts hold, sorted by path, and for each path only the last mount's.
func (s *Store) walk(mounts ...*mount) (files []found) {
	for _, m := range slices.Backward(mounts) {
		files = append(files, s.followMoves(m, m.walk())...)
	}
	slices.SortStableFunc(files, func(a, b found) int { return cmp.Compare(a.path, b.path) })
	for i := 1; i < len(files); i++ {
		if a, b := &files[i-1], files[i]; a.path == b.path && a.mount == b.mount && a.err == nil {
			a.err = a.about(errBothForms)
		}
	}
	return slices.CompactFunc(files, func(a, b found) bool { return a.path == b.path })
}

// followMoves gives today's paths to the files of a mod that was made before
// the game moved the assets which it overrides, and notes them for locate. The
// first mount overrides nothing, so its files at old paths are left as mistakes.
func (s *Store) followMoves(m *mount, files []found) []found {
	if m == s.mounts[0] || !s.redirects.MovesPaths() {
		return files
	}
	moved, has := map[string]string{}, make(map[string]bool, len(files))
	for _, f := range files {
		has[f.path] = true
	}
	for i, f := range files {
		if current := s.redirects.Path(f.path); f.err == nil && !has[current] {
			moved[current], has[current] = f.path, true
			files[i].path = current
		}
	}
	s.moved[m] = moved
	return files
}

func folderPrefix(folder string) string {
	folder = strings.Trim(folder, "/")
	if folder == "" {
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
