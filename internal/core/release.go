package core

import (
	"reflect"
	"sync"

	"github.com/marrow/marrow/internal/mem"
)

// release frees h. What could lead to other objects is zeroed, so that a stale
// pointer to h pins no world.
func (heap *Heap) release(h *Header) {
	if h.Flags&Scripted != 0 && heap.Scripts != nil {
		heap.Scripts.Release(h)
	}
	if heap.lastType != h.Class.Type {
		heap.lastType, heap.lastLeads = h.Class.Type, leadsOf(h.Class.Type)
	}
	zeroLeads(heap.lastLeads, h.Addr())
	if h.Extra != nil {
		for i, cell := range h.Extra.Cells {
			if t := h.Class.Cells[i].Type; !t.Flat {
				zeroLeads(leadsOf(TypeOf(t.Go)), cell) // a narrowed copy would pin its heap in the cache
			}
		}
		h.Extra.Script, h.Extra.Origin = nil, nil
	}
	heap.detach(h)
	if heap.index != nil {
		heap.index.remove(h.Index)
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

// A lead is a part of a value through which Go's collector might reach an object.
type lead struct {
	offset uintptr
	t      *Type
	atomic bool   // the pointer in an atomic.Pointer
	each   []lead // of an array's element
}

var leadsByType sync.Map

func leadsOf(t *Type) []lead {
	leads, found := leadsByType.Load(t)
	if !found {
		leads, _ = leadsByType.LoadOrStore(t, appendLeads(nil, t, 0))
	}
	return leads.([]lead)
}

func appendLeads(leads []lead, t *Type, offset uintptr) []lead {
	switch pointer, at := t.AtomicPointee(); {
	case t.Flat || !t.Reaches(AnyField, mayPin):
	case pointer != nil:
		leads = append(leads, lead{offset: offset + at, t: pointer, atomic: true})
	case t.Kind == Array:
		leads = append(leads, lead{offset: offset, t: t, each: appendLeads(nil, t.Elem, 0)})
	case t.Kind == Struct && (t.IsClass || !t.IsForeign()): // half a foreign struct would be no valid value
		for _, f := range t.Fields {
			if !f.isSharedInPlace() {
				leads = appendLeads(leads, f.Type, offset+f.Offset)
			}
		}
	case t.Kind == Struct && t.IsService(): // held by value, but others may still use it through its address
	default:
		leads = append(leads, lead{offset: offset, t: t})
	}
	return leads
}

// mayPin counts weak references, events and classes too, since they point to a heap.
func mayPin(t *Type) bool {
	switch t.Kind {
	case Object, Interface, WeakRef, EventList, ClassRef:
		return true
	case Opaque:
		return !t.Flat && (t.Go.Kind() != reflect.Chan || !TypeOf(t.Go.Elem()).Flat)
	}
	return false
}

func zeroLeads(leads []lead, base mem.Addr) {
	for i := range leads {
		l := &leads[i]
		switch a := base.Add(l.offset); l.t.Kind {
		case Object, Pointer, Map, ClassRef:
			if l.atomic {
				a.AtomicClear(a.AtomicDeref())
			} else {
				a.SetPointer(mem.Addr{})
			}
		case Array:
			for j := range l.t.Len {
				zeroLeads(l.each, l.t.Elem.Index(a, j))
			}
		case Slice:
			*a.Slice() = mem.SliceHeader{}
		case Interface:
			*mem.At[mem.Iface](a) = mem.Iface{}
		case WeakRef:
			*mem.At[Weak](a) = Weak{}
		default:
			l.t.Value(a).SetZero()
		}
	}
}
