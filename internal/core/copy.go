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

// MapOverhead is roughly what Go allocates for a small map, beyond its entries.
const MapOverhead = 256

// Copier makes deep copies, as far as [Reach] enters. Objects are not copied.
//
// A saved value is a tree, as in a file: two pointers to one value become two
// values, and a cycle is an error. An unsaved one keeps its shape, and an unsaved
// pointer back into the tree, as to a parent, comes to lead into the copy.
type Copier struct {
	// Remap, if set, chooses what a reference to an object, strong or weak, becomes.
	Remap func(*Header) *Header
	// Afresh leaves the unsaved fields of plain structs as the destination has them.
	Afresh bool
	// Closures keeps the closures that are bound to events, for a copy that may take its original's place.
	Closures bool
	// Origins, if set, is told where each new pointer, slice and map was copied from.
	Origins map[mem.Addr]mem.Addr

	Bytes, Containers int   // allocated so far
	Stray             *Type // of a pointer that led to a literal or a copy, not to an object; sure only with Remap

	position
	copies  map[original]mem.Addr // of what unsaved pointers may lead to
	pending []target              // so that a long chain of pointers costs no stack
	// links are unsaved pointers that wait until the slices around them are copied, since they may lead into those.
	links     []link
	temporary int // how many of the values being copied will be moved, so that their pointers can't wait
}

// A link is a pointer at an address, which still leads to the original t.
type link struct {
	reach Reach
	t     *Type
	at    mem.Addr
}

// An original is a value that pointers may lead to, or a map, or the n elements of a slice.
type original struct {
	t  *Type
	at mem.Addr
	n  int
}

// A target is new memory behind a pointer, which has yet to be filled.
type target struct {
	reach    Reach
	t        *Type
	dst, src mem.Addr
	position
}

// A position is how far into a value a copy is.
type position struct {
	depth     int
	unsavable bool // it is in a saved interface, whose value no file can hold
}

// Copy replaces the saved t at dst with a deep copy of the one at src.
func (c *Copier) Copy(t *Type, dst, src mem.Addr) error { return c.CopyAs(ReachSaved, t, dst, src) }

// CopyField is Copy for the value of f, saved or not, or for a part of it.
func (c *Copier) CopyField(f *Field, t *Type, dst, src mem.Addr) error {
	return c.CopyAs(f.Reach(), t, dst, src)
}

// CopyAs is Copy for a value of any reach. If dst is src, it stops that value from sharing with others.
func (c *Copier) CopyAs(r Reach, t *Type, dst, src mem.Addr) error {
	c.noteParts(r, t, dst, src)
	err := c.copy(r, t, dst, src)
	for err == nil && len(c.pending)+len(c.links) > 0 {
		if len(c.pending) == 0 {
			next := pop(&c.links)
			c.position = position{}
			c.copyTarget(next.reach, next.t, next.at)
			continue
		}
		next := pop(&c.pending)
		c.position = next.position
		err = c.copy(next.reach, next.t, next.dst, next.src)
	}
	c.pending, c.links, c.position = c.pending[:0], c.links[:0], position{}
	return err
}

func pop[T any](stack *[]T) T {
	last := len(*stack) - 1
	top := (*stack)[last]
	*stack = (*stack)[:last]
	return top
}

func (c *Copier) copy(r Reach, t *Type, dst, src mem.Addr) error {
	afresh := c.Afresh && r == ReachSaved && !t.Marshaled()
	switch {
	case afresh && t.Kind == Struct:
		return c.copyFields(t, dst, src)
	case afresh && t.Kind == Array:
		return c.copyRun(t.Elem, dst, src, t.Len)
	case r == ReachSaved && t.Kind == EventList && !c.Closures:
		mem.At[Event](dst).SetNamed(c.remapBindings(mem.At[Event](src).Named()))
		return nil
	}
	t.Set(dst, src)
	return c.unshare(r, t, dst)
}

// copyFields copies what a load would fill. That includes the unexported
// fields of a struct with a Serialize hook, since the hook may save them.
func (c *Copier) copyFields(t *Type, dst, src mem.Addr) error {
	for _, f := range t.Fields {
		if !f.Loads() && (!t.Hooked || f.Flags&Transient != 0) {
			continue
		}
		if err := c.copy(ReachSaved.Field(t, f), f.Type, dst.Add(f.Offset), src.Add(f.Offset)); err != nil {
			return err
		}
	}
	return nil
}

// copyRun copies n saved values that lie side by side.
func (c *Copier) copyRun(t *Type, dst, src mem.Addr, n int) error {
	if t.Flat && (!c.Afresh || t.IsScalar()) {
		copy(dst.Bytes(n*int(t.Size)), src.Bytes(n*int(t.Size)))
		return nil
	}
	if t.Kind == Object { // as below, without reflection for each of a level's actors
		for i := range n {
			t.Index(dst, i).SetPointer(t.Index(src, i).Deref())
		}
		for i := 0; i < n && c.Remap != nil; i++ {
			c.remapReference(t, t.Index(dst, i))
		}
		return nil
	}
	for i := range n {
		if err := c.copy(ReachSaved, t, t.Index(dst, i), t.Index(src, i)); err != nil {
			return err
		}
	}
	return nil
}

// unshare replaces what the shallow copy at a shares with its original.
func (c *Copier) unshare(r Reach, t *Type, a mem.Addr) error {
	switch {
	case t.Flat || t.Kind == String || r == ReachShared || t.Go == reflect.TypeFor[time.Time]():
		return nil
	case t.Marshaled():
		return c.remarshal(t, a)
	case c.depth >= MaxNesting:
		return ErrTooDeep
	}
	c.depth++
	mem.Descend(c.depth)
	defer func() { c.depth-- }()
	r = r.Of(t)
	switch t.Kind {
	case Struct:
		for _, f := range t.Fields {
			if err := c.unshare(r.Field(t, f), f.Type, a.Add(f.Offset)); err != nil {
				return err
			}
		}
	case Array:
		return c.unshareRun(r, t.Elem, a, t.Len)
	case Slice:
		return c.unshareSlice(r, t, a)
	case Map:
		return c.unshareMap(r, t, a)
	case Pointer:
		c.unsharePointer(r.Behind(t), t.Elem, a)
	case Interface:
		return c.unshareInterface(r, t, a)
	default:
		c.remapReference(t, a)
	}
	return nil
}

func (c *Copier) unshareRun(r Reach, t *Type, first mem.Addr, n int) error {
	for i := 0; i < n && !t.Flat; i++ {
		if err := c.unshare(r, t, t.Index(first, i)); err != nil {
			return err
		}
	}
	return nil
}

func (c *Copier) unsharePointer(r Reach, elem *Type, a mem.Addr) {
	switch {
	case a.Deref().IsNil() || r == ReachShared:
	case c.isTree(r) || c.temporary > 0:
		c.copyTarget(r, elem, a)
	default:
		c.links = append(c.links, link{r, elem, a})
	}
}

// copyTarget points the pointer at a to a copy of its target.
func (c *Copier) copyTarget(r Reach, elem *Type, a mem.Addr) {
	src := a.Deref()
	if c.reuse(r, original{t: elem, at: src}, a) {
		c.count(0) // nothing is allocated, but the pointer has changed
		return
	}
	next := target{reach: r, t: elem, dst: elem.New(), src: src}
	if c.isTree(r) {
		next.position = c.position
	}
	c.count(int(elem.Size))
	c.note(r, original{t: elem, at: src}, next.dst)
	c.noteParts(r, elem, next.dst, src)
	c.noteOrigin(next.dst, src)
	a.SetPointer(next.dst)
	c.pending = append(c.pending, next)
}

func (c *Copier) unshareSlice(r Reach, t *Type, a mem.Addr) error {
	old := *a.Slice()
	whole := original{t, old.Data, old.Len}
	if old.Data.IsNil() {
		return nil
	}
	if c.reuse(r, whole, mem.AddrOf(&a.Slice().Data)) {
		a.Slice().Cap = old.Len
		return nil
	}
	first := t.MakeSlice(a, old.Len)
	c.count(old.Len * int(t.Elem.Size))
	c.noteOrigin(first, old.Data)
	c.noteRun(r, t.Elem, first, old.Data, old.Len)
	if r == ReachSaved {
		return c.copyRun(t.Elem, first, old.Data, old.Len)
	}
	reflect.Copy(t.Value(a), t.Value(mem.AddrOf(&old)))
	if !t.Elem.IsScalar() {
		c.note(r, whole, first)
	}
	return c.unshareRun(r, t.Elem, first, old.Len)
}

func (c *Copier) unshareMap(r Reach, t *Type, a mem.Addr) error {
	whole := original{t: t, at: a.Deref()}
	if whole.at.IsNil() || c.reuse(r, whole, a) {
		return nil
	}
	old, copied := t.Value(t.Box(t.Value(a))), t.Value(a)
	copied.Set(reflect.MakeMapWithSize(t.Go, old.Len()))
	c.count(MapOverhead + old.Len()*int(t.Key.Size+t.Elem.Size))
	c.noteOrigin(a.Deref(), whole.at)
	if !t.Elem.IsScalar() {
		c.note(r, whole, a.Deref())
	}
	c.temporary++
	defer func() { c.temporary-- }()
	for oldKey, oldValue := range old.Seq2() {
		key := t.Key.Box(oldKey)
		if t.Key.Kind != Pointer { // such a key is its address
			if err := c.unshare(r, t.Key, key); err != nil {
				return err
			}
		}
		value, err := c.copyOf(r, t.Elem, oldValue)
		if err != nil {
			return err
		}
		copied.SetMapIndex(t.Key.Value(key), value)
	}
	return nil
}

func (c *Copier) unshareInterface(r Reach, t *Type, a mem.Addr) error {
	held := t.Dynamic(a)
	switch {
	case held == nil || r.Held(held) == ReachShared:
		return nil
	case held.Kind == Object:
		c.remapReference(held, mem.AddrOf(&mem.At[mem.Iface](a).Data))
		return nil
	}
	if r == ReachSaved && !held.IsRegisteredStruct() {
		c.unsavable = true
		defer func() { c.unsavable = false }()
	}
	c.temporary++
	value, err := c.copyOf(r.Held(held), held, t.Value(a).Elem())
	c.temporary--
	t.Value(a).Set(value)
	return err
}

// copyOf copies a value that has no address.
func (c *Copier) copyOf(r Reach, t *Type, v reflect.Value) (reflect.Value, error) {
	dst := t.New()
	c.count(int(t.Size))
	return t.Value(dst), c.copy(r, t, dst, t.Box(v))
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

func (c *Copier) count(bytes int) {
	c.Bytes += bytes
	c.Containers++
}
