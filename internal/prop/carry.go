package prop

import (
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

// Carry returns the value of a property that was of type old as a t, or the nil
// address if it does not fit.
func Carry(t *core.Type, old *core.Type, value mem.Addr, heap *core.Heap) mem.Addr {
	if old.Go != t.Go {
		var err error
		value, err = Convert(heap, t, old.Value(value).Interface())
		if err != nil {
			return mem.Addr{}
		}
	}
	if !AdmitsAll(t, value) {
		return mem.Addr{}
	}
	return value
}

// IsNarrowed reports whether t, or what it contains, admits fewer objects than its Go type.
func IsNarrowed(t *core.Type) bool {
	// Only a script's types are, and those have no Go name, so they never recur.
	return t != nil && (t.Narrowed != nil || (t.Kind == core.Slice || t.Kind == core.Map) && t.Go.Name() == "" && (IsNarrowed(t.Elem) || IsNarrowed(t.Key)))
}

// AdmitsAll reports whether each object in the script property at a is of the class that t demands.
func AdmitsAll(t *core.Type, a mem.Addr) bool {
	switch {
	case !IsNarrowed(t):
	case t.Kind == core.Object:
		return !t.Held(a).Exists() || t.Admits(t.Held(a).Class)
	case t.Kind == core.WeakRef:
		return mem.At[core.Weak](a).Peek() == nil || t.Admits(mem.At[core.Weak](a).Peek().Class)
	case t.Kind == core.Slice:
		for i := range a.Slice().Len {
			if !AdmitsAll(t.Elem, t.Elem.Index(a.Slice().Data, i)) {
				return false
			}
		}
	case t.Kind == core.Map:
		for key, value := range t.Value(a).Seq2() {
			if !AdmitsAll(t.Key, t.Key.Box(key)) || !AdmitsAll(t.Elem, t.Elem.Box(value)) {
				return false
			}
		}
	}
	return true
}
