package codec

import (
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/wire"
)

// Some migrations end in PostLoad: Serialize, or a deprecated property, leaves
// an old value in a field that is not saved. A record can't hold that, so it goes beside it.

// pending is what loading an object left in its unsaved fields.
type pending struct {
	values  []unsavedValue
	targets []*core.Header // the scratch objects that they refer to
}

type unsavedValue struct {
	prop   *core.Field // of the class
	offset uintptr     // inside that
	field  *core.Field // prop itself, or one of a struct's
	value  mem.Addr
}

// PinPostLoad marks an object whose PostLoad has been given what was pending.
// The outcome is among its overrides, so no later load may give it again.
const PinPostLoad = "(postload)"

// pendingOf returns what a scratch object has pending, or nil.
func pendingOf(h *core.Header) *pending {
	if h.Class.Hooks&core.PostLoad == 0 {
		return nil
	}
	var p pending
	for _, f := range slices.Concat(h.Class.Type.Fields, h.Class.Cells) {
		if f.Cell == 0 || f.Flags&core.Hidden == 0 {
			p.note(h, f, 0, f)
		}
	}
	copier := core.Copier{Remap: func(target *core.Header) *core.Header {
		if target.IsValid() && target.Heap == h.Heap {
			p.targets = append(p.targets, target)
		}
		return target
	}}
	for _, v := range p.values {
		if err := copier.CopyField(v.field, v.field.Type, v.value, v.value); err != nil {
			wire.Fail(err)
		}
	}
	if len(p.values) == 0 {
		return nil
	}
	return &p
}

func (p *pending) note(h *core.Header, prop *core.Field, offset uintptr, f *core.Field) {
	v := unsavedValue{prop: prop, offset: offset, field: f}
	switch {
	case !f.Saves() && !v.isDefault(h):
		v.value = f.Type.Box(f.Type.Value(v.in(h)))
		p.values = append(p.values, v)
	case f.Saves() && f.Type.Kind == core.Struct && !f.Type.Marshaled():
		for _, inner := range f.Type.Fields {
			p.note(h, prop, offset+inner.Offset, inner)
		}
	}
}

func (v unsavedValue) in(h *core.Header) mem.Addr { return v.prop.Of(h).Add(v.offset) }

func (v unsavedValue) isDefault(h *core.Header) bool {
	return equal(v.field.Type, v.in(h), v.in(h.Class.Defaults().Object))
}

// takePending gives b, whose references count from node 0 and has none pending, what n has pending.
func (b *body) takePending(n node) {
	b.pending = n.pending
	if b.pending == nil {
		return
	}
	for ref := len(n.refs) - len(n.pending.targets); ref < len(n.refs); ref++ {
		b.refs = append(b.refs, n.target(int32(ref)))
	}
}

// isSame compares what two objects of one scratch heap have pending. Either may be nil.
func (p *pending) isSame(other *pending) bool {
	if p == nil || other == nil {
		return p == other
	}
	return slices.EqualFunc(p.values, other.values, func(a, b unsavedValue) bool {
		return a.isLike(b) && equal(a.field.Type, a.value, b.value)
	})
}

// isLike reports whether two values are of the same field.
func (v unsavedValue) isLike(other unsavedValue) bool {
	return v.field == other.field && v.prop == other.prop && v.offset == other.offset
}

// valueLike returns the value that p, which may be nil, has for the field of v, or nil.
func (p *pending) valueLike(v unsavedValue) *unsavedValue {
	if p == nil {
		return nil
	}
	if at := slices.IndexFunc(p.values, v.isLike); at >= 0 {
		return &p.values[at]
	}
	return nil
}

func (b *body) withoutPending() *body {
	plain := *b
	plain.pending = nil
	return &plain
}

// givePending gives an object of the library what it has pending, but for what
// its own hooks have set by now, which therefore was no migration.
func (d *decoder) givePending(i int) {
	n, h := d.layout.nodes[d.unfinished[i]], d.objects[d.unfinished[i]]
	targets := make(map[*core.Header]*core.Header, len(n.pending.targets))
	for k, scratch := range n.pending.targets {
		if to := n.target(int32(len(n.refs) - len(n.pending.targets) + k)); to < 0 {
			targets[scratch] = d.imports[-1-to].object
		} else if int(to) < len(d.objects) {
			targets[scratch] = d.objects[to]
		}
	}
	copier := core.Copier{Remap: func(scratch *core.Header) *core.Header {
		if live := targets[scratch]; live != nil && live.Class.IsChildOf(scratch.Class) {
			return live
		}
		return nil
	}}
	for _, v := range n.pending.values {
		if !h.IsValid() || !v.isDefault(h) {
			continue
		}
		if err := copier.CopyField(v.field, v.field.Type, v.in(h), v.value); err != nil {
			wire.Fail(err)
		}
		if o := originOf(h); o != nil && o.instance != nil {
			o.addPins(PinPostLoad)
		}
	}
}
