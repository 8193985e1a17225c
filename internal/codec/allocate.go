package codec

import (
	"cmp"
	"errors"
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

// row returns a row without a class for an object that is gone.
func (d *decoder) row(i int32) row {
	if d.layout == nil {
		o := &d.Table[i]
		return row{d.classes[o.Class].class, o.Outer, o.Name}
	}
	switch n := d.layout.nodes[i]; {
	case n.body == nil:
		return row{outer: wire.NoOuter}
	case i == 0:
		return row{n.class, n.outer, d.rootName}
	default:
		return row{n.class, n.outer, n.name}
	}
}

func (d *decoder) existed(i int) bool { return d.existing != nil && d.existing[i] != nil }

// beginObjects makes an asset's root, which the objects without an outer then go in.
func (d *decoder) beginObjects(int) {
	switch {
	case d.maker != nil:
		d.skipped = d.maker.skipped
		return
	case d.importedFrom != "" && d.load.heap.Child(nil, d.assetPath) != nil:
		d.skipped = true
		d.load.hold.Keep(d.load.heap.Child(nil, d.assetPath))
		return
	case d.assetPath != "" && d.load.heap.Occupant(nil, d.assetPath) != nil:
		wire.Fail(errors.New("another asset has taken its path"))
	case d.layout != nil:
		d.objects = make([]*core.Header, len(d.layout.nodes))
		copy(d.objects, d.existing)
	default:
		d.objects = make([]*core.Header, len(d.Table))
	}
	d.load.hold.Expect(len(d.objects))
	if d.assetPath != "" {
		d.objects[0] = d.spawn(d.row(0).class, nil, d.assetPath)
	}
}

// allocate makes object i, after those of its outers that are not yet made.
func (d *decoder) allocate(i int) {
	r := d.row(int32(i))
	if r.class == nil || d.existed(i) {
		return
	}
	if r.outer != wire.NoOuter && d.objects[r.outer] == nil {
		var waiting []int32
		for at := r.outer; at != wire.NoOuter && d.objects[at] == nil; at = d.row(at).outer {
			waiting = append(waiting, at)
		}
		for _, at := range slices.Backward(waiting) {
			d.objects[at] = d.place(d.row(at))
		}
	}
	if d.objects[i] == nil {
		d.objects[i] = d.place(r)
	}
	// Maps keyed by objects are saved oldest first. For a second save to match
	// the first, the objects must be as old as their order in the file says.
	h := d.objects[i]
	if h.Serial < d.lastSerial {
		d.load.heap.Renumber(h)
	}
	d.lastSerial = h.Serial
}

func (d *decoder) endObjects() {
	if d.maker != nil {
		d.takeObjects()
	}
	if d.existing != nil {
		d.load.rewrite.placeMovers(d.objects)
	}
	if d.layout != nil {
		return
	}
	d.countClasses()
	if d.assetPath != "" {
		d.assetFile = &assetFile{data: d.data, rows: d.objects, objects: cmp.Or(d.maker, d).objects}
		if d.assembly != nil {
			d.assetFile.missing = d.assembly.missingPrefabs()
		}
		needOrigin(d.objects[0]).needRare().asset = d.assetFile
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
	if r.outer == wire.NoOuter && r.name != "" && heap.Occupant(outer, r.name) != nil {
		if d.load.needsName && d.assetPath == "" {
			wire.Fail(heap.CanName(outer, r.name, nil))
		}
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
