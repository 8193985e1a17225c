package core

import (
	"fmt"
	"reflect"
	"time"

	"github.com/marrow/marrow/internal/mem"
)

// MaxNesting is how deep plain values may nest for a copy or a comparison.
const MaxNesting = 10_000

// ErrTooDeep is the error for a value past MaxNesting.
var ErrTooDeep = fmt.Errorf("the value nests deeper than %d levels, or plain pointers in it form a cycle", MaxNesting)

// Copier makes deep copies. Objects are not copied, and services (see
// [Type.IsService]) outside saved fields are shared.
type Copier struct {
	// Remap, if set, chooses what a reference to an object, strong or weak, becomes.
	Remap func(*Header) *Header
	// Afresh leaves the unsaved fields of plain structs as the destination has them.
	Afresh bool

	Bytes, Containers int // allocated so far
	depth             int
	inForeign         bool  // in another module's struct, whose slices and maps are its own, but whose pointers may be handles
	Stray             *Type // of a pointer that led to a literal or a copy, not to an object
}

// Copy replaces the t at dst with a deep copy of the one at src.
func (c *Copier) Copy(t *Type, dst, src mem.Addr) error {
	switch {
	case c.Afresh && t.Hooked:
		return c.copyHooked(t, dst, src)
	case c.Afresh && t.Kind == Struct && !t.Marshaled():
		for _, f := range t.Props {
			if f.Loads() {
				if err := c.Copy(f.Type, dst.Add(f.Offset), src.Add(f.Offset)); err != nil {
					return err
				}
			}
		}
		return nil
	case c.Afresh && t.Kind == Array && !t.Marshaled():
		return c.copyRun(t.Elem, dst, src, t.Len)
	case t.Kind == EventList:
		mem.At[Event](dst).SetNamed(c.remapBindings(mem.At[Event](src).Named()))
		return nil
	}
	t.Set(dst, src)
	return c.Unshare(t, dst, true)
}

// copyHooked takes a struct's unexported fields too, which may be what its Serialize saves.
func (c *Copier) copyHooked(t *Type, dst, src mem.Addr) error {
	defer func() { c.Afresh = true }()
	for _, f := range t.Fields {
		if f.Flags&Transient != 0 {
			continue
		}
		c.Afresh = f.Loads()
		if err := c.CopyField(f, f.Type, dst.Add(f.Offset), src.Add(f.Offset)); err != nil {
			return err
		}
	}
	return nil
}

// CopyField is Copy for the value of f, or a part of it: unless f is saved, the services in it are shared.
func (c *Copier) CopyField(f *Field, t *Type, dst, src mem.Addr) error {
	return c.CopyAs(f.Loads(), t, dst, src)
}

func (c *Copier) CopyAs(saved bool, t *Type, dst, src mem.Addr) error {
	if saved {
		return c.Copy(t, dst, src)
	}
	t.Set(dst, src)
	return c.Unshare(t, dst, false)
}

func (c *Copier) copyRun(t *Type, dst, src mem.Addr, n int) error {
	if t.Flat && (!c.Afresh || t.Kind < Array) {
		copy(dst.Bytes(n*int(t.Size)), src.Bytes(n*int(t.Size)))
		return nil
	}
	for i := range n {
		if err := c.Copy(t, t.Index(dst, i), t.Index(src, i)); err != nil {
			return err
		}
	}
	return nil
}

// Unshare replaces what the shallow copy at a shares with its original.
func (c *Copier) Unshare(t *Type, a mem.Addr, saved bool) error {
	switch {
	case t.Flat || t.Kind == String || t.Go == reflect.TypeFor[time.Time]():
		return nil
	case t.Marshaled():
		return c.remarshal(t, a)
	case c.inForeign && (t.Kind == Pointer || t.Kind == Interface):
		return nil
	case !saved && !c.inForeign && t.Kind == Struct && t.IsForeign() && !t.NamesClass():
		c.inForeign = true
		defer func() { c.inForeign = false }()
	}
	if c.depth++; c.depth > MaxNesting {
		return ErrTooDeep
	}
	defer func() { c.depth-- }()
	switch t.Kind {
	case Struct:
		for _, f := range t.Fields {
			if err := c.Unshare(f.Type, a.Add(f.Offset), saved && f.Loads()); err != nil {
				return err
			}
		}
	case Array:
		return c.unshareRun(t.Elem, a, t.Len, saved)
	case Slice:
		return c.unshareSlice(t, a, saved)
	case Map:
		return c.unshareMap(t, a, saved)
	case Pointer:
		if !a.Deref().IsNil() && (saved || t.Elem.Marshaled() || !t.Elem.IsService()) {
			target, err := c.fresh(t.Elem, a.Deref(), saved)
			a.SetPointer(target)
			return err
		}
	case Interface:
		return c.unshareInterface(t, a, saved)
	case Object:
		if h := t.Held(a); h != nil {
			a.SetPointer(c.remap(h).Addr())
		} else if !a.Deref().IsNil() {
			c.Stray = t
		}
	case WeakRef:
		if h := mem.At[Weak](a).Get(); h != nil {
			*mem.At[Weak](a) = MakeWeak(c.remap(h))
		}
	case EventList:
		named := c.remapBindings(mem.At[Event](a).Named())
		*mem.At[Event](a) = Event{}
		mem.At[Event](a).SetNamed(named)
	}
	return nil
}

func (c *Copier) remap(h *Header) *Header {
	if c.Remap == nil {
		return h
	}
	return c.Remap(h)
}

func (c *Copier) remapBindings(named []NamedBinding) []NamedBinding {
	for i := range named {
		named[i].Listener = c.remap(named[i].Listener)
	}
	return named
}

func (c *Copier) count(bytes int) {
	c.Bytes += bytes
	c.Containers++
}

// fresh returns a deep copy, in new memory, of the t at src.
func (c *Copier) fresh(t *Type, src mem.Addr, saved bool) (mem.Addr, error) {
	dst := t.New()
	c.count(int(t.Size))
	return dst, c.CopyAs(saved, t, dst, src)
}

func (c *Copier) remarshal(t *Type, a mem.Addr) error {
	if t.Value(a).IsZero() {
		return nil
	}
	data, err := t.Marshal(a)
	if err != nil {
		return err
	}
	c.count(len(data))
	return t.Unmarshal(a, t.Marshaling, data)
}

func (c *Copier) unshareRun(t *Type, first mem.Addr, n int, saved bool) error {
	for i := 0; i < n && !t.Flat; i++ {
		if err := c.Unshare(t, t.Index(first, i), saved); err != nil {
			return err
		}
	}
	return nil
}

func (c *Copier) unshareSlice(t *Type, a mem.Addr, saved bool) error {
	old := *a.Slice()
	if old.Data.IsNil() {
		return nil
	}
	first := t.MakeSlice(a, old.Len)
	c.count(old.Len * int(t.Elem.Size))
	if saved {
		return c.copyRun(t.Elem, first, old.Data, old.Len)
	}
	reflect.Copy(t.Value(a), t.Value(mem.AddrOf(&old)))
	return c.unshareRun(t.Elem, first, old.Len, false)
}

func (c *Copier) unshareMap(t *Type, a mem.Addr, saved bool) error {
	old := t.Value(a)
	if old.IsNil() {
		return nil
	}
	copied := reflect.MakeMapWithSize(t.Go, old.Len())
	c.count(MapOverhead + old.Len()*int(t.Key.Size+t.Elem.Size))
	for oldKey, oldValue := range old.Seq2() {
		key, err := t.Key.Box(oldKey), error(nil)
		if t.Key.Kind != Pointer { // such a key is its address
			err = c.Unshare(t.Key, key, saved)
		}
		if err != nil {
			return err
		}
		value, err := c.fresh(t.Elem, t.Elem.Box(oldValue), saved)
		if err != nil {
			return err
		}
		copied.SetMapIndex(t.Key.Value(key), t.Elem.Value(value))
	}
	old.Set(copied)
	return nil
}

// MapOverhead is roughly what Go allocates for a small map, beyond its entries.
const MapOverhead = 256

func (c *Copier) unshareInterface(t *Type, a mem.Addr, saved bool) error {
	held := t.Dynamic(a)
	switch {
	case held == nil:
		return nil
	case held.Kind == Object:
		return c.Unshare(held, mem.AddrOf(&mem.At[mem.Iface](a).Data), saved)
	}
	value, err := c.fresh(held, held.Box(t.Value(a).Elem()), saved && held.IsRegisteredStruct())
	t.Value(a).Set(held.Value(value))
	return err
}
