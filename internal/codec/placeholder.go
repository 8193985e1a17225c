package codec

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/versioning"
)

// unknownClass is what a placeholder's class keeps of the one that it stands for.
type unknownClass struct {
	chain    []string // below the nearest known ancestor; empty if that is the class itself, now abstract
	props    []unknownProp
	names    map[string]bool // of those props that its parent lacked
	versions []versioning.CustomStamp
	used     []uuid.UUID // the custom versions that its file used, known or not
}

// carries reports whether the placeholder has a property of that name itself. Its parent may have gained one since.
func (u *unknownClass) carries(name string) bool { return u != nil && u.names[name] }

type unknownProp struct {
	wire.Field
	owner   int // in chain
	initial wire.Value
}

// carried is what one placeholder carries, in its last cell. The collector and
// Duplicate see the references, and a func hides from them the values, which never change.
type carried struct {
	Strong []*uobject.Object
	Weak   []uobject.Weak[uobject.Object]
	// Entries number their properties as unknownClass does, and their references as the lists above do.
	Entries func() []wire.Entry
}

func newCarriedCell() *core.Field {
	return &core.Field{Name: "carried", Type: core.TypeFor[carried](), Flags: core.Hidden}
}

// add returns the index of a new reference.
func (c *carried) add(h *core.Header, how strength) int {
	obj := mem.At[uobject.Object](mem.AddrOf(h))
	if how == weak {
		c.Weak = append(c.Weak, uobject.MakeWeak(obj))
	} else {
		c.Strong = append(c.Strong, obj)
	}
	return c.count(how) - 1
}

func (c *carried) count(how strength) int {
	if how == weak {
		return len(c.Weak)
	}
	return len(c.Strong)
}

func carriedBy(h *core.Header) *carried {
	return mem.At[carried](h.Class.Cells[len(h.Class.Cells)-1].Of(h))
}

func rootClass() *core.Class { return handle.Class(uobject.ObjectClass) }

func (d *decoder) placeholderCounter(class *core.Class) *counter {
	detail := "the class is unknown, and stands in as a " + class.Super.Name
	if class.Name == class.Super.Name {
		detail = "the class is abstract now"
	}
	if d.older {
		detail += "; a save would give its own values today's versions without migrating them"
	}
	return d.counter(Entry{Change: Placeholder, Class: class.Name, Detail: detail})
}

// placeholderFor returns the heap's class for c, made unless an earlier file said the very same of it.
func (d *decoder) placeholderFor(c *classPlan, base *core.Class, chain []string) *core.Class {
	heap := d.load.heap
	unknown := d.newUnknownClass(chain)
	signature, entry := wire.NewBuilder(), wire.ClassEntry{Chain: append([]string{base.Name}, chain...)}
	for tag, p := range c.props {
		stored := c.stored.Props[tag]
		initial := d.Default(stored)
		if p.carriedAs > 0 {
			unknown.props = append(unknown.props, unknownProp{stored.Field, stored.Owner - len(c.stored.Chain) + len(chain), initial})
			unknown.names[stored.Name] = base.Prop(stored.Name) == nil
		} else if p.field != nil {
			stored.Name = p.field.Name
		}
		stored.Default = signature.AppendValue(nil, initial)
		entry.Props = append(entry.Props, stored)
	}
	signature.Class(entry)
	key := fmt.Sprintf("%p %d %v %v %s", base, len(unknown.props), unknown.versions, unknown.used, signature.AppendSchema(nil))
	d.Charge(int64(8192 + 16*len(key)))
	if class := heap.Placeholders.Get(key); class != nil && !class.Abstract { // a failed reload may have retired it
		d.load.hold.Pin(class)
		return class
	}
	// With the file's defaults it saves back as it came, and InheritDefaults works once the class is known again.
	class, err := heap.NewDynamicClass(entry.Name(), base, []*core.Field{newCarriedCell()}, func(h *core.Header) error {
		for _, tag := range c.matched {
			d.readDefault(c.stored.Props[tag], c.props[tag].plan, c.props[tag].field.Of(h))
		}
		return nil
	})
	if err != nil {
		wire.Fail(fmt.Errorf("the placeholder for %s: %w", entry.Name(), err))
	}
	class.Placeholder = unknown
	d.load.hold.Pin(class)
	heap.Placeholders.Put(key, class)
	d.load.placeholders = append(d.load.placeholders, key)
	return class
}

// carry gives a placeholder its own properties, and the named values that its ancestor's hook did not read.
func (r *hookReader) carry(unread []namedValue) {
	d, held := r.d, carriedBy(r.holder)
	var entries []wire.Entry
	keep := func(prop int, field wire.Field) {
		spent := d.Spent()
		value := d.Value(field.Type)
		d.Charge(256 + d.Spent() - spent) // relink copies it
		value, _ = relinker{link: func(ref int, how strength) (int, bool) {
			h := d.follow(r.planFor(field.Name, field.Type, nil), d.resolve(ref))
			d.Charge(32)
			return held.add(h, how), true
		}}.relink(value)
		entries = append(entries, wire.Entry{Prop: prop, Name: field.Name, Value: value})
	}
	d.Cursor = r.start
	for pairs := d.Pairs(); pairs > 0; pairs-- {
		if tag := int(d.Int()); tag >= 0 && r.class.props[tag].carriedAs > 0 {
			keep(r.class.props[tag].carriedAs-1, r.class.stored.Props[tag].Field)
		} else {
			d.Skip()
		}
	}
	for _, v := range unread {
		d.Cursor = v.at
		keep(wire.NamedValue, *v.Field)
	}
	held.Entries = func() []wire.Entry { return entries }
}

// A relinker renumbers the references in a carried value.
type relinker struct {
	link     func(ref int, how strength) (int, bool)
	enterMap func(keysAndValues []wire.Value) // may be nil
	shrink   bool                             // a slice loses a reference that is refused, in place of a nil
}

// relink returns v with each reference renumbered by link, or nil where link
// refuses. whole is false if any was refused; a map's entry or an event's binding goes with its key.
func (r relinker) relink(v wire.Value) (out wire.Value, whole bool) {
	kind := v.Type.Kind
	if (kind == wire.Object || kind == wire.Weak) && !v.Nil {
		ref, linked := r.link(int(int64(v.Number)), kind == wire.Weak)
		v.Number, v.Nil = uint64(ref), !linked
		return v, linked
	}
	if len(v.Named) == 0 && (len(v.Items) == 0 || kind == wire.Enum) {
		return v, true
	}
	if kind == wire.Map && r.enterMap != nil {
		r.enterMap(v.Items)
	}
	items, whole := make([]wire.Value, 0, len(v.Items)), true
	for i := 0; i < len(v.Items); i++ {
		item, linked := r.relink(v.Items[i])
		if !linked && i%2 == 0 && (kind == wire.Map || kind == wire.Event) {
			i++
			continue
		}
		if !linked && r.shrink && kind == wire.Slice && item.Nil {
			continue
		}
		items, whole = append(items, item), whole && linked
	}
	if kind == wire.Interface && items[0].Nil {
		return wire.Value{Type: v.Type, Nil: true}, false
	}
	v.Items, v.Named = items, slices.Clone(v.Named)
	for i := range v.Named {
		v.Named[i].Value, _ = r.relink(v.Named[i].Value)
	}
	return v, whole
}

// addUnknown completes the entry of a placeholder's class, which has its ancestor's properties so far.
func (e *encoder) addUnknown(entry *wire.ClassEntry, unknown *unknownClass) {
	known := len(entry.Chain) - 1
	entry.Chain = append(entry.Chain[:known], unknown.chain...)
	for _, p := range unknown.props {
		entry.Props = append(entry.Props, wire.Prop{Field: p.Field, Owner: known + p.owner, Default: e.tables.AppendValue(nil, p.initial)})
	}
	e.addVersions(unknown)
}

// addVersions makes the file say of its custom versions what the one that some values came from did.
func (e *encoder) addVersions(unknown *unknownClass) {
	find := func(id uuid.UUID) (int, bool) {
		return slices.BinarySearchFunc(e.versions.Customs, id, func(c versioning.CustomStamp, id uuid.UUID) int { return bytes.Compare(c.ID[:], id[:]) })
	}
	for _, custom := range unknown.versions {
		customs := e.versions.Customs
		if at, found := find(custom.ID); !found {
			e.versions.Customs = slices.Insert(customs, at, custom)
		} else if customs[at].Version != custom.Version {
			wire.Fail(fmt.Errorf("%w: it is a placeholder from a file with the custom version %q at %d, and this file would say %d; load both where the class is known",
				ErrWouldLoseData, custom.Name, custom.Version, customs[at].Version))
		}
	}
	// The missing class's hook can't say so, and an older program that has the class must still refuse the file.
	for _, id := range unknown.used {
		if at, found := find(id); found {
			e.versions.Customs[at].Used = true
		}
	}
}

// carriedProps appends the properties that the placeholder h carries, and returns its named values.
func (w *hookWriter) carriedProps(h *core.Header) (named []wire.Entry) {
	e, held := w.e, carriedBy(h)
	if held.Entries == nil {
		return nil
	}
	for _, entry := range held.Entries() {
		if entry.Prop == wire.NamedValue {
			named = append(named, entry)
			continue
		}
		tag, before := len(e.class.props)+entry.Prop, len(w.out)
		w.out = wire.AppendInt(w.out, int64(tag))
		value := len(w.out)
		w.out = e.tables.AppendValue(w.out, e.relinkCarried(held, entry.Value))
		if bytes.Equal(w.out[value:], e.class.entry.Props[tag].Default) {
			w.out = w.out[:before]
		} else {
			w.pairs++
		}
	}
	return named
}

func (c *carried) target(ref int, how strength) *core.Header {
	if how == weak {
		return core.Sealed(mem.AddrOf(c.Weak[ref].Get()))
	}
	return core.Sealed(mem.AddrOf(c.Strong[ref]))
}

// relinkCarried returns a carried value with the references that it has in this file.
func (e *encoder) relinkCarried(held *carried, v wire.Value) wire.Value {
	v, _ = relinker{
		link: func(ref int, how strength) (int, bool) {
			linked, saved := e.links.link(held.target(ref, how), how)
			return int(linked), saved
		},
		enterMap: func(items []wire.Value) { e.numberCarriedKeys(held, items) },
	}.relink(v)
	return v
}

// numberCarriedKeys does as linkKeys does, so that objects keep the numbers that the class itself gave them.
func (e *encoder) numberCarriedKeys(held *carried, items []wire.Value) {
	var fresh []*core.Header
	gather := relinker{link: func(ref int, how strength) (int, bool) {
		fresh = append(fresh, held.target(ref, how))
		return 0, e.links.isSaved(fresh[len(fresh)-1], how)
	}}
	for i := 0; i < len(items) && isShallow(items[i], 8); i += 2 {
		before := len(fresh)
		if _, whole := gather.relink(items[i]); !whole {
			fresh = fresh[:before]
		}
	}
	e.links.numberKeys(fresh)
}

// isShallow reports whether v could be a key in Go. A file can have maps in keys, which would cost quadratic time.
func isShallow(v wire.Value, room int) bool {
	return room > 0 && v.Type.Kind != wire.Map && len(v.Named) == 0 &&
		!slices.ContainsFunc(v.Items, func(item wire.Value) bool { return !isShallow(item, room-1) })
}
