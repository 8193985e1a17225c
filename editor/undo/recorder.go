package undo

import (
	"strings"

	"github.com/marrow/marrow/uobject"
)

// A part is a property of an object, or a path inside one.
type part struct {
	object *uobject.Object
	path   string
}

// enclosing yields the parts that p is inside: for Items[2].Count, Items and Items[2].
func (p part) enclosing(yield func(part) bool) {
	for i, c := range p.path {
		if (c == '.' || c == '[') && !yield(part{p.object, strings.TrimSpace(p.path[:i])}) {
			return
		}
	}
}

// A recorder keeps a transaction's edits so that no change is in two of them.
type recorder struct {
	edits  []*edit
	has    map[part]bool
	inside map[part][]*edit // the edits of smaller parts of each
}

func (r *recorder) covers(p part) bool {
	for larger := range p.enclosing {
		if r.has[larger] {
			return true
		}
	}
	return r.has[p]
}

// record copies p as it is now, unless an earlier copy covers it.
func (r *recorder) record(p part) error {
	p.path = strings.TrimSpace(p.path)
	if r.covers(p) {
		return nil
	}
	state, err := uobject.StateOf(p.object, p.path)
	if err != nil {
		return err
	}
	if r.has == nil {
		r.has, r.inside = map[part]bool{}, map[part][]*edit{}
	}
	for _, smaller := range r.inside[p] {
		smaller.end() // from here on, its changes are the new edit's
	}
	e := &edit{state: state}
	r.edits, r.has[p] = append(r.edits, e), true
	for larger := range p.enclosing {
		r.inside[larger] = append(r.inside[larger], e)
	}
	return nil
}

// finish returns the edits that changed something.
func (r *recorder) finish() (changes []change) {
	for _, e := range r.edits {
		e.end()
		if e.state != nil {
			changes = append(changes, e)
		}
	}
	return changes
}
