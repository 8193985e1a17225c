package codec

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/wire"
)

// Under KeepUnknown, an object of a known class carries the values that the
// class has no place for. A placeholder has a cell for that, and these have their origin.

// kept is such values.
type kept struct {
	class *unknownClass // has their properties, and no chain but for a stand-in
	// base is what the prefab had, if the object is a member of an instance.
	base, saved []wire.Entry
	edits       keptEdits
	refs        carried // what their references are indices of
}

func keptBy(h *core.Header) *kept {
	if o := originOf(h); o != nil && o.rare != nil {
		return o.kept
	}
	return nil
}

// keep gives h some values, whose references follow leads to.
func keep(h *core.Header, k kept, follow func(ref int) *core.Header) *kept {
	r := relinker{link: func(ref int, how strength) (int, bool) {
		target := follow(ref)
		if target != nil && (how == strong || standsFor(target) != "") {
			h.Keep(target)
		}
		return k.refs.add(target, how), true
	}}
	k.base, k.saved = r.relinkAll(k.base), r.relinkAll(k.saved)
	k.edits = keptEdits{r.relinkAll(k.edits.base), r.relinkAll(k.edits.saved)}
	needOrigin(h).needRare().kept = &k
	return &k
}

func (r relinker) relinkAll(entries []wire.Entry) []wire.Entry {
	entries = slices.Clone(entries)
	for i := range entries {
		entries[i].Value, _ = r.relink(entries[i].Value)
	}
	return entries
}

// duplicateKept gives the copy of an object what the original carries.
func (r *rare) duplicateKept(copied *core.Header, copies map[*core.Header]*core.Header) {
	remap := func(h *core.Header) *core.Header { return cmp.Or(copies[h], h) }
	own := needOrigin(copied).needRare()
	own.standsFor = r.standsFor
	if r.kept != nil {
		k := kept{class: r.kept.class, base: r.kept.base, saved: r.kept.saved, edits: r.kept.edits}
		for _, how := range []strength{strong, weak} {
			for i := range r.kept.refs.count(how) {
				target := remap(r.kept.refs.target(i, how))
				k.refs.add(target, how)
				if target != nil && how == strong {
					copied.Keep(target)
				}
			}
		}
		own.kept = &k
	}
	if r.standIn != nil && copies[r.standIn.root] != nil {
		own.standIn = new(*r.standIn)
		own.standIn.root, own.standIn.outer = copies[r.standIn.root], remap(r.standIn.outer)
	} else if r.standIn != nil {
		own.kept = nil
	}
	for _, s := range r.standIns {
		own.standIns = append(own.standIns, standInRef{s.id, copies[s.object]})
		if copies[s.object] != nil {
			copied.Keep(copies[s.object])
		}
	}
}

// newUnknownClass returns one with no properties yet, and the versions of d's file.
func (d *decoder) newUnknownClass(chain []string) *unknownClass {
	unknown := &unknownClass{chain: chain, names: map[string]bool{}, versions: d.unknownVersions}
	for _, custom := range d.Versions.Customs {
		if custom.Used {
			unknown.used = append(unknown.used, custom.ID)
		}
	}
	return unknown
}

// unknownProps describes the saved properties of c that have no field, but for those that a migration has read.
func (d *decoder) unknownProps(c *classPlan, claimed []int) *unknownClass {
	key := fmt.Sprint(slices.Sorted(slices.Values(claimed)))
	if c.unknown[key] != nil {
		return c.unknown[key]
	}
	d.Charge(int64(256 + 256*len(c.props)))
	unknown := d.newUnknownClass(nil)
	for tag, stored := range c.stored.Props {
		if c.props[tag].removed != nil && !slices.Contains(claimed, tag) {
			unknown.props, unknown.names[stored.Name] = append(unknown.props, unknownProp{stored.Field, stored.Owner, d.Default(stored)}), true
		}
	}
	if c.unknown == nil {
		c.unknown = map[string]*unknownClass{}
	}
	c.unknown[key] = unknown
	return unknown
}

// keepUnknown gives the hook's object the properties that its class lacks, and these named values.
func (r *hookReader) keepUnknown(unread []namedValue) {
	d := r.d
	k := kept{class: d.unknownProps(r.class, r.claimed)}
	if len(k.class.props) == 0 && len(unread) == 0 {
		return
	}
	spent := d.Spent()
	d.Cursor = r.start
	for pairs := d.Pairs(); pairs > 0; pairs-- {
		if tag := int(d.Int()); tag >= 0 && r.class.props[tag].removed != nil && !slices.Contains(r.claimed, tag) {
			stored := r.class.stored.Props[tag]
			k.saved = append(k.saved, wire.Entry{Name: stored.Name, Value: d.Value(stored.Type)})
		} else {
			d.Skip()
		}
	}
	for _, v := range unread {
		d.Cursor = v.at
		k.saved = append(k.saved, wire.Entry{Prop: wire.NamedValue, Name: v.Name, Value: d.Value(v.Type)})
		d.count(d.keptCounter(site{r.holder.Class.Name, v.Name}, v.Type))
	}
	d.Charge(256 + d.Spent() - spent) // keep copies them
	if d.scratch != nil {
		d.keepInScratch(r.holder, k)
		return
	}
	keep(r.holder, k, func(ref int) *core.Header { return d.follow(r.planFor("", wire.AnyObject, nil), ref) })
}

func (d *decoder) keptCounter(at site, stored *wire.Type) *counter {
	return d.counter(Entry{Change: Placeholder, Class: at.class, Field: at.field, Detail: fmt.Sprintf("the saved %s has no field, and is carried", stored)})
}

// keepInScratch notes the values of a row, with the library's numbers for imports.
func (d *decoder) keepInScratch(h *core.Header, k kept) {
	s := d.scratch
	for i := range k.saved {
		k.saved[i].Relink(func(ref int32) int32 {
			if ref < 0 {
				return int32(s.lib.tables.Import(d.imports[-1-ref].path))
			}
			return ref
		})
	}
	if s.kept == nil {
		s.kept = map[int32]kept{}
	}
	s.kept[s.refs[h]] = k
}

// addKept puts the properties of kept values last in a class's entry.
func (e *encoder) addKept(entry *wire.ClassEntry, unknown *unknownClass) {
	for _, p := range unknown.props {
		entry.Props = append(entry.Props, wire.Prop{Field: p.Field, Owner: min(p.owner, len(entry.Chain)-1), Default: e.tables.AppendValue(nil, p.initial)})
	}
	e.addVersions(unknown)
}

// linkKept returns some of k's values with the file's references, as the last properties of c, and the named ones.
func (e *encoder) linkKept(k *kept, entries []wire.Entry, c *classCodec) (linked []wire.Entry) {
	first, next := len(c.entry.Props)-len(k.class.props), 0
	for _, entry := range entries {
		if entry.Prop != wire.NamedValue {
			at := slices.IndexFunc(k.class.props[next:], func(p unknownProp) bool { return p.Name == entry.Name })
			if at < 0 {
				continue
			}
			entry.Prop, next = first+next+at, next+at+1
		}
		entry.Value = e.relinkCarried(&k.refs, entry.Value)
		linked = append(linked, entry)
	}
	return linked
}

// kept appends what h keeps, but for the named values that its hook has written since.
func (w *hookWriter) kept(h *core.Header, c *classCodec) {
	k := keptBy(h)
	for _, entry := range w.e.linkKept(k, k.saved, c) {
		if entry.Prop != wire.NamedValue || !w.names[entry.Name] {
			w.out = w.e.tables.AppendEntry(w.out, entry)
			w.pairs++
		}
	}
}
