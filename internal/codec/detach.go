package codec

import (
	"fmt"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/wire"
)

// A detachment is what Detach took from an instance's objects. Their root keeps it, for an undo.
type detachment struct {
	instance *instance
	members  []detachedMember
}

type detachedMember struct {
	object *core.Header
	index  int32
	whole  bool
	pins   []string
}

// Detach makes ordinary objects of an instance, or of one that is nested in another.
func Detach(h *core.Header) error {
	return inspect(h, func(c *comparer) {
		outermost, _ := c.find(h)
		v, _, found := viewOf(h, func(v view) bool { return v.objects[0] == h })
		if outermost == nil || !found {
			wire.Fail(fmt.Errorf("%s is not the root of an instance", h.Path()))
		}
		ids, top := fileOfAsset(h.Outermost()).idsByObject(c.Limits), outermost.objects[0]
		prefix, hasID := ids[top]
		hasID = hasID || ids != nil && top.Outer == nil
		d := &detachment{instance: v.instance}
		for i, member := range v.objects {
			if !v.has(int32(i)) || !member.IsIn(h) {
				continue
			}
			o := originOf(member)
			d.members = append(d.members, detachedMember{member, o.index, o.whole, o.pinned()})
			if hasID && member != top {
				ids[member] = prefix + "/" + outermost.laid.idOf(o.index-outermost.start)
			}
		}
		d.apply()
		originOf(h).needRare().detached = d
	})
}

func (d *detachment) apply() {
	for _, m := range d.members {
		if m.object.Exists() {
			o := needOrigin(m.object)
			o.instance, o.whole = nil, false
			o.setPins(nil)
		}
	}
}

func (d *detachment) takeBack() {
	for _, m := range d.members {
		if m.object.Exists() {
			o := needOrigin(m.object)
			o.instance, o.index, o.whole = d.instance, m.index, m.whole
			o.setPins(m.pins)
		}
	}
}

// detachmentOf returns the last one that h was the root of, or nil.
func detachmentOf(h *core.Header) *detachment {
	if o := originOf(h); o != nil && o.rare != nil {
		return o.detached
	}
	return nil
}
