package prefab

import (
	"fmt"

	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

// New makes an instance, in outer, of the asset at path in the heap's store.
// Its root must be a T. The name must be free in outer; "" gives an automatic one.
//
// It is a load: all the objects get PostInit, their values, Serialize and
// PostLoad, in that order. It makes no object of the asset itself, and nothing
// keeps the instance alive until the caller does. The file is read once, and
// again only after the store has saved, mounted or reloaded.
func New[T any, P uobject.Ptr[T]](outer uobject.Outer, path, name string) (*T, *serialize.Report, error) {
	root, report, err := newLoading(outer, path, name, core.TypeOfValue((*T)(nil)).Elem).Finish()
	return mem.At[T](mem.AddrOf(root)), codec.Publish[serialize.Report](report), about("new", path, err)
}

// Begin is [New] over frames. It fails if the name is taken before the instance's root is made.
func Begin[T any, P uobject.Ptr[T]](outer uobject.Outer, path, name string) *serialize.Loading[T] {
	loading := newLoading(outer, path, name, core.TypeOfValue((*T)(nil)).Elem)
	return (*serialize.Loading[T])(codec.OverFrames(loading, func(report *codec.Report, err error) (*serialize.Report, error) {
		return codec.Publish[serialize.Report](report), about("new", path, err)
	}))
}

func newLoading(outer uobject.Outer, path, name string, want *core.Type) *codec.Loading {
	heap, inside := handle.Place(outer)
	err := heap.CanHold(inside)
	if err == nil && name != "" {
		err = heap.CanName(inside, name, nil)
	}
	if err != nil {
		return codec.Failed(err)
	}
	return codec.BeginNew(path, name, codec.Request{Heap: heap, Outer: inside, Want: want})
}

// Of returns the prefab's object that obj stands for, such as "/Props/Chest" or
// "/Props/Chest.Lock". It answers for the outermost instance that obj is still
// inside. It returns "" for an object that is in none, or that the instance added.
func Of(obj uobject.Any) string { return codec.Of(core.HeaderOf(obj)) }

// Overrides returns the overrides of that one object, as sorted property paths
// such as "Bag[rope]" and "Stats.Armor". They are against what [Of] names: in a
// running level, the level's own tweaks are none. It returns nil for an object
// that stands for nothing, or that can't be saved.
func Overrides(obj uobject.Any) []string {
	paths, _ := codec.Overrides(core.HeaderOf(obj))
	return paths
}

// Pin makes a property, or a part of one, an override though it equals the
// prefab's. For a struct or a map that is all that it has now; a pinned list
// no longer takes the prefab's edits. What an asset is saved with is pinned too.
func Pin(obj uobject.Any, property string) error {
	return about("pin", property, codec.Pin(core.HeaderOf(obj), property))
}

// Revert gives a property, or a part of one, the prefab's value again, and takes
// away its pin. With "" it does so for all of obj and of the prefab's objects
// inside it, and makes again those that were removed; they get PostLoad.
//
// For an undo, first give each object that it changes to Modify of the
// transaction, and afterwards each that it has made to Add.
func Revert(obj uobject.Any, property string) error {
	return about("revert", property, codec.Revert(core.HeaderOf(obj), property))
}

// Detach makes ordinary objects of an instance, given its root. In an asset
// they keep their ids, so saved games that have changed them still find them.
// SaveGame then writes only their savegame properties, and no prefab supplies the rest.
// For an undo, first give the root to Modify of the transaction.
func Detach(instance uobject.Any) error {
	return about("detach", "", codec.Detach(core.HeaderOf(instance)))
}

func about(verb, what string, err error) error {
	switch {
	case err == nil:
		return nil
	case what == "":
		return fmt.Errorf("prefab: %s: %w", verb, err)
	}
	return fmt.Errorf("prefab: %s %s: %w", verb, text.Safe(what), err)
}
