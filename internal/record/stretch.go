package record

import (
	"fmt"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/prop"
)

// holdStretch copies only some elements of a slice, if the path ends in their
// bounds. It returns what is left to copy whole: nil, the path as it was, or the
// path of a slice that is linked, or lies behind a pointer or in an interface.
func (r *Record) holdStretch(root spot, path prop.Path) (rest prop.Path, err error) {
	last := len(path) - 1
	from, to, hasBounds := path[last].Bounds()
	if !hasBounds {
		return path, nil
	}
	way, err := root.routeTo(nil, path[1:last])
	if err != nil {
		return nil, err
	}
	rest = path
	err = root.follow(way, func(outside *spot) error {
		return outside.inside(func(list spot) (err error) {
			switch {
			case list.t.Kind != core.Slice || list.reach == core.ReachShared:
				return nil
			case from < 0 || from > to || to > list.at.Slice().Len:
				return fmt.Errorf("there are no elements [%d:%d] among %d", from, to, list.at.Slice().Len)
			case list.t != outside.t || isLinked(list.reach, list.t):
				rest = path[:last]
				return nil
			}
			rest = nil
			r.stretch = &splicePatch{at: from, length: list.at.Slice().Len, heldNil: list.at.Deref().IsNil()}
			r.route = way
			r.stretch.held, err = outside.copyStretch(&core.Copier{Closures: true}, list.at, from, to)
			return err
		})
	})
	return rest, err
}

// endStretch finds what has taken the place of the stretch, by the slice's new
// length, and reports whether that differs. From then on it is a change like any other.
func (r *Record) endStretch(root spot) (changed bool) {
	p := r.stretch
	r.stretch = nil
	_ = root.follow(r.route, func(s *spot) (err error) { // a slice that has gone has no change to take back
		if s.at.IsNil() || s.t.Kind != core.Slice {
			return nil
		}
		n, held := s.at.Slice().Len, p.held.Addr().Slice().Len
		end := p.at + held + n - p.length
		if end < p.at || end == p.at && held == 0 {
			return nil
		}
		p.length = n
		p.left, err = s.copyStretch(&core.Copier{Closures: true}, s.at, p.at, end)
		changed = err == nil
		return err
	})
	if changed {
		r.changes.leaves = []leaf{{route: r.route, patch: p}}
	}
	return changed
}
