package codec

import (
	"fmt"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/wire"
)

// A row is an object that a load is to make.
type row struct {
	class *core.Class
	outer int32 // or wire.NoOuter
	name  string
}

func (d *decoder) row(i int32) row {
	o := &d.Table[i]
	return row{d.classes[o.Class].class, o.Outer, o.Name}
}

// beginObjects makes an asset's root, which the objects without an outer then go in.
func (d *decoder) beginObjects(int) {
	heap := d.load.heap
	if d.importedFrom != "" && heap.Child(nil, d.assetPath) != nil {
		d.skipped = true
		return
	}
	d.objects = make([]*core.Header, len(d.Table))
	d.load.hold.Expect(len(d.objects))
	if d.assetPath != "" {
		d.objects[0] = d.spawn(d.row(0).class, nil, d.assetPath)
	}
}

// allocate makes object i, after those of its outers that are not yet made.
func (d *decoder) allocate(i int) {
	waiting := make([]int32, 0, 8)
	for at := int32(i); at != wire.NoOuter && d.objects[at] == nil; at = d.row(at).outer {
		waiting = append(waiting, at)
	}
	for _, at := range slices.Backward(waiting) {
		d.objects[at] = d.place(d.row(at))
	}
	// Maps keyed by objects are saved oldest first. For a second save to match
	// the first, the objects must be as old as their order in the file says.
	if h := d.objects[i]; i > 0 && h.Serial < d.objects[i-1].Serial {
		d.load.heap.Renumber(h)
	}
}

func (d *decoder) place(r row) *core.Header {
	heap, outer := d.load.heap, d.load.outer
	switch {
	case r.outer != wire.NoOuter:
		outer = d.objects[r.outer]
	case d.assetPath != "":
		outer = d.objects[0]
	}
	if r.outer == wire.NoOuter && r.name != "" && heap.Child(outer, r.name) != nil {
		r.name = ""
	}
	if err := heap.CanHold(outer); err != nil {
		wire.Fail(fmt.Errorf("after a PostInit: %w", err))
	}
	return d.spawn(r.class, outer, r.name)
}

// yieldNames keeps the objects that come into an asset for want of an outer from taking the place of its own.
func yieldNames(table []wire.ObjectEntry) {
	table[0].Outer = wire.NoOuter
	needsOuter := func(o wire.ObjectEntry) bool { return o.Outer == wire.NoOuter && o.Name != "" }
	if !slices.ContainsFunc(table[1:], needsOuter) {
		return
	}
	own := map[string]bool{}
	for _, o := range table {
		if o.Outer == 0 {
			own[o.Name] = true
		}
	}
	for i, o := range table {
		if needsOuter(o) && own[o.Name] {
			table[i].Name = ""
		}
	}
}
