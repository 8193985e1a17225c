package core

import (
	"reflect"

	"github.com/marrow/marrow/internal/mem"
)

// release frees h. What could lead to other objects is zeroed, so that a stale
// pointer to h keeps no world in memory.
func (heap *Heap) release(h *Header) {
	if heap.Scripts != nil && (h.Flags&Scripted != 0 || h.Extra != nil && h.Extra.Script != nil) {
		heap.Scripts.Release(h)
	}
	if heap.lastType != h.Class.Type {
		heap.lastType, heap.lastRetainers = h.Class.Type, retainersOf(h.Class.Type)
	}
	zeroRetainers(heap.lastRetainers, h.Addr())
	if h.Extra != nil {
		for i, cell := range h.Extra.Cells {
			if t := h.Class.Cells[i].Type; !t.Flat {
				zeroRetainers(retainersOf(t), cell)
			}
		}
		h.Extra.Script, h.Extra.Origin, h.Extra.kept = nil, nil, nil
	}
	h.Outer = nil
	if heap.index != nil {
		heap.index.update(h, (*slotSet).remove)
	}
	slot := heap.Slot(h.Index)
	slot.Object = nil
	if slot.generation != 0 { // one that has wrapped retires, lest an old weak reference revive
		slot.next, heap.free = heap.free, h.Index
	}
	heap.count--
	heap.freed++
	mem.AddrOf(&h.Heap).AtomicClear(mem.AddrOf(heap)) // another heap may be reading it: see Owner
}

// A retainer is a part of a value that might keep an object, or its heap, in Go's memory.
type retainer struct {
	offset uintptr
	t      *Type
	atomic bool       // the pointer in an atomic.Pointer
	each   []retainer // of an array's element
}

var retainersOf = PerType(func(t *Type) []retainer { return appendRetainers(nil, t, 0) })

func appendRetainers(retainers []retainer, t *Type, offset uintptr) []retainer {
	switch pointer, at := t.AtomicPointee(); {
	case t.Flat || !t.Reaches(AnyField, mayRetain):
	case pointer != nil:
		retainers = append(retainers, retainer{offset: offset + at, t: pointer, atomic: true})
	case t.Kind == Array:
		retainers = append(retainers, retainer{offset: offset, t: t, each: appendRetainers(nil, t.Elem, 0)})
	case t.Kind == Struct && (t.IsClass || !t.IsForeign()): // half a foreign struct would be no valid value
		for _, f := range t.Fields {
			if !f.isSharedInPlace() {
				retainers = appendRetainers(retainers, f.Type, offset+f.Offset)
			}
		}
	case t.Kind == Struct && t.IsService(): // held by value, but others may still use it through its address
	default:
		retainers = append(retainers, retainer{offset: offset, t: t})
	}
	return retainers
}

// mayRetain counts weak references, events and classes too, since they point to a heap.
func mayRetain(t *Type) bool {
	switch t.Kind {
	case Object, Interface, WeakRef, EventList, ClassRef:
		return true
	case Opaque:
		return !t.Flat && (t.Go.Kind() != reflect.Chan || !TypeOf(t.Go.Elem()).Flat)
	}
	return false
}

func zeroRetainers(retainers []retainer, base mem.Addr) {
	for i := range retainers {
		p := &retainers[i]
		switch a := base.Add(p.offset); p.t.Kind {
		case Object, Pointer, Map, ClassRef:
			if p.atomic {
				a.AtomicClear(a.AtomicDeref())
			} else {
				a.SetPointer(mem.Addr{})
			}
		case Array:
			for j := range p.t.Len {
				zeroRetainers(p.each, p.t.Elem.Index(a, j))
			}
		case Slice:
			*a.Slice() = mem.SliceHeader{}
		case Interface:
			*mem.At[mem.Iface](a) = mem.Iface{}
		case WeakRef:
			*mem.At[Weak](a) = Weak{}
		default:
			p.t.Value(a).SetZero()
		}
	}
}
