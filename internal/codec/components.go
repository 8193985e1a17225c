package codec

import (
	"cmp"
	"fmt"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/internal/text"
)

// A load fills the components that PostInit makes, if the file has them. The
// others are spare: the game had destroyed them, or the class has gained them
// since. One that a saved property held, and that nothing holds once the file's
// values are in, is destroyed.

// components is what the PostInit hooks of one file's objects have made.
type components struct {
	families []family
	made     int
	filled   []*core.Header
	isFilled map[*core.Header]bool // made at first need
}

// A family is an object, followed by all that its PostInit made.
type family struct {
	objects []*core.Header
	spare   []sparePart
}

type sparePart struct {
	object *core.Header
	field  *core.Field // that held it
}

// spawn returns the object to fill: a component that is there already, or a new one.
func (d *decoder) spawn(class *core.Class, outer *core.Header, name string) *core.Header {
	hold := d.load.hold
	before := len(hold.Made())
	h := d.load.heap.Place(class, outer, name)
	switch made := hold.Made()[before:]; {
	case len(made) == 0:
		d.filled = append(d.filled, h)
		h.Extra.Origin = nil // PostInit may have made it from a prefab
	case len(made) > 1:
		d.families, d.made = append(d.families, family{objects: made}), d.made+len(made)-1
	}
	return h
}

// findSpareParts notes, before the file's values replace them, which spare parts the saved properties hold.
func (d *decoder) findSpareParts(i int) {
	if d.made == len(d.filled) {
		return
	}
	if d.isFilled == nil {
		d.isFilled = make(map[*core.Header]bool, len(d.filled))
		for _, h := range d.filled {
			d.isFilled[h] = true
		}
	}
	f := &d.families[i]
	owner, unseen := f.objects[0], map[*core.Header]bool{}
	for _, h := range f.objects[1:] {
		if !d.isFilled[h] && h.IsValid() && h.IsIn(owner) {
			unseen[h] = true
		}
	}
	for i := 0; i < len(f.objects) && len(unseen) > 0; i++ {
		prop.VisitReferences(f.objects[i], (*core.Field).Loads, func(field *core.Field, target *core.Header) {
			if unseen[target] {
				delete(unseen, target)
				f.spare = append(f.spare, sparePart{target, field})
			}
		})
	}
}

// dropSpareParts destroys the spare parts that the rest of their family no longer holds.
func (d *decoder) dropSpareParts(i int) {
	f := &d.families[i]
	if len(f.spare) == 0 {
		return
	}
	spare := make([]*core.Header, len(f.spare))
	for i, part := range f.spare {
		spare[i] = part.object
	}
	unheld := prop.Unheld(f.objects, spare)
	for _, part := range f.spare {
		if unheld[part.object] && part.object.IsValid() {
			d.dropSparePart(part)
		}
	}
}

func (d *decoder) dropSparePart(part sparePart) {
	// A saved nil says that the part was gone. A list can't say whether it ever knew of it.
	if f := part.field; !f.Type.HoldsObject() {
		detail := fmt.Sprintf("PostInit makes %s, which the saved value leaves out", cmp.Or(part.object.ChosenName(), text.A(part.object.Class.Name)))
		d.counter(Entry{Change: Added, Class: f.Owner.Name, Field: f.Name, Detail: detail}).add(part.object.Outer)
	}
	part.object.Destroy()
}
