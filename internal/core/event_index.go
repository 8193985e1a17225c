package core

// shortList is how many bindings are quicker to search than to index.
const shortList = 32

// A bindingIndex finds one listener's bindings in a long list. It describes the
// list's array, so it also serves a shallow copy whose list is shorter. It is
// filled at first need: binding closures and broadcasting never pay for it.
type bindingIndex struct {
	places  map[bindingGroup][]int // rising; those of removed bindings may be left out
	covered int                    // how much of the array it has seen
}

// A bindingGroup is a listener's bindings by name, or else its closures.
type bindingGroup struct {
	listener Weak
	named    bool
}

func (b *Binding) group() bindingGroup { return bindingGroup{b.Listener, b.Function != ""} }

func (x *bindingIndex) cover(bindings []*Binding) {
	if x.places == nil {
		x.places = map[bindingGroup][]int{}
	}
	for ; x.covered < len(bindings); x.covered++ {
		group := bindings[x.covered].group()
		x.places[group] = append(x.places[group], x.covered)
	}
}

// find returns the first binding of the group that is not removed and matches, or nil.
func (e *Event) find(group bindingGroup, match func(*Binding) bool) *Binding {
	if e.index == nil {
		for _, b := range e.Bindings {
			if b.group() == group && !b.Removed && match(b) {
				return b
			}
		}
		return nil
	}
	e.index.cover(e.Bindings)
	for _, place := range e.index.places[group] {
		if place < len(e.Bindings) && !e.Bindings[place].Removed && match(e.Bindings[place]) {
			return e.Bindings[place]
		}
	}
	return nil
}

// remove marks the listener's bindings as removed, and calls removed with each.
func (e *Event) remove(listener Weak, removed func(*Binding)) {
	for _, group := range [...]bindingGroup{{listener, true}, {listener, false}} {
		e.find(group, func(b *Binding) bool {
			b.Removed = true
			removed(b)
			return false
		})
		// A listener that comes and goes must not pass all its earlier bindings each time.
		if e.index != nil && e.index.covered == len(e.Bindings) {
			delete(e.index.places, group)
		}
	}
}
