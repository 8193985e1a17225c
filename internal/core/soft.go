package core

import (
	"fmt"
	"strings"
)

// Soft is the data of a uobject.Soft.
type Soft struct{ Path string }

// StoreSoft stores a path in the Soft at a, unless it is a file's name or has no
// path's form. Nothing need be at the path yet.
func (heap *Heap) StoreSoft(a Addr, path string) error {
	if path != "" && !isPath(path) && (heap == nil || heap.Find(nil, path) == nil) {
		return fmt.Errorf(`%.200q is no object's path; write one like "/Items/Sword" or "/Items/Sword.Blade", without .marrow`, path)
	}
	At[Soft](a).Path = path
	return nil
}

func isPath(path string) bool {
	if rest, isAsset := strings.CutPrefix(path, "/"); isAsset {
		asset, _, _ := strings.Cut(rest, ".")
		if strings.ContainsAny(asset, `\:*?"<>|`) {
			return false
		}
		path = strings.ReplaceAll(asset, "/", ".") + rest[len(asset):]
	}
	for name := range strings.SplitSeq(path, ".") {
		if CheckName(name) != nil {
			return false
		}
	}
	return !strings.HasSuffix(path, ".marrow")
}
