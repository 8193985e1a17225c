package codec

import (
	"fmt"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/versioning"
)

// A decoder loads one file.
type decoder struct {
	*wire.File
	config          *Config
	load            *load
	assetPath       string // if the root becomes an asset
	importedFrom    string // the file's name, unless the caller gave the file
	skipped         bool   // a hook has loaded the same asset meanwhile
	unknownVersions []versioning.CustomStamp
	newerVersions   []versioning.CustomStamp // than the program's, unused, and not yet asked for by a hook
	older           bool                     // one of its versions is below the program's

	classes      []*classPlan
	classesNamed map[string]*core.Class // by saved name
	objects      []*core.Header
	imports      []imported

	structHooks, objectHooks []*hookReader
	hookPlans                map[hookPlanKey]*plan
	pending                  []pendingCount

	links   []link
	touched uintptr // keeps the first pass over links from being compiled away

	enumsByNumber bool // only while defaults are compared

	holder *core.Header // the object being filled
	scope  scope
	quiet  bool   // changes are noted but not reported
	noted  int    // changes so far
	losses int    // those of them that lose something
	nilled int    // references so far that had to become nil
	gone   string // why the last value was gone
}

// allocate makes every object, outers first.
func (d *decoder) allocate(outer *core.Header) {
	heap := d.load.heap
	if d.importedFrom != "" && heap.Child(nil, d.assetPath) != nil {
		d.skipped = true
		return
	}
	defer guard("PostInit")
	d.objects = make([]*core.Header, len(d.Table))
	d.load.hold.Expect(len(d.Table))
	if d.assetPath != "" {
		d.Table[0].Outer = wire.NoOuter
		d.objects[0] = heap.Spawn(d.classes[d.Table[0].Class].class, nil, d.assetPath)
		outer = d.objects[0]
		d.yieldNames()
	}
	var waiting []int32
	for i := range d.Table {
		for at := int32(i); at != wire.NoOuter && d.objects[at] == nil; at = d.Table[at].Outer {
			waiting = append(waiting, at)
		}
		for ; len(waiting) > 0; waiting = waiting[:len(waiting)-1] {
			at := waiting[len(waiting)-1]
			d.objects[at] = d.place(d.Table[at], outer)
		}
		// Age orders the keys of maps, so it must follow the file for a second save to match the first.
		if h := d.objects[i]; i > 0 && h.Serial < d.objects[i-1].Serial {
			heap.Renumber(h)
		}
	}
	d.countClasses()
}

// yieldNames keeps the objects that come into an asset for want of an outer from taking the place of its own.
func (d *decoder) yieldNames() {
	own := map[string]bool{}
	for _, row := range d.Table {
		if row.Outer == 0 && row.Name != "" {
			own[row.Name] = true
		}
	}
	for i, row := range d.Table {
		if row.Outer == wire.NoOuter && own[row.Name] {
			d.Table[i].Name = ""
		}
	}
}

func (d *decoder) place(row wire.ObjectEntry, outer *core.Header) *core.Header {
	heap, name := d.load.heap, row.Name
	if row.Outer != wire.NoOuter {
		outer = d.objects[row.Outer]
	} else if name != "" && heap.Child(outer, name) != nil {
		name = ""
	}
	if err := heap.CanHold(outer); err != nil {
		wire.Fail(fmt.Errorf("after a PostInit: %w", err))
	}
	return heap.Place(d.classes[row.Class].class, outer, name)
}

func (d *decoder) fill() {
	for i, h := range d.objects {
		if d.holder = h; h.IsValid() {
			d.fillObject(i, h, d.classes[d.Table[i].Class])
		} else {
			d.Skip()
		}
		if len(d.links) >= linkBatch {
			d.storeLinks()
		}
	}
	d.storeLinks()
	d.End()
}

func (d *decoder) fillObject(index int, h *core.Header, c *classPlan) {
	var hook *hookReader
	if d.scope = (scope{}); c.hooked {
		hook = d.objectHook(c)
		d.scope.hook = hook
	}
	// A property that the record lacks was at the file's default.
	replays := d.replays(c)
	for pairs, last := d.Pairs(), -1; pairs > 0; pairs-- {
		tag := d.Tag(last, len(c.props))
		if tag < 0 {
			if hook == nil {
				hook = d.objectHook(c)
			}
			hook.addNamed(tag)
			continue
		}
		for last = tag; len(replays) > 0 && replays[0] <= tag; replays = replays[1:] {
			if replays[0] < tag {
				d.replay(h, c, replays[0])
			}
		}
		if p := &c.props[tag]; p.field == nil {
			d.Skip()
		} else if d.isLink(p) {
			d.links = append(d.links, link{index, d.Ref(), p})
		} else {
			d.scope.index = tag
			d.field(p.plan, p.field.Of(h))
		}
	}
	for _, tag := range replays {
		d.replay(h, c, tag)
	}
}

// replays returns the tags whose saved default is read into each object that lacks them.
func (d *decoder) replays(c *classPlan) []int {
	if d.load.postInit {
		return c.matched
	}
	return c.changed
}

// replay gives h the file's default for a property.
func (d *decoder) replay(h *core.Header, c *classPlan, tag int) {
	p := &c.props[tag]
	d.scope.index = tag
	d.readDefault(c.stored.Props[tag], p.plan, p.field.Of(h))
	if d.config.InheritDefaults && p.differs {
		d.Charge(16)
		p.inheritors = append(p.inheritors, h)
	}
}

func (d *decoder) readDefault(stored wire.Prop, p *plan, a mem.Addr) {
	back := d.Cursor
	d.Cursor = stored.At
	d.Charge(int64(len(stored.Default)))
	d.field(p, a)
	d.Cursor = back
}

func (d *decoder) serializeObjects() {
	for _, hook := range d.objectHooks {
		hook.run()
	}
	d.holder = nil
	d.countPending()
	for _, c := range d.classes {
		for _, tag := range c.changed {
			c.inherit(&c.props[tag])
		}
	}
}

// inherit gives today's default to the objects that still have the file's.
func (c *classPlan) inherit(p *propPlan) {
	f := p.field
	for _, h := range p.inheritors {
		if h.IsValid() && equal(f.Type, f.Of(h), f.Of(c.oldDefaults)) {
			if err := (&core.Copier{Afresh: true}).Copy(f.Type, f.Of(h), f.Of(c.class.Defaults().Object)); err != nil {
				wire.Fail(err)
			}
		}
	}
}

// postLoad goes backwards, so that an object mostly comes after those that it refers to.
func (d *decoder) postLoad() {
	if !slices.ContainsFunc(d.classes, func(c *classPlan) bool { return c.class.Hooks&core.PostLoad != 0 }) {
		return
	}
	defer guard("PostLoad")
	for _, h := range slices.Backward(d.objects) {
		if d.holder = h; h.Class.Hooks&core.PostLoad != 0 && h.IsValid() {
			if err := h.Self().(interface{ PostLoad() error }).PostLoad(); err != nil {
				wire.Fail(fmt.Errorf("PostLoad: %w", err))
			}
		}
	}
}
