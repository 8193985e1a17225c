package prop

import (
	"fmt"
	"strings"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

// StoreSoft stores a path in the Soft at a, unless it is a file's name or has no
// path's form. Nothing need be at the path yet.
func StoreSoft(heap *core.Heap, a mem.Addr, path string) error {
	if path != "" && !isPath(path) && (heap == nil || heap.Find(nil, path) == nil) {
		return fmt.Errorf(`%.200q is no object's path; write one like "/Items/Sword" or "/Items/Sword.Blade", without .marrow`, path)
	}
	mem.At[core.Soft](a).Path = path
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
		if core.CheckName(name) != nil {
			return false
		}
	}
	return !strings.HasSuffix(path, ".marrow")
}
