package browse

import (
	"iter"
	"reflect"
	"strconv"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

// Scan yields the heap's valid objects, each with its position, from a position
// on: 0 at first. A tool can stop, and go on in a later frame from the position
// that it stopped at. It may or may not meet the objects made meanwhile.
func Scan(heap *uobject.Heap, from int) iter.Seq2[int, *uobject.Object] {
	return func(yield func(int, *uobject.Object) bool) {
		for index := max(from, 1); heap != nil && uint64(index) < uint64(handle.Heap(heap).Slots()); index++ {
			if h := handle.Heap(heap).Slot(uint32(index)).Visible(); h != nil && !yield(index, mem.At[uobject.Object](h.Addr())) {
				return
			}
		}
	}
}

// InnerPage returns at most limit of the objects that [uobject.Inner] yields, after
// skipping some. It does not visit the rest, as Inner does before it begins.
func InnerPage(obj uobject.Any, skip, limit int) []*uobject.Object {
	var page []*uobject.Object
	for h := range core.HeaderOf(obj).Inner {
		if len(page) >= limit {
			break
		}
		if skip > 0 {
			skip--
		} else {
			page = append(page, mem.At[uobject.Object](h.Addr()))
		}
	}
	return page
}

// AppendName appends what [uobject.Object.Name] returns, without storing an automatic
// name: a search through a million objects leaves nothing behind.
func AppendName(buffer []byte, obj uobject.Any) []byte {
	switch h := core.HeaderOf(obj); {
	case h == nil:
		return buffer
	case h.IsDefault() || h.Extra != nil && h.Extra.Name != "":
		return append(buffer, obj.UObject().Name()...)
	default:
		return strconv.AppendUint(append(append(buffer, h.Class.ShortName()...), '#'), h.Serial, 10)
	}
}

// View is what a property path leads to, not copied.
type View struct {
	Value  reflect.Value // only to be read; [uobject.Set] changes it
	Type   *uclass.Type  // as declared
	Holder uobject.Any   // the last object on the path, whose property it is in
}

// Peek is [uobject.Get] without the copy, for tools that show a part of a large value.
func Peek(obj uobject.Any, path string) (view View, err error) {
	err = prop.VisitProperty("peek at", obj, path, false, func(p prop.Place) error {
		view = View{p.Type.Value(p.Addr), handle.PublicType(p.Type), handle.PublicObject(p.Holder)}
		return nil
	})
	return view, err
}
