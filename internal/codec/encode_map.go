package codec

import (
	"cmp"
	"errors"
	"reflect"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/internal/wire"
)

// A mapBuffer holds a map's entries where they have addresses.
type mapBuffer struct {
	keys, values mem.Addr
	order        []int
}

// entries copies the entries of the map at a. Put the buffer in c.spare when done.
func (c *goType) entries(a mem.Addr, pace *Pacer) *mapBuffer {
	m, buffer := c.t.Value(a), c.spare
	c.spare = nil
	if buffer == nil || cap(buffer.order) < m.Len() {
		run := func(t *core.Type) mem.Addr {
			return core.TypeOf(reflect.SliceOf(t.Go)).MakeSlice(mem.AddrOf(new(mem.SliceHeader)), m.Len())
		}
		buffer = &mapBuffer{run(c.t.Key), run(c.t.Elem), make([]int, 0, m.Len())}
	}
	buffer.order = buffer.order[:0]
	for iter, i := m.MapRange(), 0; i < cap(buffer.order) && iter.Next(); i++ {
		c.t.Key.Value(c.t.Key.Index(buffer.keys, i)).SetIterKey(iter)
		c.t.Elem.Value(c.t.Elem.Index(buffer.values, i)).SetIterValue(iter)
		buffer.order = append(buffer.order, i)
		pace.Tick()
	}
	return buffer
}

func (e *encoder) appendMap(b []byte, c *goType, a mem.Addr) []byte {
	buffer, key := c.entries(a, e.pace), c.t.Key
	if !isPlain(key) {
		e.linkKeys(c.key, buffer)
	}
	compare := func(i, j int) int {
		e.pace.Tick()
		return e.compareKeys(key, key.Index(buffer.keys, i), key.Index(buffer.keys, j))
	}
	slices.SortFunc(buffer.order, compare)
	b = wire.AppendLen(b, 2*len(buffer.order))
	e.cost += mapCost(c.t, len(buffer.order))
	for n, i := range buffer.order {
		if n > 0 && key.Kind != core.String && compare(buffer.order[n-1], i) == 0 {
			wire.Fail(errors.New("two keys of a map are the same in all that is saved of them"))
		}
		e.pace.Tick()
		hooks := e.hooks
		b = e.append(b, c.key, key.Index(buffer.keys, i))
		b = e.append(b, c.elem, c.t.Elem.Index(buffer.values, i))
		e.checkSize(b)
		if e.hooks > hooks {
			e.cost += hookCost + freshCost(key) + freshCost(c.t.Elem)
		}
	}
	c.spare = buffer
	return b
}

// linkKeys drops the entries whose keys refer to an object that is not saved, and numbers the other keys' objects.
func (e *encoder) linkKeys(key *goType, buffer *mapBuffer) {
	var objects []*core.Header
	buffer.order = slices.DeleteFunc(buffer.order, func(i int) (gone bool) {
		before := len(objects)
		e.walk(key, key.t.Index(buffer.keys, i), func(h *core.Header, how strength) {
			if e.Strict && how == strong && (h == nil || h.IsDefault()) {
				wire.Fail(errNoObject)
			}
			gone = gone || !e.links.isSaved(h, how)
			objects = append(objects, h)
		})
		if gone {
			objects = objects[:before]
		}
		return gone
	})
	e.links.numberKeys(objects)
}

// compareKeys orders two keys by what is saved of them.
func (e *encoder) compareKeys(t *core.Type, a, b mem.Addr) int {
	if t.IsScalar() && !t.Marshaled() {
		return prop.KeyOrder{}.Compare(t, a, b)
	}
	defer guard("a marshaler")
	return prop.KeyOrder{Objects: e.compareObjects, Saved: e.failAtKey}.Compare(t, a, b)
}

func (e *encoder) failAtKey(err error) {
	if err == core.ErrTooDeep {
		err = wire.TooDeep(min(e.Limits.Nesting, core.MaxNesting))
	}
	wire.Fail(err)
}

func (e *encoder) compareObjects(a, b *core.Header) int {
	place := func(h *core.Header) (rank int32, serial uint64) {
		if !h.Exists() {
			return 0, 0
		}
		return e.links.rank(h), h.Serial
	}
	rankA, serialA := place(a)
	rankB, serialB := place(b)
	return cmp.Or(cmp.Compare(rankA, rankB), cmp.Compare(serialA, serialB))
}
