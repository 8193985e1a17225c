package core

// A classIndex finds a heap's objects by class or by interface. It is made at
// the first need, so a program that never asks pays nothing for it. A dynamic
// class holds its own sets, so that Go can free them with it.
//
// An object leaves its sets when it is freed, or sooner if a listing finds it invalid.
type classIndex struct {
	classes    map[*Class]*slotSet // Go classes, each with its subclasses
	interfaces map[*Type]*implementers
	joined     map[*Class][]*slotSet // those of the above that a Go class's objects are in
}

type implementers struct {
	slotSet
	has func(*Class) bool
}

func (heap *Heap) needIndex() *classIndex {
	if heap.index == nil {
		heap.index = &classIndex{map[*Class]*slotSet{}, map[*Type]*implementers{}, map[*Class][]*slotSet{}}
		for h := range heap.Unfreed {
			heap.index.add(h)
		}
	}
	return heap.index
}

func (x *classIndex) add(h *Header) { x.update(h, (*slotSet).add) }

func (x *classIndex) update(h *Header, change func(*slotSet, uint32)) {
	c := h.Class
	if c.Heap != nil {
		change(&c.instances, h.Index)
	}
	for depth := len(c.Chain) - 1; c.Heap != nil; depth-- {
		change(&c.members, h.Index)
		c = h.Class.Chain[depth-1]
	}
	for _, set := range x.setsOf(c) {
		change(set, h.Index)
	}
}

func (x *classIndex) setsOf(c *Class) []*slotSet {
	sets := x.joined[c]
	if sets != nil {
		return sets
	}
	for _, base := range c.Chain {
		if x.classes[base] == nil {
			x.classes[base] = new(slotSet)
		}
		sets = append(sets, x.classes[base])
	}
	for _, set := range x.interfaces {
		if set.has(c) {
			sets = append(sets, &set.slotSet)
		}
	}
	x.joined[c] = sets
	return sets
}

// Instances lists the objects, not yet freed, of exactly the dynamic class c.
func (heap *Heap) Instances(c *Class) (objects []*Header) {
	heap.needIndex()
	for index := range c.instances.all {
		if h := heap.Slot(index).Object; !h.IsOverwritten() {
			objects = append(objects, h)
		}
	}
	return objects
}

// reindex adds the objects of dynamic classes to the sets of their new ancestors.
func (heap *Heap) reindex(classes []*Class) {
	for _, c := range classes {
		for _, h := range heap.Instances(c) {
			heap.index.add(h)
		}
	}
}

// ObjectsOf is [Heap.Objects] for a class and its subclasses. It costs what it finds.
func (heap *Heap) ObjectsOf(c *Class, yield func(*Header) bool) {
	set := heap.needIndex().classes[c]
	if c != nil && c.Heap == heap {
		set = &c.members
	}
	if set != nil {
		heap.list(set, func(other *Class) bool { return other.IsChildOf(c) }, yield)
	}
}

// ObjectsWith is ObjectsOf for the classes that have the interface t, as told by has.
func (heap *Heap) ObjectsWith(t *Type, has func(*Class) bool, yield func(*Header) bool) {
	x := heap.needIndex()
	if x.interfaces[t] == nil {
		set := &implementers{has: has}
		for c, members := range x.classes {
			if has(c) {
				for index := range members.all {
					set.add(index)
				}
			}
		}
		x.interfaces[t] = set
		clear(x.joined)
	}
	heap.list(&x.interfaces[t].slotSet, has, yield)
}

// list drops from the set what no longer belongs there, so that no later call passes it again.
func (heap *Heap) list(set *slotSet, match func(*Class) bool, yield func(*Header) bool) {
	newest := heap.newest
	for index := range set.all {
		if index >= heap.used { // the loop has closed the heap
			return
		}
		switch h := heap.Slot(index).Object; {
		case h == nil || h.IsOverwritten() || h.Flags&Alive == 0 || !match(h.Class):
			set.remove(index)
		case h.Serial > newest || h.isCondemned() || h.IsHidden():
		case !yield(h):
			return
		}
	}
}
