package content

import (
	"cmp"
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/yamltree"
)

// mentions calls visit for each scalar among an object's values.
func (o *object) mentions(visit func(*node)) {
	for _, e := range o.Value.Entries {
		if isProperty(e.Key) || e.Key.Value == keyValues || e.Key.Value == keyOuter {
			e.Value.Scalars(visit)
		}
	}
}

// Unreached returns the ids of the objects that nothing leads to from the root.
// With no types at hand, any value that spells an object's path counts as a
// reference, unless the object is in unheld, which is a [Result.Unheld].
func (o *Outline) Unreached(unheld map[string]bool) map[string]bool {
	members := map[*object][]*object{}
	for _, obj := range o.objects {
		if obj.instance != nil {
			members[obj.instance] = append(members[obj.instance], obj)
		}
	}
	reached := make([]bool, len(o.objects))
	var queue []*object
	reach := func(obj *object) {
		if obj != nil && !reached[obj.index] && !unheld[cmp.Or(obj.instance, obj).id] {
			reached[obj.index] = true
			queue = append(queue, obj)
		}
	}
	reach(o.objects[0])
	for i := 0; i < len(queue); i++ {
		reach(queue[i].instance)
		for _, member := range members[queue[i]] {
			reach(member)
		}
		queue[i].mentions(func(n *node) { reach(o.holder(n.Value)) })
	}
	ids := map[string]bool{}
	for _, obj := range o.objects {
		if !reached[obj.index] && obj.id != "" {
			ids[obj.id] = true
		}
	}
	return ids
}

func (r *reader) hold(obj *object) { r.isHeld[cmp.Or(obj.instance, obj).index] = true }

func (r *reader) unheld() map[string]bool {
	ids := map[string]bool{}
	for _, obj := range r.objects {
		if obj.id != "" && !r.isHeld[obj.index] {
			ids[obj.id] = true
		}
	}
	return ids
}

// keepUnreached keeps the old text's objects that nothing led to. The collector
// may have taken them, and a designer who has yet to refer to one must not lose it.
func (w *writer) keepUnreached() {
	if w.old == nil {
		return
	}
	successor := make([]*draft, len(w.old.objects))
	for _, d := range w.byPath {
		if d.old != nil {
			successor[d.old.index] = d
		}
	}
	// An object can be kept as it is only if nothing inside it has lived on elsewhere.
	livesOn := make([]bool, len(successor))
	missing := false
	for i, obj := range slices.Backward(w.old.objects) {
		livesOn[i] = livesOn[i] || successor[i] != nil
		missing = missing || successor[i] == nil && (obj.id != "" || w.spared[obj])
		if livesOn[i] && obj.outer != nil {
			livesOn[obj.outer.index] = true
		}
	}
	if !missing {
		return
	}
	unreached := w.Config.AlsoSave
	var kept []*draft
	for i, obj := range w.old.objects {
		switch {
		case livesOn[i] || obj.outer == nil || successor[obj.outer.index] == nil:
		case successor[obj.outer.index].kept != nil:
			outer := successor[obj.outer.index]
			successor[i] = &draft{path: joinPath(outer.path, obj.Key.Value), kept: outer.kept}
		case (unreached[obj.id] || w.spared[obj]) && !successor[obj.outer.index].removed && w.byPath[joinPath(successor[obj.outer.index].path, obj.Key.Value)] == nil:
			successor[i] = &draft{key: obj.Key.Value, outer: successor[obj.outer.index], old: obj, kept: new(obj.entry)}
			w.place(successor[i])
			kept = append(kept, successor[i])
		}
	}
	for _, d := range kept {
		d.kept.Value = w.followMoves(d.kept.Value, successor)
	}
}

// followMoves returns an old object's text with today's paths for the objects that it mentions.
func (w *writer) followMoves(body *node, successor []*draft) *node {
	entries := slices.Clone(body.Entries)
	for i, e := range entries {
		switch {
		case e.Key.Value == keyInner:
			inner := slices.Clone(e.Value.Entries)
			for j := range inner {
				inner[j].Value = w.followMoves(inner[j].Value, successor)
			}
			entries[i].Value = e.Value.With(inner)
		case isProperty(e.Key):
			entries[i].Value = yamltree.Replace(e.Value, func(n *node) *node {
				moved := w.followMove(n, successor)
				if d := w.byPath[moved.Value]; d != nil && d.removed {
					return yamltree.Null()
				}
				return moved
			})
		}
	}
	return body.With(entries)
}

func (w *writer) followMove(n *node, successor []*draft) *node {
	obj := w.old.holder(n.Value)
	switch {
	case obj == nil || obj.outer == nil || !strings.HasPrefix(n.Value, obj.path):
		return n
	case successor[obj.index] != nil:
		return textNode(successor[obj.index].path+n.Value[len(obj.path):], n)
	case obj.instance != nil:
		return n
	}
	return yamltree.Null()
}
