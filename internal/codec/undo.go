package codec

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/marrow/marrow/internal/core"
)

// An undoMark is how a member stood to its prefab when an undo step copied its values.
type undoMark struct {
	_        core.Private
	instance *instance
	index    int32
	pins     []string
	// toggled has the pins that the step itself added or removed.
	toggled []string
	judged  bool
	// detached is set if the step itself detached the instance whose root this is.
	detached *detachment
	isUndone bool
}

// Mark implements [core.Origin].
func (o *origin) Mark(*core.Header) core.OriginMark {
	if o.instance == nil {
		return nil
	}
	return &undoMark{instance: o.instance, index: o.index, pins: o.pinned()}
}

func (m *undoMark) KeepChanged(h *core.Header) bool {
	m.toggled, m.judged = nil, true
	if d := detachmentOf(h); d != nil && d.instance == m.instance && originOf(h).instance == nil {
		m.detached = d
		return true
	}
	if checkMember(h) == nil {
		now := originOf(h).pinned()
		m.toggled = slices.DeleteFunc(slices.Concat(m.pins, now), func(pin string) bool { return hasPin(m.pins, pin) == hasPin(now, pin) })
	}
	return len(m.toggled) > 0
}

func hasPin(pins []string, pin string) bool {
	_, found := slices.BinarySearch(pins, pin)
	return found
}

func (m *undoMark) Swap(h *core.Header, swapValues func()) error {
	if !m.judged {
		m.KeepChanged(h)
	}
	if m.detached != nil {
		m.swapDetachment()
	}
	if _, _, isMember := viewOf(h, anyView); !isMember || m.detached != nil {
		swapValues()
		return nil
	}
	o := originOf(h)
	then, index, pins := m.instance, m.index, m.pins
	m.instance, m.index, m.pins = o.instance, o.index, o.pinned()
	if then == o.instance && slices.Equal(pins, m.pins) {
		swapValues()
		return nil
	}
	var stale []string
	swap := sync.OnceFunc(swapValues)
	err := inspect(h, func(c *comparer) {
		_, _, before := c.changeOfObject(h)
		swap()
		_, _, after := c.changeOfObject(h)
		swapped := slices.Clone(m.toggled)
		for _, leaf := range c.lib.rules(nil).Differences(before.saved, after.saved) {
			swapped = append(swapped, leaf.Path)
		}
		o.setPins(slices.DeleteFunc(slices.Clone(m.pins), func(pin string) bool { return slices.Contains(swapped, pin) }))
		o.addPins(slices.DeleteFunc(slices.Clone(swapped), func(leaf string) bool { return !hasPin(pins, leaf) })...)
		if then != o.instance {
			overrides := append(c.differencesFrom(then, index, h), o.pinned()...)
			stale = slices.DeleteFunc(swapped, func(leaf string) bool { return slices.Contains(overrides, leaf) })
		}
	})
	swap()
	if err != nil || len(stale) == 0 {
		return err
	}
	_, err = rewriteWith(h.Heap, o.instance.template.config, func(r *rewrite) {
		v, index, change := r.changeOfObject(h)
		r.revertLeaves(v, index, change, stale)
	})
	return err
}

// swapDetachment goes by the mark's own state, since a step has a mark for each property.
func (m *undoMark) swapDetachment() {
	m.isUndone = !m.isUndone
	if m.isUndone {
		m.detached.takeBack()
	} else {
		m.detached.apply()
	}
}

// differencesFrom lists the leaves in which h differs from a node of an instance that it was once in.
func (c *comparer) differencesFrom(then *instance, index int32, h *core.Header) (paths []string) {
	n := then.template.layout(c.lib).nodes[index]
	numbers := map[*core.Header]int32{}
	for ref := range n.refs {
		if to := n.target(int32(ref)); to >= 0 {
			numbers[then.objects[to]] = to
		}
	}
	c.record(h, n.form.classCodec)
	values := c.lib.unpack(n.form.classCodec, c.bytes, func(ref int32) int32 {
		if number, known := numbers[c.targets[ref].object]; known {
			return number
		}
		return cmp.Or(c.importOf(c.targets[ref].object), math.MaxInt32)
	})
	for _, leaf := range c.lib.rules(nil).Differences(c.lib.valuesOf(n), values) {
		paths = append(paths, leaf.Path)
	}
	return paths
}
