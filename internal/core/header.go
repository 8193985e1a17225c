package core

import (
	"reflect"

	"github.com/marrow/marrow/internal/mem"
)

// Header begins every object.
type Header struct {
	_ noCopy
	// seal is the complement of the header's own address. A literal or a copy
	// lacks it, and unlike a self pointer nothing else in Go resembles it.
	seal   uintptr
	Class  *Class
	Heap   *Heap   // nil for a default object, and once freed
	Outer  *Header // nil at the top
	Extra  *Extra
	Serial uint64 // rises with each object that the heap makes
	Index  uint32 // of its slot
	Flags  Flags
}

// Flags is the state of an object.
type Flags uint32

// The flags of an object.
const (
	Alive        Flags = 1 << iota
	Rooted             // see Heap.AddRoot
	Named              // its name was chosen, so it is saved
	Asset              // the root of a package; its name is the package's path
	Scripted           // the VM may hold references for it, so the collector asks Heap.Scripts
	Keeping            // see Header.Keep
	Suspended          // not Alive, though its slot is live: see suspend.go
	suspendedTop       // it was suspended itself, and not only with its outer
	Suspect            // the last mark did not reach it: see Trace
	Unreached          // the collector ended its life
	blocked            // an inner object is not ready to be freed
)

// Extra is what only some objects need.
type Extra struct {
	Name       string
	Cells      []mem.Addr // see Class.Cells
	Unresolved []string   // paths that a load had to make nil
	timers     *[]*Timer  // nil if it has never had one
	Script     any        // the VM's own
	Origin     Origin
	kept       *[]*Header
	searches   map[*Class]uint32 // by class, a slot up to which no inner object is of it: see Component

	death *death // with the tag marrowcheck, who ended its life
}

// noCopy makes go vet flag a copy of an object.
type noCopy struct{}

func (*noCopy) Lock()   {}
func (*noCopy) Unlock() {}

// Addr returns the address of the object's struct.
func (h *Header) Addr() mem.Addr { return mem.AddrOf(h) }

// IsValid reports whether h is an object that lives. It accepts nil.
func (h *Header) IsValid() bool { return h != nil && h.Flags&Alive != 0 && !h.isCondemned() }

// IsDefault reports whether h is a default object, or a copy of one.
func (h *Header) IsDefault() bool { return h.Serial == 0 }

// Self returns the object as a pointer to its most derived Go type.
func (h *Header) Self() any { return h.Class.Type.Pointer(h.Addr()) }

// NeedExtra returns h.Extra, made if need be.
func (h *Header) NeedExtra() *Extra {
	if h.Extra == nil {
		h.Extra = new(Extra)
	}
	return h.Extra
}

func (h *Header) cells() []mem.Addr {
	if h.Extra == nil {
		return nil
	}
	return h.Extra.Cells
}

// Outermost returns the object at the top of h's chain of outers.
func (h *Header) Outermost() *Header {
	for h.Outer != nil && !h.Outer.IsOverwritten() {
		h = h.Outer
	}
	return h
}

// IsIn reports whether h is outer or is inside it.
func (h *Header) IsIn(outer *Header) bool {
	for h != nil && h != outer {
		h = Sealed(mem.AddrOf(h.Outer))
	}
	return h != nil
}

// HeaderOf returns the object that v points to, or nil if v is anything else.
func HeaderOf(v any) *Header {
	if v == nil || TypeOfValue(v).Kind != Object {
		return nil
	}
	return Sealed(mem.Words(v).Data)
}

// Held returns the object in the pointer or interface at a, or nil.
func (t *Type) Held(a mem.Addr) *Header {
	if t.Kind == Object {
		return Sealed(a.Deref())
	}
	if held := t.Dynamic(a); held != nil && held.Kind == Object {
		return Sealed(mem.At[mem.Iface](a).Data)
	}
	return nil
}

// Sealed returns the object that begins at a, or nil if something else does.
// At least one word must be readable there.
func Sealed(a mem.Addr) *Header {
	if !a.IsSealed() {
		return nil
	}
	return mem.At[Header](a)
}

// Owner returns h.Heap, and is safe while that heap runs on another goroutine.
func (h *Header) Owner() *Heap { return mem.At[Heap](mem.AddrOf(&h.Heap).AtomicDeref()) }

// OuterOffset returns where an object holds the pointer to its outer.
func OuterOffset() uintptr {
	outer, _ := reflect.TypeFor[Header]().FieldByName("Outer")
	return outer.Offset
}
