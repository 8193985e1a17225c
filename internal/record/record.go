package record

import (
	"cmp"
	"errors"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
)

// A Record holds another value for one property of an object, or for a part of
// one, to be swapped with the object's. At first that is a whole copy, and
// after [Record.KeepChanged] only the leaves that differ. The collector traces
// it just as it does the property.
type Record struct {
	Name  string // of the property
	route route  // from there to the part

	whole   *snapshot    // nil once only changes are kept
	stretch *splicePatch // in place of whole, if the part is some elements of a slice
	changes changes
	swapped bool
}

// A snapshot is a deep copy of a part.
type snapshot struct {
	value   core.Box              // empty for a map's entry that is not there
	origins map[mem.Addr]mem.Addr // of the copy's pointers, slices and maps
	nilMap  bool                  // the part is an entry of a map that is nil
	swapped bool
}

var errNoPlace = errors.New("the property has been removed, or can no longer hold the value")

// New copies what a path leads to inside h. It may end in a key that its
// map lacks. The record is nil for what is never recorded: an untraced field,
// the inside of a shared one, and a transient one that can't be copied.
func New(h *core.Header, source string) (*Record, error) {
	path, err := prop.ParsePath(source)
	if err != nil {
		return nil, err
	}
	f := h.Class.Prop(path[0].Name)
	if f == nil {
		return nil, prop.NoProperty(h.Class.Name, path[0].Name, h.Class.Props)
	}
	if f.IsConcurrent() {
		return nil, nil
	}
	r := &Record{Name: f.Name}
	path, err = r.holdStretch(spotOf(h, f), path)
	if err == nil && path == nil {
		return r, nil
	}
	if err == nil {
		r.route, err = spotOf(h, f).routeTo(nil, path[1:])
	}
	if err == errUnrecorded {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	r.route = spotOf(h, f).aroundLinks(r.route)
	r.whole, err = r.snapshot(spotOf(h, f))
	if err != nil && !f.Loads() {
		return nil, nil
	}
	return r, err
}

func (r *Record) snapshot(root spot) (*snapshot, error) {
	s := &snapshot{origins: map[mem.Addr]mem.Addr{}}
	return s, root.follow(r.route, func(part *spot) (err error) {
		s.nilMap = part.inNilMap
		s.value, err = part.copy(&core.Copier{Closures: true, Origins: s.origins}, part.at)
		return err
	})
}

// root finds the property, which a script's reload may have renamed.
func (r *Record) root(h *core.Header) (spot, bool) {
	f := h.Class.Prop(r.Name)
	if f == nil {
		at := slices.IndexFunc(h.Class.Props, func(f *core.Field) bool { return slices.Contains(f.Was, r.Name) })
		if at < 0 {
			return spot{}, false
		}
		f = h.Class.Props[at]
	}
	r.Name = f.Name
	return spotOf(h, f), true
}

// KeepChanged forgets what h still has, and reports whether anything is left.
func (r *Record) KeepChanged(h *core.Header) bool {
	root, found := r.root(h)
	if !found {
		return false
	}
	if r.stretch != nil && !r.endStretch(root) {
		return false
	}
	if r.whole == nil {
		return r.changes.keepChanged(root)
	}
	unchanged := false
	err := root.follow(r.route, func(part *spot) error {
		old, err := part.carry(part.t, &r.whole.value)
		unchanged = err == nil && part.holds(prop.Properties, old)
		return err
	})
	if unchanged || err == errNoPlace && len(r.route) == 0 {
		return false
	}
	// What can't be compared stays whole, and a swap says why.
	if changes, err := r.whole.changes(root, r.route); err == nil {
		r.whole, r.changes, r.swapped = nil, changes, false
	}
	return true
}

// Swap exchanges r's values with h's. One that fails sits out the next swap,
// which would otherwise take it the wrong way.
func (r *Record) Swap(h *core.Header) error {
	r.swapped = !r.swapped
	root, found := r.root(h)
	if found && r.stretch != nil {
		r.endStretch(root)
	}
	switch {
	case r.whole == nil && r.changes.areAll(r.swapped), r.whole != nil && r.whole.swapped == r.swapped:
		return nil
	case !found:
		return errNoPlace
	case r.whole == nil:
		return r.changes.swap(root, r.swapped)
	}
	current, copyErr := r.snapshot(root)
	changes, err := r.whole.changes(root, r.route)
	if err := cmp.Or(copyErr, err); err != nil {
		return err
	}
	current.swapped, r.whole = r.swapped, current
	return changes.swap(root, true)
}
