package codec

import (
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/override"
	"github.com/marrow/marrow/internal/wire"
)

// Revert gives h the prefab's value at a path. With "" it does so for all of h
// and of the prefab's objects inside it, and makes again those that are gone.
func Revert(h *core.Header, path string) error {
	if err := checkMember(h); err != nil {
		return err
	}
	_, err := rewriteWith(h.Heap, originOf(h).instance.template.config, func(r *rewrite) {
		v, index, change := r.changeOfObject(h)
		if strings.TrimSpace(path) == "" {
			r.revertAll(v, index)
		} else {
			r.revertLeaves(v, index, change, r.leavesAt(h, index, change, path))
		}
	})
	return err
}

// A reversion lays out some of a view's nodes, with their references to the others.
type reversion struct {
	*rewrite
	view  *comparison
	slots map[int32]int32 // by the view's node
}

// link turns one of the view's numbers into a node.
func (r *reversion) link(number int32) int32 {
	if slot, known := r.slots[number]; known {
		return slot
	}
	switch {
	case number < 0:
		return number
	case int(number) >= len(r.view.objects) || r.isMember(r.view, number):
		return r.nodeOutside(r.view.objectOf(number))
	}
	r.slots[number] = r.add(node{outer: wire.NoOuter}, 0)
	return r.slots[number]
}

// baseOuter returns the node of the nearest of a member's outers in the prefab that is there, and not inside it.
func (r *reversion) baseOuter(index int32) int32 {
	v := r.view
	at := v.laid.nodes[index].outer
	for at > 0 && (!r.isMember(v, at) || v.objects[at].IsIn(v.objects[index])) {
		at = v.laid.nodes[at].outer
	}
	return r.link(at)
}

func (r *rewrite) revertLeaves(v *comparison, index int32, c change, leaves []string) {
	h, n, lib := v.objects[index], v.laid.nodes[index], r.assembly.lib
	slices.Sort(leaves)
	rev := &reversion{r, v, map[int32]int32{index: 0}}
	r.bind(r.add(node{outer: wire.NoOuter}, 0), h)
	r.nodes[0].body = n.body // so that it counts as there
	c.relink(rev.link)
	reverted := lib.withValues(node{body: &body{class: n.class, name: h.ChosenName(), form: lib.form(n.form.classCodec, nil)}, outer: wire.NoOuter},
		lib.rules(leaves).Merge(c.saved, c.base, c.base))
	if slices.Contains(leaves, pinName) {
		reverted.name, reverted.outer = n.name, r.nodeOutside(h.Outer)
	}
	if slices.Contains(leaves, pinOuter) {
		reverted.outer = rev.baseOuter(index)
	}
	r.nodes[0] = reverted
	r.allocated = func([]*core.Header) {
		r.setPins(h, slices.DeleteFunc(slices.Clone(c.pins), func(pin string) bool {
			return slices.ContainsFunc(leaves, func(leaf string) bool { return override.IsWithin(pin, leaf) || override.IsWithin(leaf, pin) })
		}))
	}
}

func (r *rewrite) setPins(h *core.Header, pins []string) {
	o := originOf(h)
	old := o.pinned()
	r.undo = append(r.undo, func() { o.setPins(old) })
	o.setPins(pins)
}

func (r *rewrite) revertAll(v *comparison, top int32) {
	rev := &reversion{r, v, map[int32]int32{}}
	indices := v.laid.tree(top)
	for _, index := range indices {
		rev.slots[index] = r.add(node{}, 0)
		if r.isMember(v, index) && v.objects[index].IsValid() { // a suspended one is made again, like one that is gone
			r.bind(rev.slots[index], v.objects[index])
		}
	}
	for _, index := range indices {
		n := v.laid.nodes[index]
		b := *n.body
		b.refs = make([]int32, len(n.refs))
		for ref := range b.refs {
			b.refs[ref] = rev.link(n.target(int32(ref)))
		}
		outer := int32(wire.NoOuter)
		if index != top {
			outer = rev.link(n.outer)
		} else if top > 0 {
			outer = rev.baseOuter(top)
		}
		r.nodes[rev.slots[index]] = node{body: &b, outer: outer}
	}
	r.allocated = func(objects []*core.Header) {
		for _, index := range indices {
			if h := objects[rev.slots[index]]; h == v.objects[index] && h != nil {
				r.setPins(h, nil)
			} else if h != nil {
				r.adopt(v, index, h)
			}
		}
	}
}

// adopt makes a new object the one of a view's node.
func (r *rewrite) adopt(v *comparison, index int32, h *core.Header) {
	old := v.objects[index]
	r.undo = append(r.undo, func() { v.objects[index] = old })
	v.objects[index], h.NeedExtra().Origin = h, &origin{instance: v.instance, index: v.start + index}
}
