package core

import (
	"reflect"

	"github.com/marrow/marrow/internal/mem"
)

// Reach is the one answer to "is this value entered, shared or skipped?", for
// all that trace, copy, compare or check values.
//
// A walk begins with [Field.Reach]. At each value it asks [Reach.Of], and it
// goes on with [Reach.Field], [Reach.Behind] or [Reach.Held].
type Reach uint8

const (
	// ReachUnsaved is the game's own data that no file holds. It is entered, up
	// to a pointer that seems to lead to a service.
	ReachUnsaved Reach = iota
	// ReachSaved goes into files, so it is entered whatever its type.
	ReachSaved
	// ReachTraced is tagged traced: entered, though it seems to be a service.
	ReachTraced
	// ReachUntraced is tagged untraced: the collector skips it, and to all else it is unsaved.
	ReachUntraced
	// ReachForeign is inside another module's value. The collector skips it. A
	// copy gets its own slices and maps, but shares pointers, which may be handles.
	ReachForeign
	// ReachShared belongs to other code or other goroutines. Nothing looks
	// inside it, and a copy refers to the same.
	ReachShared
)

// IsTraced reports whether the collector looks at a value of this reach.
func (r Reach) IsTraced() bool { return r != ReachUntraced && r.IsOwn() }

// IsOwn reports whether a value of this reach is the game's own data.
func (r Reach) IsOwn() bool { return r != ReachForeign && r != ReachShared }

// Reach returns the reach of f as an object's own field.
func (f *Field) Reach() Reach {
	if f.Cell > 0 && f.Flags&Transient == 0 {
		return ReachSaved // a hidden cell holds what a placeholder will save
	}
	return ReachSaved.Field(nil, f)
}

// IsConcurrent reports whether other goroutines may be writing to f, so that no copy is kept of it and none compared.
func (f *Field) IsConcurrent() bool {
	return f.Flags&Untraced != 0 || f.isSharedInPlace() || f.Type.Go.PkgPath() == "sync/atomic"
}

// isSharedInPlace reports whether others may use the field's own memory, through its address.
func (f *Field) isSharedInPlace() bool { return f.Flags&Shared != 0 && f.Type.HoldsPartsInPlace() }

// Of returns the reach inside a t that lies in a place of reach r.
func (r Reach) Of(t *Type) Reach {
	if r == ReachSaved && t.Marshaled() {
		r = ReachUnsaved // a file holds only its bytes
	}
	if (r == ReachUnsaved || r == ReachUntraced) && !t.IsClass && t.isUnknownToGame() {
		return ReachForeign
	}
	return r
}

// Field returns the reach of the field f of a struct whose own reach is r.
func (r Reach) Field(holder *Type, f *Field) Reach {
	saved := r == ReachSaved && f.Loads()
	switch {
	case !r.IsOwn():
		return r
	case f.Flags&Shared != 0 && f.Type.Kind != Object:
		return ReachShared
	case r == ReachUntraced || f.Flags&Untraced != 0:
		return ReachUntraced
	case f.Flags&Traced != 0 && (!saved || f.Type.isOrPointsToMarshaled()):
		return ReachTraced
	case saved:
		return ReachSaved
	case r == ReachTraced && holder.IsForeign(): // the game can't tag that one's fields
		return ReachTraced
	}
	return ReachUnsaved
}

// Behind returns the reach of what the pointer, slice or map t leads to.
func (r Reach) Behind(t *Type) Reach {
	if t.Kind != Pointer {
		return r
	}
	switch target := t.Elem; {
	case !r.IsOwn(), target.Kind == Opaque && !target.Marshaled(), isMutex(target):
		return ReachShared
	case r == ReachTraced, r == ReachSaved && !target.Marshaled(), !target.IsService():
		return r
	case target.Marshaled():
		return ReachForeign // its own methods copy it
	}
	return ReachShared
}

// Held returns the reach of a plain value, of type held, in an interface of reach r.
func (r Reach) Held(held *Type) Reach {
	switch {
	case r == ReachForeign:
		return ReachShared
	case r == ReachSaved && !held.IsRegisteredStruct():
		return ReachUnsaved
	}
	return r
}

func (t *Type) isOrPointsToMarshaled() bool {
	return t.Marshaled() || t.Kind == Pointer && t.Elem.Marshaled()
}

// Box holds a copy of a field's value, apart from any object. Wherever the box
// is kept, the collector enters the value as it would the field.
type Box struct {
	slice any // of one element, since a pointer to it would be judged as the game's are
	Reach Reach
}

// NewBox returns a box that holds a zero t.
func NewBox(r Reach, t *Type) Box {
	return Box{reflect.MakeSlice(reflect.SliceOf(t.Go), 1, 1).Interface(), r}
}

// Type returns the type of the value, which is not narrowed.
func (b Box) Type() *Type { return TypeOfValue(b.slice).Elem }

// Addr returns the address of the value, or nil for the zero Box.
func (b Box) Addr() mem.Addr {
	if b.slice == nil {
		return mem.Addr{}
	}
	return mem.Words(b.slice).Data.Slice().Data
}
