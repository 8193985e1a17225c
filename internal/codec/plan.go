package codec

import (
	"fmt"
	"reflect"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/wire"
)

// A plan takes values of a saved type into one of today's, at one place in a
// class. It is compiled when its first value is met, so types cost nothing unless they have data.
type plan struct {
	op      Op
	nilable bool // the file may have a nil, which is stored as one
	t       *core.Type
	stored  *wire.Type
	site    site
	parent  *plan

	converted *counter // set if the type changed
	lost      *counter // set at the first value that did not fit

	key, elem  *plan
	fields     []fieldPlan
	added      []*counter
	members    []memberPlan
	renumbered bool                     // an enum's members have other numbers now
	class      *core.Class              // that references must be of
	standIn    *core.Class              // that an interface can hold, see classFor
	words      map[*core.Class]mem.Addr // the first word of an interface that holds each; nil if it can't
	held       map[*wire.Type]*plan     // for each struct in a saved interface
	unresolved map[*imported]*counter
	spare      [2]mem.Addr // a key and a value for a map to reuse
}

// A site is a place in a class, as the report names it.
type site struct{ class, field string }

type fieldPlan struct {
	plan    *plan // nil if the value is skipped
	offset  uintptr
	name    string // today's
	removed *counter
}

type memberPlan struct {
	value int64
	gone  string // the reason, if it has no value today
}

// Op is what a plan does with a value.
type Op uint8

// The operations.
const (
	OpUncompiled Op = iota
	OpMisfit
	OpBool
	OpInt
	OpInt32 // to an int32
	OpInt64 // to an int64
	OpUint
	OpFloat32 // to a float32
	OpFloat
	OpString
	OpEnum
	OpMarshaled
	OpRef
	OpSoft
	OpClass
	OpEvent
	OpStruct
	OpRun
	OpMap
	OpPointer   // a saved pointer, to a pointer or a plain value
	OpWrap      // a plain value, to a pointer
	OpInterface // a saved interface
	OpBox       // a struct, to an interface
)

// newPlan returns the plan above it for the same types if there is one, so that recursive types end.
func (d *decoder) newPlan(parent *plan, at site, stored *wire.Type, t *core.Type) *plan {
	for p := parent; p != nil; p = p.parent {
		d.Charge(1)
		if p.stored == stored && p.t == t {
			return p
		}
	}
	d.Charge(int64(512 + len(at.field)))
	return &plan{t: t, stored: stored, site: at, parent: parent}
}

func (d *decoder) compiled(p *plan) *plan {
	if p.op == OpUncompiled {
		d.compile(p)
	}
	return p
}

func (d *decoder) compile(p *plan) {
	stored, now := p.stored, &d.load.types.of(p.t).Type
	p.op = d.chooseOp(p)
	// Another type's unmarshaler may accept the bytes and mean something else by them.
	renamed := stored.Kind == wire.Enum && d.config.Redirects.Enum(stored.Name) != now.Name ||
		p.op == OpMarshaled && d.config.Redirects.Struct(stored.Name) != now.Name
	fromInterface := p.op == OpBox && p.parent != nil && p.parent.op == OpInterface
	switch stored.Kind {
	case wire.Slice, wire.Map, wire.Pointer, wire.Interface:
		p.nilable = p.op != OpWrap && !fromInterface // an interface can hold a nil pointer
	}
	if (stored.Kind != now.Kind || stored.Bits != now.Bits || stored.Len != now.Len || renamed) && p.op != OpMisfit && !fromInterface {
		p.converted = d.counter(Entry{Change: Converted, Class: p.site.class, Field: p.site.field, Detail: fmt.Sprintf("%s to %s", stored, now)})
	}
}

func (d *decoder) chooseOp(p *plan) Op {
	stored, t := p.stored, p.t
	inner := func(stored *wire.Type, t *core.Type) *plan { return d.newPlan(p, p.site, stored, t) }
	isRef := t.Kind == core.Object || t.Kind == core.WeakRef || t.Kind == core.Interface || t.Kind == core.SoftRef
	if isRef && t.Kind != core.Interface {
		p.class = t.Class()
	}
	switch k := stored.Kind; {
	case k == wire.Interface:
		return OpInterface
	case t.Kind == core.Interface && stored.Named() != nil:
		return d.planBox(p)
	case k == wire.Pointer && t.Kind == core.Pointer:
		p.elem = inner(stored.Elem, t.Elem)
		return OpPointer
	case k == wire.Pointer:
		p.elem = inner(stored.Elem, t)
		return OpPointer
	case t.Kind == core.Pointer:
		p.elem = inner(stored, t.Elem)
		return OpWrap
	case k == wire.Bool && t.Kind == core.Bool:
		return OpBool
	case k == wire.Int && t.Kind == core.Int && t.Size == 4:
		return OpInt32
	case k == wire.Int && t.Kind == core.Int && t.Size == 8:
		return OpInt64
	case k == wire.Int && t.IsNumber():
		return OpInt
	case k == wire.Uint && t.IsNumber():
		return OpUint
	case k == wire.Float && stored.Bits == 32 && t.Kind == core.Float && t.Size == 4:
		return OpFloat32
	case k == wire.Float && t.IsNumber():
		return OpFloat
	case k == wire.String && t.Kind == core.String:
		return OpString
	case k == wire.Enum && t.IsNumber():
		d.planEnum(p)
		return OpEnum
	case k == wire.Binary && t.CanUnmarshal(core.BinaryMarshaler), k == wire.Text && t.CanUnmarshal(core.TextMarshaler):
		return OpMarshaled
	case (k == wire.Object || k == wire.Weak) && isRef:
		return OpRef
	case k == wire.Soft && t.Kind == core.SoftRef:
		return OpSoft
	case k == wire.Class && t.Kind == core.ClassRef:
		return OpClass
	case k == wire.Event && t.Kind == core.EventList:
		return OpEvent
	case k == wire.Struct && t.Kind == core.Struct:
		d.planStruct(p)
		return OpStruct
	case (k == wire.Array || k == wire.Slice) && (t.Kind == core.Array || t.Kind == core.Slice):
		p.elem = inner(stored.Elem, t.Elem)
		return OpRun
	case k == wire.Map && t.Kind == core.Map:
		p.key, p.elem = inner(stored.Key, t.Key), inner(stored.Elem, t.Elem)
		return OpMap
	}
	return OpMisfit
}

func (d *decoder) planStruct(p *plan) {
	d.Charge(int64(256 * (len(p.stored.Fields) + len(p.t.Props))))
	names := make([]string, len(p.stored.Fields))
	for i, f := range p.stored.Fields {
		names[i] = f.Name
	}
	within := func(name string) site { return site{p.site.class, Join(p.site.field, name)} }
	fields := d.config.match([]string{p.stored.Name, StructName(p.t)}, names, p.t.Props, nil, nil)
	p.fields = make([]fieldPlan, len(fields))
	for i, f := range fields {
		if stored := p.stored.Fields[i]; f == nil {
			p.fields[i].removed = d.removed(within(stored.Name), stored.Type)
		} else {
			p.fields[i] = fieldPlan{plan: d.newPlan(p, within(f.Name), stored.Type, f.Type), offset: f.Offset, name: f.Name}
		}
	}
	for _, f := range Unmatched(p.t.Props, fields) {
		p.added = append(p.added, d.added(within(f.Name)))
	}
}

func (d *decoder) planEnum(p *plan) {
	d.Charge(int64(64 * len(p.stored.Members)))
	enum := p.t.Enum()
	p.members = make([]memberPlan, len(p.stored.Members))
	for i, m := range p.stored.Members {
		p.members[i].value = m.Value
		if enum == nil {
			continue
		}
		value, found := enum.Named(d.config.Redirects.Member([]string{p.stored.Name, enum.Name}, m.Name))
		// Only the first of several names for a number is written, so the others may stand in for it.
		for j := i + 1; !found && j < min(len(p.members), i+16) && p.stored.Members[j].Value == m.Value; j++ {
			value, found = enum.Named(d.config.Redirects.Member([]string{p.stored.Name, enum.Name}, p.stored.Members[j].Name))
		}
		p.members[i].value = value
		if !found {
			d.Charge(int64(len(enum.Name) + len(m.Name)))
			p.members[i].gone = enum.Name + " has no member " + m.Name
		}
		_, reused := enum.IndexOf(m.Value)
		p.renumbered = p.renumbered || found && value != m.Value || !found && reused
	}
}

func (d *decoder) planBox(p *plan) Op {
	named := core.FindStruct(d.config.Redirects.Struct(p.stored.Named().Name))
	if named == nil {
		return OpMisfit
	}
	concrete := named.Type
	if p.stored.Kind == wire.Pointer || !concrete.Go.Implements(p.t.Go) {
		concrete = core.TypeOf(reflect.PointerTo(concrete.Go))
	}
	if !concrete.Go.Implements(p.t.Go) || p.t.Narrowed != nil {
		return OpMisfit
	}
	p.elem = d.newPlan(p, p.site, p.stored, concrete)
	return OpBox
}
