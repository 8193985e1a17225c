package uobject

import (
	"iter"
	"reflect"
	"strconv"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/uclass"
)

// Scan yields the heap's valid objects, each with its position, from a position
// on: 0 at first. A tool can stop, and go on in a later frame from the position
// that it stopped at. It may or may not meet the objects made meanwhile.
func Scan(heap *Heap, from int) iter.Seq2[int, *Object] {
	return func(yield func(int, *Object) bool) {
		for index := max(from, 1); heap != nil && uint64(index) < uint64(heap.h.Used); index++ {
			if slot := heap.h.Slot(uint32(index)); slot.Object.IsValid() && !yield(index, core.At[Object](slot.Object.Addr())) {
				return
			}
		}
	}
}

// InnerPage returns at most limit of the objects that [Inner] yields, after
// skipping some. It does not visit the rest, as Inner does before it begins.
func InnerPage(obj Any, skip, limit int) []*Object {
	h := core.HeaderOf(obj)
	if !h.IsValid() {
		return nil
	}
	var page []*Object
	first := h.Heap.Slot(h.Index).FirstInner()
	for index := first; index != 0 && len(page) < limit; {
		slot := h.Heap.Slot(index)
		if valid := slot.Object.IsValid(); valid && skip > 0 {
			skip--
		} else if valid {
			page = append(page, core.At[Object](slot.Object.Addr()))
		}
		if index = slot.NextSibling(); index == first {
			break
		}
	}
	return page
}

// AppendName appends what [Object.Name] returns, without storing an automatic
// name: a search through a million objects leaves nothing behind.
func (o *Object) AppendName(buffer []byte) []byte {
	switch h := o.header(); {
	case h == nil || h.Serial == 0 || h.Extra != nil && h.Extra.Name != "":
		return append(buffer, o.Name()...)
	}
	return strconv.AppendUint(append(append(buffer, o.h.Class.ShortName()...), '#'), o.h.Serial, 10)
}

// View is what a property path leads to, not copied.
type View struct {
	Value  reflect.Value // only to be read; [Set] changes it
	Type   *uclass.Type  // as declared
	Holder Any           // the last object on the path, whose property it is in
}

// Peek is [Get] without the copy, for tools that show a part of a large value.
func Peek(obj Any, path string) (view View, err error) {
	err = visit("peek at", obj, path, false, func(p core.Place) error {
		view = View{p.Type.Value(p.Addr), core.At[uclass.Type](core.AddrOf(p.Type)), public(p.Holder)}
		return nil
	})
	return view, err
}
