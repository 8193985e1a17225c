package codec

import (
	"iter"

	"github.com/marrow/marrow/internal/wire"
)

// An object's id changes when a patch moves it to another prefab: Chest.Gem
// becomes Chest/Gem if the chest is made a prefab, and /Chest.Gem if the level
// becomes a variant. Those are spelt alike, which is how old saves still find it.

// A finder finds, in today's prefab, the objects that one instance knows by id.
type finder struct {
	laid    *layout
	ids     iter.Seq[string] // all that it will be asked for
	holders map[int32]string // the id that leads to each node; made at first need
}

// find returns the node with an id, or else one that is spelt alike and that no other id leads to.
func (f *finder) find(id string) (index int32, found bool) {
	index, found = f.laid.find(id)
	isRemoved := !found && index > 0
	if found || isRemoved {
		return index, found
	}
	index, found = f.laid.findSpelling(wire.SpellID(id))
	if !found {
		return 0, false
	}
	if f.holders == nil {
		f.noteExactIDs()
	}
	if holder, isHeld := f.holders[index]; isHeld && holder != id {
		return 0, false
	}
	f.holders[index] = id
	return index, true
}

func (f *finder) noteExactIDs() {
	f.holders = map[int32]string{}
	pace := PacerOf(f.laid.lib.heap)
	for id := range f.ids {
		pace.Tick()
		if index, found := f.laid.find(id); found {
			f.holders[index] = id
		}
	}
}

// findSpelling returns the first node, but for the root, whose id is spelt so.
func (l *layout) findSpelling(spelling string) (index int32, found bool) {
	if l.bySpelling == nil {
		bySpelling, pace := map[string]int32{}, PacerOf(l.lib.heap)
		for i := int32(len(l.nodes)) - 1; i > 0; i-- {
			pace.Tick()
			if l.nodes[i].body != nil {
				bySpelling[wire.SpellID(l.idOf(i))] = i
			}
		}
		l.bySpelling = bySpelling
	}
	index, found = l.bySpelling[spelling]
	return index, found
}

// idsIn yields the ids that a file has for an instance.
func idsIn(in wire.Instance) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, stub := range in.Members {
			if !yield(stub.ID) {
				return
			}
		}
		for _, id := range in.Gone {
			if !yield(id) {
				return
			}
		}
	}
}

// ids yields those of the objects that a view was made with.
func (v *comparison) ids(yield func(string) bool) {
	for i, n := range v.laid.nodes {
		if n.body != nil && !yield(v.laid.idOf(int32(i))) {
			return
		}
	}
}
