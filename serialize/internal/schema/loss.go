package schema

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/marrow/marrow/internal/codec"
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
		c.verdicts[key] = c.lossInPlan(c.Plan(stored, t))
		c.Depth--
	}
	return c.verdicts[key]
}

func (c *schemaCheck) lossInPlan(p codec.Plan) string {
	stored, t := p.Stored, p.To
	inner := func(p codec.Plan) string { return c.lossIn(p.Stored, p.To) }
	switch {
	case p.Op == codec.OpMisfit:
		return fmt.Sprintf("%s does not convert to %s", stored, t)
	case p.Op == codec.OpWrap || p.Op == codec.OpBox:
		return inner(p.Elem())
	case stored.IsNumber():
		return c.lossInNumber(stored, t)
	case (p.Op == codec.OpPointer || p.Op == codec.OpInterface) && !codec.HoldsNil(t):
		return "nil does not fit"
	}
	switch p.Op {
	case codec.OpPointer:
		return inner(p.Elem())
	case codec.OpMap:
		return cmp.Or(inner(p.Key()), inner(p.Elem()))
	case codec.OpRun:
		return cmp.Or(lossInLength(stored, t), inner(p.Elem()))
	case codec.OpRef:
		return c.lossInReference(p)
	case codec.OpInterface:
		return c.lossInInterface(stored, t)
	case codec.OpMarshaled:
		if name := c.config.Redirects.Struct(stored.Name); name != codec.StructName(t) {
			return fmt.Sprintf("%s may not read what %s marshaled (if only the name changed, add a serialize.RedirectStruct)", t, name)
		}
	case codec.OpEnum:
		return c.checkMembers(p)
	case codec.OpStruct:
		c.checkStruct(p)
	}
	return ""
}

// lossInNumber tries the values that are hardest to hold.
func (c *schemaCheck) lossInNumber(stored *wire.Type, t *core.Type) string {
	hardest := []uint64{math.MaxUint64 >> (64 - stored.Bits)}
	switch {
	case c.HoldsAll(t, stored): // as an int does an int64, whatever the platform
		return ""
	case stored.Kind == wire.Int:
		hardest = []uint64{hardest[0] >> 1, ^(hardest[0] >> 1)}
	case stored.Kind == wire.Float && stored.Bits == 32:
		hardest = []uint64{uint64(math.Float32bits(math.MaxFloat32))}
	case stored.Kind == wire.Float:
		hardest = []uint64{math.Float64bits(math.MaxFloat64)}
	}
	if slices.ContainsFunc(hardest, func(n uint64) bool { return !codec.StoreNumber(t, t.New(), stored, n) }) {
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
func (c *schemaCheck) lossInReference(p codec.Plan) string {
	for _, target := range c.old.classes {
		c.Charge(64)
		if slices.ContainsFunc(target.chain(), func(base *schemaClass) bool { return base.name == p.Stored.Name }) {
			if loss := c.lossOfTarget(p, target.name); loss != "" {
				return loss
			}
		}
	}
	return ""
}

func (c *schemaCheck) lossOfTarget(p codec.Plan, oldName string) string {
	switch class := c.today[oldName]; {
	case class == nil: // a problem of its own
	case p.Op == codec.OpWrap:
		c.Enter()
		defer func() { c.Depth-- }()
		return c.lossOfTarget(c.Plan(p.Stored, p.To.Elem), oldName)
	case p.Op != codec.OpRef || p.To.Kind == core.SoftRef || !p.Admits(class):
		return "a reference to a " + class.Name + " would be lost"
	}
	return ""
}

func (c *schemaCheck) lossInInterface(stored *wire.Type, t *core.Type) (loss string) {
	reference := c.Plan(wire.AnyObject, t)
	for _, held := range c.old.holds[stored] {
		if c.Charge(64); held.Kind == wire.Object {
			loss = cmp.Or(loss, c.lossOfTarget(reference, held.Name))
		} else if t.Kind != core.Interface || core.FindStruct(c.config.Redirects.Struct(held.Name)) != nil { // or it is a problem of its own
			loss = cmp.Or(loss, c.lossIn(held, t))
		}
	}
	return loss
}

func (c *schemaCheck) checkStruct(p codec.Plan) {
	label, fields := c.old.labels[p.Stored], p.Fields()
	added := codec.Unmatched(p.To.Props, fields)
	for i, stored := range p.Stored.Fields {
		c.checkField(codec.Join(label, stored.Name), stored, fields[i], added)
	}
	if p.Stored.Hooked && !p.To.Hooked {
		c.hookGone(label)
	}
}

func (c *schemaCheck) checkMembers(p codec.Plan) (loss string) {
	enum, members := p.To.Enum(), p.Stored.Members
	taken := map[int64]bool{}
	for i := range members {
		if value, found := p.Member(i); found {
			taken[value] = true
		}
	}
	for i, m := range members {
		_, found := p.Member(i)
		switch {
		case enum == nil && !codec.StoreNumber(p.To, p.To.New(), p.Stored.Elem, uint64(m.Value)):
			return "the member " + m.Name + " does not fit"
		case found, i > 0 && members[i-1].Value == m.Value: // only the first name of a number is written
			continue
		}
		cure := "keep it, or add a serialize.RedirectMember to another"
		if at, found := enum.IndexOf(m.Value); found && !taken[m.Value] {
			name := enum.Members[at].Name
			cure = fmt.Sprintf("if it is now %s, add serialize.RedirectMember(%q, %q, %q)", name, enum.Name, m.Name, name)
		}
		c.problem(codec.Join(c.old.labels[p.Stored], m.Name), "the member is gone from %s; %s", enum.Name, cure)
	}
	return ""
}
