package codec

import (
	"fmt"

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
	hooks        core.Hooks             // that any of the classes has
	classesNamed map[string]*core.Class // by saved name
	objects      []*core.Header
	lastSerial   uint64
	isOwn        map[*core.Header]bool // objects as a set, made at first need
	imports      []imported
	standIns     map[importAs]*core.Header
	inheritors   []inheritor
	components
	fromText
	tally     tally
	inherits  bool   // defaults that have changed
	data      []byte // the file, if it is an asset's
	assetFile *assetFile
	digester  *recorder

	laidOut            // if it reads the library, and no file
	assembly *assembly // of a file with instances
	maker    *decoder  // of that file's objects
	scratch  *scratch  // if it only migrates rows

	structHooks, objectHooks []*hookReader
	hookPlans                map[hookPlanKey]*plan
	pending                  []pendingCount

	links   []link
	touched uintptr // keeps the first pass over links from being compiled away

	enumsByNumber bool // only while defaults are compared

	holder     *core.Header // the object being filled
	scope      scope
	quiet      bool   // changes are noted but not reported
	noted      int    // changes so far
	losses     int    // those of them that lose something
	nilled     int    // references so far that had to become nil
	goneValues int    // so far that named what no longer exists
	gone       string // why the last value was gone
}

// fill reads the record of object i.
func (d *decoder) fill(i int) {
	d.holder = d.objects[i]
	switch {
	case d.layout != nil:
		d.fillNode(i)
	case d.holder.IsValid() && d.Role(i) == wire.Plain:
		d.fillObject(i, d.holder, d.classes[d.Table[i].Class])
	default:
		d.Skip()
	}
	if len(d.links) >= linkBatch {
		d.storeLinks()
	}
}

func (d *decoder) endRecords() {
	d.storeLinks()
	if d.layout == nil {
		d.End()
	}
}

func (d *decoder) fillObject(index int, h *core.Header, c *classPlan) {
	var hook *hookReader
	d.scope = scope{}
	if c.hooked {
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
			d.links = append(d.links, link{index, d.resolve(d.Ref()), p})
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
	if d.inherits && p.differs {
		d.Charge(16)
		d.inheritors = append(d.inheritors, inheritor{h, p.field, c})
	}
}

func (d *decoder) readDefault(stored wire.Prop, p *plan, a mem.Addr) {
	back := d.Cursor
	d.Cursor = stored.At
	d.Charge(int64(len(stored.Default)))
	d.field(p, a)
	d.Cursor = back
}

// An inheritor is a property that was saved at a default which has changed since.
type inheritor struct {
	object *core.Header
	field  *core.Field
	class  *classPlan
}

// inherit gives a property today's default, if hooks have left it at the file's.
func (d *decoder) inherit(i int) {
	h, f, c := d.inheritors[i].object, d.inheritors[i].field, d.inheritors[i].class
	if h.IsValid() && equal(f.Type, f.Of(h), f.Of(c.oldDefaults)) {
		if err := (&core.Copier{Afresh: true}).Copy(f.Type, f.Of(h), f.Of(c.class.Defaults().Object)); err != nil {
			wire.Fail(err)
		}
	}
}

// postLoads returns how many objects may have a PostLoad.
func (d *decoder) postLoads() int {
	if d.hooks&core.PostLoad == 0 || d.maker != nil {
		return 0
	}
	return len(d.objects)
}

// postLoad goes backwards, so that an object mostly comes after those that it refers to.
func (d *decoder) postLoad(i int) {
	i = len(d.objects) - 1 - i
	h := d.objects[i]
	if !h.IsValid() || h.Class.Hooks&core.PostLoad == 0 || d.existed(i) || standInOf(h) != nil {
		return
	}
	d.holder = h
	if err := h.RunPostLoad(); err != nil {
		wire.Fail(fmt.Errorf("PostLoad: %w", err))
	}
	if d.layout != nil && d.layout.nodes[i].pending != nil {
		d.pinOutcome(i)
	}
}
