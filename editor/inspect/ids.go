package inspect

import (
	"errors"
	"math/rand/v2"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/uobject/browse"
)

var errGone = errors.New("the object is gone: it was deleted, destroyed or collected")

// objectID is how the page names an object. 0 is none.
type objectID int64

// idTable numbers the objects that the page has been shown, and holds them weakly.
type idTable struct {
	first, last objectID
	ids         map[uobject.Weak[uobject.Object]]objectID
	objects     map[objectID]uobject.Weak[uobject.Object]
	pruneAt     int
}

// Numbers begin at random, so that a page left open from the game's last run
// edits nothing by mistake. They stay exact in JavaScript.
func newIDTable() idTable {
	first := objectID(rand.Int64N(1 << 52))
	return idTable{first: first, last: first,
		ids: map[uobject.Weak[uobject.Object]]objectID{}, objects: map[objectID]uobject.Weak[uobject.Object]{}}
}

func (t *idTable) of(obj *uobject.Object) objectID {
	weak := uobject.MakeWeak(obj)
	if id, known := t.ids[weak]; known {
		return id
	}
	if len(t.ids) >= t.pruneAt {
		t.prune()
	}
	t.last++
	t.ids[weak], t.objects[t.last] = t.last, weak
	return t.last
}

func (t *idTable) prune() {
	for weak, id := range t.ids {
		if !t.exists(id) {
			delete(t.ids, weak)
			delete(t.objects, id)
		}
	}
	t.pruneAt = 2*len(t.ids) + 4096
}

// exists is true of a deleted object too, which an undo may bring back.
func (t *idTable) exists(id objectID) bool {
	weak := t.objects[id]
	return mem.At[core.Weak](mem.AddrOf(&weak)).Peek() != nil
}

func (t *idTable) find(id objectID) (*uobject.Object, error) {
	if obj := t.objects[id].Get(); uobject.IsValid(obj) {
		return obj, nil
	}
	return nil, errGone
}

// link is an object as the page shows it. It has no ID unless it is valid and
// in the inspector's heap.
type link struct {
	ID    objectID `json:"id,omitzero"`
	Name  string   `json:"name"`
	Class string   `json:"class"`
}

func (in *Inspector) link(to uobject.Any) link {
	obj := to.UObject()
	switch {
	case obj.Class() == nil:
		return link{Name: "(no object)"}
	case obj.Heap() != in.heap: // whether it lives is for that heap's goroutine to ask
		return link{Name: "(in another heap)", Class: obj.Class().Name()}
	case uobject.IsSuspended(obj):
		return link{Name: "(deleted)", Class: obj.Class().Name()}
	case !uobject.IsValid(obj):
		return link{Name: "(gone)", Class: obj.Class().Name()}
	}
	return link{in.ids.of(obj), string(browse.AppendName(nil, obj)), obj.Class().Name()}
}
