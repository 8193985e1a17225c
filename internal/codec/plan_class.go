package codec

import (
	"fmt"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/versioning"
)

// A classPlan takes the objects of a saved class into one of today's.
type classPlan struct {
	stored  *wire.ClassEntry
	class   *core.Class
	objects int
	hooked  bool // it has a Serialize hook, or is a placeholder

	props []propPlan // by tag
	// matched is the tags that have a field, and changed those of them whose
	// saved default must be loaded even into an untouched object.
	matched, changed []int
	leftOut          []*core.Field // by a text, for PostInit to fill in
	oldDefaults      *core.Header
	counters         []*counter               // that count every object
	pins             map[string]string        // today's path for each saved one
	unknown          map[string]*unknownClass // see unknownProps
}

type propPlan struct {
	field     *core.Field // nil if the value is skipped or carried
	plan      *plan
	removed   *counter
	carriedAs int   // 1 + its index among a placeholder's own properties, or 0
	differs   bool  // the saved default is not today's
	cost      int64 // of reading the saved default, at most
}

// planClasses is told which rows it is to count as objects.
func (d *decoder) planClasses(counts func(row int) bool) {
	d.classes, d.classesNamed = make([]*classPlan, len(d.Classes)), map[string]*core.Class{}
	for i := range d.classes {
		d.classes[i] = &classPlan{stored: &d.Classes[i]}
	}
	for i, row := range d.Table {
		if counts(i) {
			d.classes[row.Class].objects++
		}
	}
	// Until these are put back, a reference is corrupt: defaults hold no objects.
	objects, imports := d.Objects, d.Imports
	d.Objects, d.Imports, d.quiet = 0, nil, true
	for _, c := range d.classes {
		d.planClass(c)
		d.classesNamed[c.stored.Name()] = c.class
		d.Charge(int64(c.objects+1) * objectCost(c.class))
		d.hooks |= c.class.Hooks
	}
	d.load.postInit = d.load.postInit || d.hooks&core.PostInit != 0
	d.Objects, d.Imports, d.quiet, d.structHooks = objects, imports, false, nil
}

func (d *decoder) planClass(c *classPlan) {
	defer d.load.pace.holdPauses()() // the game must not find a placeholder half made
	d.Charge(int64(1024 + 256*len(c.stored.Chain) + 256*len(c.stored.Props)))
	chain := make([]string, len(c.stored.Chain))
	base, known := rootClass(), 0 // the first known names of the chain lead to base
	for i, name := range c.stored.Chain {
		chain[i] = d.config.Redirects.Class(name)
		if class := d.load.heap.FindClass(chain[i]); class != nil {
			base, known = class, i+1
		}
	}
	d.load.hold.Pin(base)
	isPlaceholder := known < len(chain) || base.Abstract
	d.Charge(int64(64 * len(base.Props)))
	d.matchProps(c, base, chain, known)
	c.class = base
	if isPlaceholder {
		d.Charge(3 * int64(base.Defaults().Bytes))
		c.class = d.placeholderFor(c, base, chain[known:])
		c.counters = append(c.counters, d.placeholderCounter(c.class))
	}
	c.hooked = c.hooked || isPlaceholder || base.Hooks&core.Serialize != 0
	d.compareDefaults(c)
}

// matchProps gives each saved property its field, or else its place in a placeholder or the report.
func (d *decoder) matchProps(c *classPlan, base *core.Class, chain []string, known int) {
	names := make([]string, len(c.stored.Props))
	for tag, p := range c.stored.Props {
		names[tag] = p.Name
	}
	fields := d.config.match(ownerNames(c.stored.Chain, base), names, base.Props, func(tag int, f *core.Field) bool {
		// A placeholder keeps its own property unless the field is sure to hold it.
		p := c.stored.Props[tag]
		return p.Owner < known || f.Saves() && d.holdsAll(f.Type, p.Type)
	}, func(tag int, f *core.Field) bool { return chain[c.stored.Props[tag].Owner] == f.Owner.Name })
	c.props = make([]propPlan, len(names))
	carried := 0
	for tag, stored := range c.stored.Props {
		switch p, f := &c.props[tag], fields[tag]; {
		case f != nil:
			p.field, p.plan = f, d.newPlan(nil, site{f.Owner.Name, f.Name}, stored.Type, f.Type)
			c.matched = append(c.matched, tag)
		case stored.Owner >= known:
			carried++
			p.carriedAs = carried
		case d.scratch != nil && (stored.Name == CarriedText || stored.Name == CarriedOverrides): // the prefab's text has them
		default:
			if at := (site{chain[stored.Owner], stored.Name}); d.config.KeepUnknown {
				p.removed, c.hooked = d.keptCounter(at, stored.Type), true
			} else {
				p.removed = d.removed(at, stored.Type)
			}
			c.counters = append(c.counters, p.removed)
		}
	}
	for _, f := range Unmatched(base.Props, fields) {
		if d.isFromText() {
			c.leftOut = append(c.leftOut, f)
		} else if !d.SaveGame || f.Flags&core.SaveGame != 0 {
			c.counters = append(c.counters, d.added(site{f.Owner.Name, f.Name}))
		}
	}
}

// ownerNames returns the names that redirects may know a class by, most derived first.
func ownerNames(saved []string, today *core.Class) []string {
	owners := slices.Clone(saved)
	for _, class := range today.Chain {
		owners = append(owners, class.Name)
	}
	slices.Reverse(owners)
	return owners
}

// holdsAll reports whether a t is sure to take any saved value of the stored type.
func (d *decoder) holdsAll(t *core.Type, stored *wire.Type) bool {
	d.Charge(int64(len(d.Types)))
	now := &d.load.types.of(t).Type
	return now.Equal(stored) || now.IsNumber() && now.Kind == stored.Kind && now.Bits > stored.Bits
}

// compareDefaults loads the file's defaults into an object of no heap, to learn which can be left unread.
func (d *decoder) compareDefaults(c *classPlan) {
	c.oldDefaults = c.class.NewDefault()
	d.holder = c.oldDefaults
	for _, tag := range c.matched {
		p, noted, hooks := &c.props[tag], d.noted, len(d.structHooks)
		old := p.field.Of(c.oldDefaults)
		spent := d.Spent()
		d.readDefault(c.stored.Props[tag], p.plan, old)
		p.cost = d.Spent() - spent
		p.differs = !equal(p.field.Type, old, p.field.Of(c.class.Defaults().Object))
		if p.differs || d.noted > noted || len(d.structHooks) > hooks {
			c.changed = append(c.changed, tag)
		}
		if p.differs && d.config.InheritDefaults && d.sameByNumber(c, tag) {
			p.differs = false
		}
	}
	d.holder = nil
}

// sameByNumber reports whether a default differs only because an enum's numbers
// have other names now. Nobody chose that default, so no object should follow it.
func (d *decoder) sameByNumber(c *classPlan, tag int) bool {
	p, today := &c.props[tag], c.class.Defaults().Object
	old := d.fresh(p.field.Type)
	p.field.Type.Set(old, p.field.Of(today))
	d.enumsByNumber = true
	d.readDefault(c.stored.Props[tag], p.plan, old)
	d.enumsByNumber = false
	return equal(p.field.Type, old, p.field.Of(today))
}

func equal(t *core.Type, a, b mem.Addr) bool {
	defer guard("a marshaler")
	return prop.Equal(t, a, b)
}

// countClasses reports what holds for every object of a class, or for the whole file.
func (d *decoder) countClasses() {
	for _, c := range d.classes {
		for _, counter := range c.counters {
			counter.Count += c.objects
		}
	}
	for _, custom := range d.unknownVersions {
		if custom.Used && (d.scratch == nil || d.Format < 2) { // which would count the file twice
			d.counter(Entry{Change: UnknownVersion, Detail: fmt.Sprintf("%s (%s) is %d", custom.Name, custom.ID, custom.Version)}).Count++
		}
	}
}

func unknownVersions(program, file versioning.Stamp) []versioning.CustomStamp {
	return slices.DeleteFunc(slices.Clone(file.Customs), func(saved versioning.CustomStamp) bool {
		return slices.ContainsFunc(program.Customs, func(c versioning.CustomStamp) bool { return c.ID == saved.ID })
	})
}

func newerVersions(program, file versioning.Stamp) []versioning.CustomStamp {
	return slices.DeleteFunc(slices.Clone(file.Customs), func(saved versioning.CustomStamp) bool {
		return !slices.ContainsFunc(program.Customs, func(c versioning.CustomStamp) bool { return c.ID == saved.ID && c.Version < saved.Version })
	})
}

// askedFor reports a version that a hook depends on, if it is above the program's. A hook of the
// newer program forgot UsingCustomVersion, and after a save here it would migrate a second time.
func (d *decoder) askedFor(saved versioning.CustomStamp) {
	if at := slices.Index(d.newerVersions, saved); at >= 0 {
		d.newerVersions = slices.Delete(d.newerVersions, at, at+1)
		d.counter(Entry{Change: UnknownVersion, Detail: fmt.Sprintf("%s (%s) is %d, which is above this program's", saved.Name, saved.ID, saved.Version)}).Count++
	}
}

func isOlder(program, file versioning.Stamp) bool {
	return file.Object < program.Object || file.Licensee < program.Licensee ||
		slices.ContainsFunc(program.Customs, func(c versioning.CustomStamp) bool {
			return !slices.ContainsFunc(file.Customs, func(saved versioning.CustomStamp) bool { return saved.ID == c.ID && saved.Version >= c.Version })
		})
}
