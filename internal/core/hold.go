package core

import "slices"

// A Hold belongs to one piece of work, such as a load, a duplication or a
// reload. Until it is released, the collector keeps the objects that the work
// has made or needs, and the classes that it has pinned can't be redefined.
//
// While a hold runs, it takes in every object that its heap makes. Work that
// goes on over frames leaves its hold between them, so that it takes in none of the game's.
type Hold struct {
	heap       *Heap
	made, kept []*Header
	moved      []oldPlace
	pinned     []*Defaults // each stands for one definition of its class

	outer    *Hold // the one that was running when this one was entered
	separate bool  // it has been left, so it is no part of the work around it
	place    int   // in Heap.holds
}

// An oldPlace is where an object was before the work moved it.
type oldPlace struct {
	object, outer *Header
	name          string
	order         Order
}

// Hold begins a hold, and enters it. Holds nest.
func (heap *Heap) Hold() *Hold { return heap.begin(new(Hold)) }

func (heap *Heap) begin(hold *Hold) *Hold {
	hold.heap, hold.place = heap, len(heap.holds)
	heap.holds = append(heap.holds, hold)
	hold.Enter()
	return hold
}

// Enter makes a hold that was left the running one again.
func (hold *Hold) Enter() { hold.outer, hold.heap.running = hold.heap.running, hold }

// Leave stops the running hold from taking in new objects, until Enter.
func (hold *Hold) Leave() {
	hold.heap.running, hold.outer, hold.separate = hold.outer, nil, true
}

// Keep holds an object that the work did not make.
func (hold *Hold) Keep(objects ...*Header) { hold.kept = append(hold.kept, objects...) }

// Expect makes room for n more new objects.
func (hold *Hold) Expect(n int) { hold.made = slices.Grow(hold.made, n) }

// Made lists the objects that the work has made so far, oldest first. It is only to be read.
func (hold *Hold) Made() []*Header { return hold.made }

// Pin keeps a class as it is until Unpin or Release.
func (hold *Hold) Pin(c *Class) {
	if c.Heap != nil {
		c.Pin()
		hold.pinned = append(hold.pinned, c.Defaults())
	}
}

// IsOutdated reports whether a pinned class has changed all the same. Only a
// failed reload does that, to work that began inside it and has outlasted it.
func (hold *Hold) IsOutdated() bool {
	return slices.ContainsFunc(hold.pinned, func(d *Defaults) bool { return d != d.Object.Class.Defaults() })
}

// Unpin undoes every Pin.
func (hold *Hold) Unpin() {
	for _, d := range hold.pinned {
		d.Object.Class.Unpin()
	}
	hold.pinned = nil
}

// Release ends the hold. If it ran inside another from start to end, that one takes over its objects.
func (hold *Hold) Release() {
	heap := hold.heap
	if heap.running == hold {
		heap.running = hold.outer
	}
	if outer := hold.outer; outer != nil && !hold.separate {
		outer.made = append(outer.made, hold.made...)
		outer.moved = append(outer.moved, hold.moved...)
		outer.Keep(hold.kept...)
	}
	hold.Unpin()
	last := len(heap.holds) - 1
	heap.holds[hold.place] = heap.holds[last]
	heap.holds[hold.place].place = hold.place
	heap.holds[last], heap.holds = nil, heap.holds[:last]
	*hold = Hold{made: heap.emptied(hold.made)}
}

// Abandon takes back the work: older objects that it moved go back, and all that it made is destroyed.
func (hold *Hold) Abandon() {
	if len(hold.moved) > 0 {
		hold.moveBack()
	}
	for _, h := range hold.made {
		h.Destroy()
	}
}

func (hold *Hold) moveBack() {
	made := make(map[*Header]bool, len(hold.made))
	for _, h := range hold.made {
		made[h] = true
		if h.IsValid() && !h.IsOverwritten() {
			h.SetName("") // it may have taken the name of one that was moved
		}
	}
	for _, old := range slices.Backward(hold.moved) {
		if !made[old.object] {
			old.restore()
		}
	}
	hold.moved = nil
}

func (old oldPlace) restore() {
	h, outer, name := old.object, old.outer, old.name
	if !h.IsValid() || !h.Heap.IsLinked(h) {
		return
	}
	if !outer.IsValid() || outer.IsIn(h) {
		outer = nil
	}
	if taker := h.Heap.Occupant(outer, name); taker != nil && taker != h {
		name = ""
	}
	h.Move(outer, name)
	if outer == old.outer {
		h.Reorder(old.order)
	}
}

// AppendHeld appends the lists of every hold, only to be read. An object may be in two, or dead.
func (heap *Heap) AppendHeld(lists [][]*Header) [][]*Header {
	for _, hold := range heap.holds {
		lists = append(lists, hold.kept, hold.made)
	}
	return lists
}

// Pin keeps a class from being redefined until Unpin. Pins are counted. Go
// classes never change, and heaps share them, so they are not counted.
func (c *Class) Pin() {
	if c.Heap != nil {
		c.pins++
	}
}

// Unpin undoes one Pin.
func (c *Class) Unpin() {
	if c.Heap != nil {
		c.pins--
	}
}
