// Package zipfs reads zips as real tools write them.
package zipfs

import (
	"archive/zip"
	"io/fs"
	"path"
	"strings"
)

// NotUTF8 stands in a name for bytes that are not UTF-8.
const NotUTF8 = "\uFFFD"

// Tidy returns fsys, or if that is a zip or an [fs.Sub] of one, a view in which no
// entry hides another. By itself, archive/zip takes `Items\` for a file, and refuses
// to list a folder that has a name twice or one that is not UTF-8.
func Tidy(fsys fs.FS) fs.FS {
	switch archive := fsys.(type) {
	case *zip.Reader:
		if archive != nil {
			return tidy(archive)
		}
	case *zip.ReadCloser:
		if archive != nil {
			return tidy(&archive.Reader)
		}
	}
	switch parent, folder := unwrapSub(fsys); parent.(type) {
	case *zip.Reader, *zip.ReadCloser:
		if sub, err := fs.Sub(Tidy(parent), folder); err == nil {
			return sub
		}
	}
	return fsys
}

func tidy(archive *zip.Reader) *zip.Reader {
	files, folders := map[string]*zip.File{}, map[string]bool{".": true}
	for _, entry := range archive.File {
		written := strings.ReplaceAll(strings.ToValidUTF8(entry.Name, NotUTF8), `\`, "/")
		name := path.Clean("/" + written)[1:]
		if name == "" || strings.HasSuffix(written, "/") || entry.Mode().IsDir() {
			continue // a folder is known by what is in it
		}
		renamed := *entry
		renamed.Name = name
		files[name] = &renamed // the last wins, as when a zip is unpacked
		for folder := path.Dir(name); !folders[folder]; folder = path.Dir(folder) {
			folders[folder] = true
		}
	}
	view := &zip.Reader{}
	for name, file := range files {
		if !folders[name] {
			view.File = append(view.File, file)
		}
	}
	return view
}
