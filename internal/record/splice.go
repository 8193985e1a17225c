package record

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
)

// A splicePatch replaces a stretch of a slice with one of any length. It writes
// to a new array, since others may share the old one.
type splicePatch struct {
	at         int
	held, left core.Box
	length     int  // of the slice as it was left
	heldNil    bool // the slice is to be nil, if it is empty
}

// shortStretch is the longest one that is searched for all over a list that the game has shifted.
const shortStretch = 8

// commonEnds counts the elements that two lists have in common at their starts, and then at their ends.
func commonEnds(n, m int, same func(i, j int) bool) (prefix, suffix int) {
	for prefix < min(n, m) && same(prefix, prefix) {
		prefix++
	}
	for prefix+suffix < min(n, m) && same(n-1-suffix, m-1-suffix) {
		suffix++
	}
	return prefix, suffix
}

func newSplicePatch(s spot, old mem.Addr, c *core.Copier) (p *splicePatch, err error) {
	was, is := runOf(s.t, old), runOf(s.t, s.at)
	prefix, suffix := commonEnds(was.n, is.n, func(i, j int) bool {
		return mem.SameBytes(was.at(i), is.at(j), is.elem.Size) || everything.Equal(s.reach.Of(s.t), is.elem, was.at(i), is.at(j))
	})
	p = &splicePatch{at: prefix, length: is.n, heldNil: was.first.IsNil()}
	p.held, err = s.copyStretch(c, old, prefix, was.n-suffix)
	if err == nil {
		p.left, err = s.copyStretch(c, s.at, prefix, is.n-suffix)
	}
	return p, err
}

// copyStretch copies some elements of a slice that could lie at s.
func (s spot) copyStretch(c *core.Copier, slice mem.Addr, from, to int) (core.Box, error) {
	stretch := s.t.Box(s.t.Value(slice).Slice(from, to))
	return s.part(s.reach.Of(s.t), listOf(&s), mem.Addr{}).copy(c, stretch)
}

// has reports whether the slice at s has a stretch at an index.
func (s *spot) has(stretch run, at int) bool {
	list := runOf(s.t, s.at)
	if at < 0 || at+stretch.n > list.n {
		return false
	}
	for i := range stretch.n {
		if !prop.Properties.Equal(s.reach.Of(s.t), list.elem, stretch.at(i), list.at(at+i)) {
			return false
		}
	}
	return true
}

func (p *splicePatch) isAt(s *spot) bool {
	held, left, err := s.carryRuns(&p.held, &p.left)
	return err == nil && runOf(s.t, s.at).n == p.length-left.n+held.n && s.has(held, p.at) && held.n+left.n > 0
}

func (p *splicePatch) isLeftAt(s *spot) bool {
	_, left, err := s.carryRuns(&p.held, &p.left)
	return err == nil && runOf(s.t, s.at).n == p.length && s.has(left, p.at)
}

// find returns where the stretch that p left is now, or -1.
func (p *splicePatch) find(s *spot, left, held run) int {
	n := runOf(s.t, s.at).n
	unmoved := n == p.length && !s.shifted
	switch {
	case left.n == 0:
		return min(p.at, n)
	case s.has(left, p.at), unmoved && left.n == held.n:
		return p.at
	case s.has(left, p.at+n-p.length):
		return p.at + n - p.length
	case isReference(left.elem):
		return -1 // those are merged one by one
	}
	for at := n - left.n; at >= 0 && left.n <= shortStretch; at-- {
		if s.has(left, at) {
			return at
		}
	}
	if unmoved {
		return p.at // the game has changed them in place
	}
	return -1
}

func isReference(t *core.Type) bool { return t.Kind == core.Object || t.Kind == core.WeakRef }

func (p *splicePatch) swap(s *spot, c *copiers) error {
	held, left, err := s.carryRuns(&p.held, &p.left)
	if err != nil || s.t.Kind != core.Slice {
		return cmp.Or(err, errNoPlace)
	}
	list, wasNil := s.t.Value(s.at), s.at.Deref().IsNil()
	taken := p.left
	switch at := p.find(s, left, held); {
	case (left.n == 0 || at < 0) && p.isAt(s): // two records may lead to one slice
	case left.n == 0 && s.shrunk:
		return errShifted
	case at >= 0:
		var put core.Box
		taken, err = s.copyStretch(&c.out, s.at, at, at+left.n)
		if err == nil {
			put, err = s.copyStretch(&c.in, p.held.Addr(), 0, held.n)
		}
		if err != nil {
			return err
		}
		list.Set(concat(s.t, list.Slice(0, at), s.t.Value(put.Addr()), list.Slice(at+left.n, list.Len())))
		p.at = at
	case isReference(held.elem):
		s.mergeReferences(p.at, left, held)
	default:
		return errShifted
	}
	if list.Len() == 0 && p.heldNil {
		list.SetZero()
	}
	p.held, p.left, p.length, p.heldNil = taken, p.held, list.Len(), wasNil
	return nil
}

func concat(t *core.Type, parts ...reflect.Value) reflect.Value {
	n := 0
	for _, part := range parts {
		n += part.Len()
	}
	whole := reflect.MakeSlice(t.Go, 0, n)
	for _, part := range parts {
		whole = reflect.AppendSlice(whole, part)
	}
	return whole
}

func (s *spot) mergeReferences(at int, left, held run) {
	elements := func(r run) []mem.Addr {
		list := make([]mem.Addr, r.n)
		for i := range list {
			list[i] = r.at(i)
		}
		return list
	}
	identity := func(a mem.Addr) any { return held.elem.Value(a).Interface() }
	merged := merge(elements(runOf(s.t, s.at)), at, elements(left), elements(held), identity)
	first := s.t.MakeSlice(s.at, len(merged))
	for i, element := range merged {
		held.elem.Set(held.elem.Index(first, i), element)
	}
}

// merge replaces the stretch out, which was at an index, with the stretch in. The
// list may have changed since: what has been added stays, and what has been removed stays out.
func merge[T any](list []T, at int, out, in []T, identity func(T) any) []T {
	missing := map[any]int{}
	for _, element := range out {
		missing[identity(element)]++
	}
	takeMissing := func(element T) bool {
		id := identity(element)
		if missing[id] == 0 {
			return false
		}
		missing[id]--
		return true
	}
	kept, found := make([]T, 0, len(list)+len(in)), false
	for _, element := range list {
		if !takeMissing(element) {
			kept = append(kept, element)
		} else if !found {
			at, found = len(kept), true
		}
	}
	return slices.Insert(kept, min(at, len(kept)), slices.DeleteFunc(slices.Clone(in), takeMissing)...)
}
