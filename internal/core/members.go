package core

import "slices"

// A classIndex lists a heap's objects by exact class. It is made at the first
// need, so a program that never asks pays nothing for it.
type classIndex struct {
	classes map[*Class]*members      // only those that have objects, so that Go can free the others
	links   []*[ChunkSize]memberLink // by slot
	last    *members                 // objects of one class tend to be made together
}

// members is a list of the objects of one class that are not yet freed, newest first.
type members struct {
	class *Class
	first uint32
	count int
}

type memberLink struct {
	list       *members
	next, prev uint32
}

func (x *classIndex) link(index uint32) *memberLink {
	return &x.links[index/ChunkSize][index%ChunkSize]
}

func (x *classIndex) add(h *Header) {
	for int(h.Index/ChunkSize) >= len(x.links) {
		x.links = append(x.links, new([ChunkSize]memberLink))
	}
	if x.last == nil || x.last.class != h.Class {
		x.last = x.classes[h.Class]
	}
	if x.last == nil {
		x.last = &members{class: h.Class}
		x.classes[h.Class] = x.last
	}
	list := x.last
	*x.link(h.Index) = memberLink{list: list, next: list.first}
	x.link(list.first).prev = h.Index // slot 0 holds no object, so it can take this store
	list.first = h.Index
	list.count++
}

func (x *classIndex) remove(index uint32) {
	if int(index/ChunkSize) >= len(x.links) || x.link(index).list == nil {
		return // it was overwritten before there was an index
	}
	l := *x.link(index)
	*x.link(index) = memberLink{}
	x.link(l.prev).next, x.link(l.next).prev = l.next, l.prev
	if l.list.first == index {
		l.list.first = l.next
	}
	l.list.count--
	if l.list.count == 0 {
		delete(x.classes, l.list.class)
		x.last = nil
	}
}

func (heap *Heap) needIndex() *classIndex {
	if heap.index == nil {
		heap.index = &classIndex{classes: map[*Class]*members{}}
		for h := range heap.Unfreed {
			heap.index.add(h)
		}
	}
	return heap.index
}

// slots returns in order the slots of the count objects in these lists.
func (x *classIndex) slots(lists []*members, count int) []uint32 {
	slots := make([]uint32, 0, count)
	for _, list := range lists {
		for index := list.first; index != 0; index = x.link(index).next {
			slots = append(slots, index)
		}
	}
	slices.Sort(slots)
	return slots
}

// Instances lists the objects, not yet freed, of exactly the class c.
func (heap *Heap) Instances(c *Class) (objects []*Header) {
	list := heap.needIndex().classes[c]
	if list == nil {
		return nil
	}
	for _, index := range heap.index.slots([]*members{list}, list.count) {
		if h := heap.Slot(index).Object; !h.IsOverwritten() {
			objects = append(objects, h)
		}
	}
	return objects
}

// ObjectsOf is [Heap.Objects] for the classes that match. It costs what it finds.
func (heap *Heap) ObjectsOf(match func(*Class) bool, yield func(*Header) bool) {
	var lists []*members
	count := 0
	for class, list := range heap.needIndex().classes {
		if match(class) {
			lists, count = append(lists, list), count+list.count
		}
	}
	if count > int(heap.used)/4 { // then reading the whole table is faster than sorting
		heap.Objects()(func(h *Header) bool { return !match(h.Class) || yield(h) })
		return
	}
	newest := heap.newest
	for _, index := range heap.index.slots(lists, count) {
		if index >= heap.used { // the loop has closed the heap
			return
		}
		if h := heap.Slot(index).Visible(); h != nil && h.Serial <= newest && match(h.Class) && !yield(h) {
			return
		}
	}
}
