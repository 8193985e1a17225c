package text

import (
	"fmt"
	"io/fs"
	"os"
	"reflect"
)

// Folder returns the name that os.DirFS was given, which its errors leave out,
// or "" for any other file system.
func Folder(fsys fs.FS) string {
	if v := reflect.ValueOf(fsys); v.Kind() == reflect.String && v.Type() == reflect.TypeOf(os.DirFS(".")) {
		return v.String()
	}
	return ""
}

// NoFolder is the error for a missing folder, whose name may be unknown. It matches [fs.ErrNotExist].
type NoFolder string

func (name NoFolder) Error() string {
	if name == "" {
		return "the folder given does not exist"
	}
	return fmt.Sprintf("the folder given, %s, does not exist", Safe(string(name)))
}

// Unwrap returns [fs.ErrNotExist].
func (NoFolder) Unwrap() error { return fs.ErrNotExist }
