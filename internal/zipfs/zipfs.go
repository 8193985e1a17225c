// Package zipfs reads zips as real tools write them.
package zipfs

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"path"
	"strings"
)

// NotUTF8 stands in a name for bytes that are not UTF-8.
const NotUTF8 = "\uFFFD"

// Tidy returns fsys, or if that is a zip, a view of it in which no entry hides
// another. By itself, archive/zip takes `Items\` for a file, and refuses to
// list a folder that has a name twice or one that is not UTF-8.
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

// Explain adds the likely cause to an error from a zip that is wrapped, as by
// [fs.Sub], so that [Tidy] can't reach it. Package zip has no values for these errors.
func Explain(err error) error {
	const cure = "mount the zip itself, not a folder in it"
	switch message := err.Error(); {
	case strings.Contains(message, "duplicate entries in zip"):
		return fmt.Errorf("%w, as there are when its names have backslashes; %s", err, cure)
	case strings.Contains(message, "invalid file name"):
		return fmt.Errorf("%w, which is not UTF-8; %s", err, cure)
	}
	return err
}
