package record

import (
	"cmp"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
)

// A patch is the other value of one leaf. It holds what a swap will put in, and
// where the game may shift things meanwhile, also what it left there.
type patch interface {
	swap(*spot, *copiers) error
	// isAt reports whether the spot has what the patch holds already.
	isAt(*spot) bool
	// isLeftAt reports whether the spot has what the last swap left. It is asked only inside a list.
	isLeftAt(*spot) bool
}

// copiers serve a whole swap, so that leaves that shared a value still do.
type copiers struct{ out, in core.Copier }

// A valuePatch replaces a value whole, or adds or deletes a map's entry.
type valuePatch struct {
	held, left core.Box
	inList     bool // only then is left kept
}

func newValuePatch(s spot, old mem.Addr, r route, c *core.Copier) (p *valuePatch, err error) {
	p = &valuePatch{inList: slices.ContainsFunc(r, func(h hop) bool { return h.length > 0 })}
	p.held, err = s.copy(c, old)
	if err == nil && p.inList {
		p.left, err = s.copy(c, s.at)
	}
	return p, err
}

func (p *valuePatch) isAt(s *spot) bool {
	held, err := s.carry(s.t, &p.held)
	return err == nil && s.holds(everything, held)
}

func (p *valuePatch) isLeftAt(s *spot) bool {
	left, err := s.carry(s.t, &p.left)
	return err == nil && s.holds(prop.Properties, left)
}

func (p *valuePatch) swap(s *spot, c *copiers) error {
	held, err := s.carry(s.t, &p.held)
	if err != nil {
		return err
	}
	if s.shifted && (!p.isLeftAt(s) || s.shrunk && s.at.IsNil()) {
		return errShifted
	}
	taken, err := s.copy(&c.out, s.at)
	if err != nil {
		return err
	}
	if held.IsNil() {
		s.at = held
	} else {
		s.at = cmp.Or(s.at, s.t.New())
		if err := c.in.CopyAs(s.reach, s.t, s.at, held); err != nil {
			return err
		}
	}
	if p.inList {
		p.left = p.held
	}
	p.held = taken
	return nil
}

// A run is elements that lie side by side.
type run struct {
	elem  *core.Type
	first mem.Addr
	n     int
}

func runOf(list *core.Type, a mem.Addr) run {
	first, n := list.Elements(a)
	return run{list.Elem, first, n}
}

func (r run) at(i int) mem.Addr { return r.elem.Index(r.first, i) }

// listOf returns the type of the slices that a patch of the list at s keeps its elements in.
func listOf(s *spot) *core.Type { return core.Container(nil, s.t.Elem) }

// carryRuns is carry for the two boxes of a list's patch.
func (s *spot) carryRuns(held, left *core.Box) (heldRun, leftRun run, err error) {
	if s.at.IsNil() {
		return run{}, run{}, errPartGone
	}
	if !s.t.IsList() {
		return run{}, run{}, errNoPlace
	}
	list := listOf(s)
	_, heldErr := s.carry(list, held)
	_, leftErr := s.carry(list, left)
	if err := cmp.Or(heldErr, leftErr); err != nil {
		return run{}, run{}, err
	}
	return runOf(list, held.Addr()), runOf(list, left.Addr()), nil
}

// An elementsPatch changes some elements of a list that holds no pointers.
type elementsPatch struct {
	indices    []int
	held, left core.Box
	length     int
}

func newElementsPatch(s spot, old mem.Addr) *elementsPatch {
	was, is := runOf(s.t, old), runOf(s.t, s.at)
	p := &elementsPatch{length: is.n}
	for i := range is.n {
		if !mem.SameBytes(was.at(i), is.at(i), is.elem.Size) {
			p.indices = append(p.indices, i)
		}
	}
	pick := func(from run) core.Box {
		box := core.NewBox(s.reach, listOf(&s))
		first := box.Type().MakeSlice(box.Addr(), len(p.indices))
		for k, i := range p.indices {
			from.elem.Set(from.elem.Index(first, k), from.at(i))
		}
		return box
	}
	p.held, p.left = pick(was), pick(is)
	return p
}

// has reports whether the list at s has these elements at p's indices.
func (p *elementsPatch) has(s *spot, elements run) bool {
	list := runOf(s.t, s.at)
	for k, i := range p.indices {
		if i >= list.n || !prop.Properties.Equal(s.reach, list.elem, elements.at(k), list.at(i)) {
			return false
		}
	}
	return true
}

func (p *elementsPatch) isAt(s *spot) bool {
	held, _, err := s.carryRuns(&p.held, &p.left)
	return err == nil && p.has(s, held)
}

func (p *elementsPatch) isLeftAt(s *spot) bool {
	_, left, err := s.carryRuns(&p.held, &p.left)
	return err == nil && p.has(s, left)
}

// hasMoved reports whether the game has reordered the slice at s, by the first
// element that is not as it was left.
func (p *elementsPatch) hasMoved(s *spot, left run) bool {
	list := runOf(s.t, s.at)
	for k, index := range p.indices {
		isAt := func(i int) bool { return prop.Properties.Equal(s.reach, list.elem, left.at(k), list.at(i)) }
		if !isAt(index) {
			return isAtOneOf(list.n, isAt)
		}
	}
	return false
}

func (p *elementsPatch) swap(s *spot, _ *copiers) error {
	held, left, err := s.carryRuns(&p.held, &p.left)
	if err != nil {
		return err
	}
	list := runOf(s.t, s.at)
	if (s.shifted || list.n != p.length) && !p.has(s, left) {
		return errShifted
	}
	if s.t.Kind == core.Slice && p.hasMoved(s, left) {
		return errShifted
	}
	opensAll := func(difference) bool { return true }
	rotate := func(t *core.Type, held, left, current mem.Addr) {
		t.Set(left, held)
		t.Set(held, current)
		t.Set(current, left)
	}
	for k, i := range p.indices {
		if !list.elem.HoldsPartsInPlace() {
			rotate(list.elem, held.at(k), left.at(k), list.at(i))
			continue
		}
		diff(everything, s.reach, list.elem, held.at(k), left.at(k), opensAll, func(d difference) {
			rotate(d.Type, d.A, d.B, list.at(i).Add(d.A.Number()-held.at(k).Number()))
		})
	}
	p.length = list.n
	return nil
}

// An eventPatch changes an event's bindings by name, and brings back closures
// that were lost when the event was overwritten. It leaves other closures alone.
type eventPatch struct {
	at         int
	held, left []*core.Binding `uprop:"untraced"`
}

// identityOf makes two bindings of one function of one listener the same.
func identityOf(b *core.Binding) any {
	if b.Function == "" || b.Removed {
		return b
	}
	return core.NamedBinding{Listener: b.Listener.Peek(), Function: b.Function}
}

// bound copies a list without the bindings that have ended.
func bound(bindings []*core.Binding) []*core.Binding {
	return slices.DeleteFunc(slices.Clone(bindings), func(b *core.Binding) bool { return !b.IsBound() })
}

func newEventPatch(old, current *core.Event) *eventPatch {
	held := bound(old.Bindings)
	left := slices.DeleteFunc(bound(current.Bindings), func(b *core.Binding) bool { return b.Function == "" && !old.Has(b) })
	prefix, suffix := commonEnds(len(held), len(left), func(i, j int) bool { return identityOf(held[i]) == identityOf(left[j]) })
	return &eventPatch{prefix, core.CopyBindings(held[prefix : len(held)-suffix]), core.CopyBindings(left[prefix : len(left)-suffix])}
}

func (p *eventPatch) apply(s *spot) []*core.Binding {
	merged := merge(mem.At[core.Event](s.at).Unspent(), p.at, bound(p.left), core.CopyBindings(p.held), identityOf)
	seen := map[any]bool{} // the game may have bound one again
	return slices.DeleteFunc(merged, func(b *core.Binding) bool {
		isRepeat := seen[identityOf(b)]
		seen[identityOf(b)] = true
		return isRepeat
	})
}

func (p *eventPatch) isAt(s *spot) bool {
	same := func(a, b *core.Binding) bool { return identityOf(a) == identityOf(b) }
	return s.t.Kind == core.EventList && !s.at.IsNil() && slices.EqualFunc(p.apply(s), mem.At[core.Event](s.at).Unspent(), same)
}

func (p *eventPatch) isLeftAt(*spot) bool { return true } // listeners come and go, so they tell nothing

func (p *eventPatch) swap(s *spot, _ *copiers) error {
	switch {
	case s.at.IsNil():
		return errPartGone
	case s.t.Kind != core.EventList:
		return errNoPlace
	case s.shrunk:
		return errShifted
	}
	mem.At[core.Event](s.at).Replace(p.apply(s))
	p.held, p.left = p.left, p.held
	return nil
}
