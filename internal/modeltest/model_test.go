package modeltest_test

import (
	"maps"
	"slices"

	"github.com/marrow/marrow/uobject"
)

// A record is what the model expects of one object.
type record struct {
	unit       *Unit
	scripted   bool
	numbers    map[string]int
	references map[string]*record
	dead       bool
	hiddenBy   *presence // the change that has suspended it
}

func newRecord(unit *Unit, scripted bool) *record {
	return &record{unit: unit, scripted: scripted, numbers: map[string]int{}, references: map[string]*record{}}
}

func (r *record) isValid() bool { return r != nil && !r.dead && r.hiddenBy == nil }

func (r *record) paths(all []string) []string {
	if r.scripted {
		return all
	}
	return all[:len(all)-1]
}

// isIn asks the heap, since the model does not follow outers.
func (r *record) isIn(outer *record) bool {
	for obj := uobject.Any(r.unit); obj != nil; obj = obj.UObject().Outer() {
		if obj.UObject() == outer.unit.UObject() {
			return true
		}
	}
	return false
}

// reached lists r and all that it leads to through records that pass.
func (r *record) reached(passes func(*record) bool) []*record {
	list := []*record{r}
	for i := 0; i < len(list); i++ {
		for _, path := range referencePaths {
			if next := list[i].references[path]; next != nil && passes(next) && !slices.Contains(list, next) {
				list = append(list, next)
			}
		}
	}
	return list
}

// clone copies what a save of r holds.
func (r *record) clone() *record {
	copies := map[*record]*record{}
	for _, old := range r.reached((*record).isValid) {
		copies[old] = newRecord(nil, old.scripted)
		maps.Copy(copies[old].numbers, old.numbers)
	}
	for old, copied := range copies {
		for path, target := range old.references {
			copied.references[path] = copies[target]
		}
	}
	return copies[r]
}

// A change is its own inverse, and reports whether it could be made.
type change interface{ swap() bool }

type edit struct {
	of        *record
	path      string
	number    int
	reference *record
}

func (e *edit) swap() bool {
	e.number, e.of.numbers[e.path] = e.of.numbers[e.path], e.number
	e.reference, e.of.references[e.path] = e.of.references[e.path], e.reference
	return !e.of.dead
}

type presence struct {
	top     *record
	members []*record
}

func (p *presence) swap() bool {
	if p.top.dead {
		return false
	}
	from, to := p, (*presence)(nil)
	if p.top.hiddenBy == nil {
		from, to = to, from
	}
	for _, r := range p.members {
		if r.hiddenBy == from {
			r.hiddenBy = to
		}
	}
	return true
}

type step []change

const historyLimit = 6

// A model is a heap and its history, in the plainest terms.
type model struct {
	root         *record
	records      []*record // oldest first
	done, undone []step
}

func (m *model) inside(top *record) []*record {
	return slices.DeleteFunc(slices.Clone(m.records), func(r *record) bool { return r.dead || !r.isIn(top) })
}

func (m *model) destroy(top *record) {
	for _, r := range m.inside(top) {
		r.dead = true
	}
}

func (m *model) forget(steps ...step) {
	for _, c := range slices.Concat(steps...) {
		if p, isPresence := c.(*presence); isPresence && p.top.hiddenBy == p {
			m.destroy(p.top)
		}
	}
}

func (m *model) commit(s step) {
	m.forget(m.undone...)
	m.done, m.undone = append(m.done, s), nil
	if len(m.done) > historyLimit {
		m.forget(m.done[0])
		m.done = m.done[1:]
	}
}

// reverse takes a step back, leaves it ready for the opposite, and reports whether all of it could be done.
func (s step) reverse() (whole bool) {
	slices.Reverse(s)
	whole = true
	for _, c := range s {
		whole = c.swap() && whole
	}
	return whole
}
