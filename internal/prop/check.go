package prop

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

// Check returns the reason that the t at a can't be f's value, or a part of it
// whose reach is r: a number outside the range of its nearest field, or
// something in a saved interface that no file can hold.
func Check(f *core.Field, r core.Reach, t *core.Type, a mem.Addr) error {
	return new(checker).value(f, r, t, a)
}

// CheckNumber returns an error if n is outside f's min and max.
func CheckNumber(f *core.Field, n float64) error {
	switch {
	case f.Flags&core.Ranged == 0 || n >= f.Min && n <= f.Max:
		return nil
	case math.IsInf(f.Max, 1):
		return fmt.Errorf("%v is out of range: %s is at least %v", n, f.Name, f.Min)
	case math.IsInf(f.Min, -1):
		return fmt.Errorf("%v is out of range: %s is at most %v", n, f.Name, f.Max)
	}
	return fmt.Errorf("%v is out of range: %s is from %v to %v", n, f.Name, f.Min, f.Max)
}

func checkFloat32(f *core.Field, n float32) error {
	// A bound such as 0.1 admits the float32 nearest to it.
	if n == float32(f.Min) || n == float32(f.Max) || CheckNumber(f, float64(n)) == nil {
		return nil
	}
	shortest, _ := strconv.ParseFloat(strconv.FormatFloat(float64(n), 'g', -1, 32), 64)
	return cmp.Or(CheckNumber(f, shortest), CheckNumber(f, float64(n)))
}

// A checker walks one value.
type checker struct {
	depth int
	seen  map[container]bool // unsaved values may form cycles
}

// isNew reports whether what a pointer, a slice or a map leads to has yet to be checked.
func (c *checker) isNew(r core.Reach, v container) bool {
	if r == core.ReachSaved || v.at.IsNil() {
		return !v.at.IsNil()
	}
	if c.seen[v] {
		return false
	}
	if c.seen == nil {
		c.seen = map[container]bool{}
	}
	c.seen[v] = true
	return true
}

func (c *checker) value(f *core.Field, r core.Reach, t *core.Type, a mem.Addr) (err error) {
	switch {
	case f.Flags&core.Ranged == 0 && (t.IsScalar() || !needsCheck(t)):
		return nil
	case t.Kind == core.Float && t.Size == 4:
		return checkFloat32(f, *mem.At[float32](a))
	case t.IsNumber():
		return CheckNumber(f, t.Number(a))
	case c.depth >= core.MaxNesting:
		return core.ErrTooDeep
	}
	c.depth++
	mem.Descend(c.depth)
	defer func() { c.depth-- }()
	if r == core.ReachSaved && f.Flags&core.Deprecated != 0 {
		r = core.ReachUnsaved // it is deprecated, so no file has to hold it
	}
	r = r.Of(t)
	switch t.Kind {
	case core.Array, core.Slice:
		first, n := t.Elements(a)
		if !c.isNew(r, container{t, first, n}) {
			return nil
		}
		for i := 0; i < n && err == nil; i++ {
			err = c.value(f, r, t.Elem, t.Elem.Index(first, i))
		}
	case core.Map:
		if c.isNew(r, container{t: t, at: a.Deref()}) {
			return c.entries(f, r, t, a)
		}
	case core.Pointer:
		if r.Behind(t) != core.ReachShared && c.isNew(r, container{t: t, at: a.Deref()}) {
			return c.value(f, r.Behind(t), t.Elem, a.Deref())
		}
	case core.Interface:
		return c.held(f, r, t, a)
	case core.Struct:
		for i := 0; i < len(t.Props) && err == nil; i++ {
			if inner := t.Props[i]; inner.Loads() || inner.Flags&core.Ranged != 0 {
				err = c.value(inner, r.Field(t, inner), inner.Type, a.Add(inner.Offset))
			}
		}
	}
	return err
}

var unbounded = new(core.Field)

func (c *checker) entries(f *core.Field, r core.Reach, t *core.Type, a mem.Addr) error {
	for _, e := range Entries(t, a) {
		if r == core.ReachSaved && t.Key.Reaches((*core.Field).Loads, isInterface) {
			if err := c.value(unbounded, r, t.Key, e.Key); err != nil {
				return err
			}
		}
		if err := c.value(f, r, t.Elem, e.Value); err != nil {
			return err
		}
	}
	return nil
}

func (c *checker) held(f *core.Field, r core.Reach, t *core.Type, a mem.Addr) error {
	switch held := t.Dynamic(a); {
	case held == nil || held.Kind == core.Object:
		return nil
	case held.IsRegisteredStruct():
		return c.value(f, r, held, held.Box(t.Value(a).Elem()))
	case r == core.ReachSaved:
		return fmt.Errorf("want an object or a registered struct, which a save can hold, got %s", held)
	}
	return nil
}

func isInterface(t *core.Type) bool { return t.Kind == core.Interface }

// needsCheck spares a walk through values that hold no range and no interface.
var needsCheck = core.PerType(func(t *core.Type) bool {
	return t.Reaches((*core.Field).Loads, func(t *core.Type) bool {
		return isInterface(t) || slices.ContainsFunc(t.Props, func(f *core.Field) bool { return f.Flags&core.Ranged != 0 })
	})
})

// readOnly returns an error if replacing the t at old with the one at next would
// change a readonly property inside it. What comes and goes whole is not
// compared: elements of slices and maps, a nil, an interface's value of another type.
func (c *checker) readOnly(r core.Reach, t *core.Type, old, next mem.Addr) (err error) {
	if c.depth >= core.MaxNesting {
		return core.ErrTooDeep
	}
	c.depth++
	mem.Descend(c.depth)
	defer func() { c.depth-- }()
	switch t.Kind {
	case core.Array:
		for i := 0; i < t.Len && !t.Elem.IsScalar() && err == nil; i++ {
			err = c.readOnly(r, t.Elem, t.Elem.Index(old, i), t.Elem.Index(next, i))
		}
	case core.Pointer:
		old, next, r = old.Deref(), next.Deref(), r.Behind(t)
		if old != next && !old.IsNil() && r.IsOwn() && c.isNew(r, container{t: t, at: next}) {
			return c.readOnly(r, t.Elem, old, next)
		}
	case core.Interface:
		if held := t.Dynamic(old); held != nil && held == t.Dynamic(next) && held.IsRegisteredStruct() {
			return c.readOnly(r, held, held.Box(t.Value(old).Elem()), held.Box(t.Value(next).Elem()))
		}
	case core.Struct:
		for i := 0; i < len(t.Props) && err == nil; i++ {
			f := t.Props[i]
			if f.Flags&core.ReadOnly == 0 {
				err = c.readOnly(r.Field(t, f), f.Type, old.Add(f.Offset), next.Add(f.Offset))
			} else if !Equal(f.Type, old.Add(f.Offset), next.Add(f.Offset)) {
				err = fmt.Errorf("%s is readonly", f.Name)
			}
		}
	}
	return err
}
