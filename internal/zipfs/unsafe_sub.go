package zipfs

import (
	"io/fs"
	"reflect"
)

var subType = func() reflect.Type {
	sub, _ := fs.Sub(struct{ fs.FS }{}, "folder")
	return reflect.TypeOf(sub)
}()

// unwrapSub returns the arguments that [fs.Sub] made fsys from, or nil. Package
// fs keeps them in private fields, so this checks that those are as it expects.
func unwrapSub(fsys fs.FS) (parent fs.FS, folder string) {
	if reflect.TypeOf(fsys) != subType || subType.Kind() != reflect.Pointer || subType.Elem().Kind() != reflect.Struct {
		return nil, ""
	}
	sub := reflect.ValueOf(fsys).Elem()
	inner, dir := sub.FieldByName("fsys"), sub.FieldByName("dir")
	if !inner.IsValid() || inner.Type() != reflect.TypeFor[fs.FS]() || dir.Kind() != reflect.String {
		return nil, ""
	}
	return *(*fs.FS)(inner.Addr().UnsafePointer()), dir.String()
}
