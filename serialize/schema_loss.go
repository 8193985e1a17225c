package serialize

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/wire"
)

type conversion struct {
	stored *wire.Type
	t      *core.Type
}

// lossIn says how a saved value could fail to load into a t, or returns "". What
// is lost inside a struct or an enum is a problem at that type's own place, once for all its uses.
func (c *schemaCheck) lossIn(stored *wire.Type, t *core.Type) string {
	key := conversion{stored, t}
	if _, met := c.verdicts[key]; !met {
		c.verdicts[key] = "" // so that recursive types end
		c.Enter()
		c.verdicts[key] = c.lossInPlan(c.planOf(stored, t))
		c.Depth--
	}
	return c.verdicts[key]
}

func (c *schemaCheck) planOf(stored *wire.Type, t *core.Type) *plan {
	return c.compiled(c.newPlan(nil, site{}, stored, t))
}

func (c *schemaCheck) lossInPlan(p *plan) string {
	stored, t := p.stored, p.t
	inner := func(p *plan) string { return c.lossIn(p.stored, p.t) }
	switch {
	case p.op == opMisfit:
		return fmt.Sprintf("%s does not convert to %s", stored, t)
	case p.op == opWrap || p.op == opBox:
		return inner(p.elem)
	case stored.IsNumber():
		return c.lossInNumber(stored, t)
	case (p.op == opPointer || p.op == opInterface) && storeNil(t, t.New()) != fits:
		return "nil does not fit"
	}
	switch p.op {
	case opPointer:
		return inner(p.elem)
	case opMap:
		return cmp.Or(inner(p.key), inner(p.elem))
	case opRun:
		return cmp.Or(lossInLength(stored, t), inner(p.elem))
	case opRef:
		return c.lossInReference(p)
	case opInterface:
		return c.lossInInterface(stored, t)
	case opMarshaled:
		if name := c.redirects.Struct(stored.Name); name != structName(t) {
			return fmt.Sprintf("%s may not read what %s marshaled (if only the name changed, add a serialize.RedirectStruct)", t, name)
		}
	case opEnum:
		return c.checkMembers(p)
	case opStruct:
		c.checkStruct(p)
	}
	return ""
}

// lossInNumber tries the values that are hardest to hold.
func (c *schemaCheck) lossInNumber(stored *wire.Type, t *core.Type) string {
	hardest := []uint64{math.MaxUint64 >> (64 - stored.Bits)}
	switch {
	case c.holdsAll(t, stored): // as an int does an int64, whatever the platform
		return ""
	case stored.Kind == wire.Int:
		hardest = []uint64{hardest[0] >> 1, ^(hardest[0] >> 1)}
	case stored.Kind == wire.Float && stored.Bits == 32:
		hardest = []uint64{uint64(math.Float32bits(math.MaxFloat32))}
	case stored.Kind == wire.Float:
		hardest = []uint64{math.Float64bits(math.MaxFloat64)}
	}
	if slices.ContainsFunc(hardest, func(n uint64) bool { return !storeNumber(t, t.New(), stored, n) }) {
		return fmt.Sprintf("not every %s fits", stored)
	}
	return ""
}

func lossInLength(stored *wire.Type, t *core.Type) string {
	if t.Kind == core.Array && (stored.Kind == wire.Slice || stored.Len > t.Len) {
		return fmt.Sprintf("more than %d elements don't fit", t.Len)
	}
	return ""
}

// lossInReference tries each class that the reference could lead to, so it finds a change of parent too.
func (c *schemaCheck) lossInReference(p *plan) string {
	for _, target := range c.old.classes {
		c.Charge(64)
		if slices.ContainsFunc(target.chain(), func(base *schemaClass) bool { return base.name == p.stored.Name }) {
			if loss := c.lossOfTarget(p, target.name); loss != "" {
				return loss
			}
		}
	}
	return ""
}

func (c *schemaCheck) lossOfTarget(p *plan, oldName string) string {
	switch class := c.today[oldName]; {
	case class == nil: // a problem of its own
	case p.op == opWrap:
		c.Enter()
		defer func() { c.Depth-- }()
		return c.lossOfTarget(c.planOf(p.stored, p.t.Elem), oldName)
	case p.op != opRef || p.t.Kind == core.SoftRef || !p.admits(class):
		return "a reference to a " + class.Name + " would be lost"
	}
	return ""
}

func (c *schemaCheck) lossInInterface(stored *wire.Type, t *core.Type) (loss string) {
	reference := c.planOf(wire.AnyObject, t)
	for _, held := range c.old.holds[stored] {
		if c.Charge(64); held.Kind == wire.Object {
			loss = cmp.Or(loss, c.lossOfTarget(reference, held.Name))
		} else if t.Kind != core.Interface || core.FindStruct(c.redirects.Struct(held.Name)) != nil { // or it is a problem of its own
			loss = cmp.Or(loss, c.lossIn(held, t))
		}
	}
	return loss
}

func (c *schemaCheck) checkStruct(p *plan) {
	label, fields := c.old.labels[p.stored], make([]*core.Field, len(p.fields))
	for i, f := range p.fields {
		if f.plan != nil {
			fields[i] = p.t.Prop(f.name)
		}
	}
	added := unmatched(p.t.Props, fields)
	for i, stored := range p.stored.Fields {
		c.checkField(join(label, stored.Name), stored, fields[i], added)
	}
	if p.stored.Hooked && !p.t.Hooked {
		c.hookGone(label)
	}
}

func (c *schemaCheck) checkMembers(p *plan) (loss string) {
	enum, members := p.t.Enum(), p.stored.Members
	taken := map[int64]bool{}
	for _, m := range p.members {
		taken[m.value] = taken[m.value] || m.gone == ""
	}
	for i, m := range members {
		switch {
		case enum == nil && !storeNumber(p.t, p.t.New(), p.stored.Elem, uint64(m.Value)):
			return "the member " + m.Name + " does not fit"
		case p.members[i].gone == "", i > 0 && members[i-1].Value == m.Value: // only the first name of a number is written
			continue
		}
		cure := "keep it, or add a serialize.RedirectMember to another"
		if at, found := enum.IndexOf(m.Value); found && !taken[m.Value] {
			name := enum.Members[at].Name
			cure = fmt.Sprintf("if it is now %s, add serialize.RedirectMember(%q, %q, %q)", name, enum.Name, m.Name, name)
		}
		c.problem(join(c.old.labels[p.stored], m.Name), "the member is gone from %s; %s", enum.Name, cure)
	}
	return ""
}
