package codec

import (
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/wire"
)

// Planner tells what a load would do with saved types, without a file or a heap.
type Planner struct {
	*wire.Reader // for its budget
	d            *decoder
}

// NewPlanner returns a planner for loads with cfg.
func NewPlanner(cfg *Config) *Planner {
	d := &decoder{File: &wire.File{}, config: cfg, tally: tally{}, load: &load{types: goTypes{}}}
	d.Limits = cfg.Limits
	return &Planner{&d.Reader, d}
}

// Describe returns t as a file would describe it.
func (p *Planner) Describe(t *core.Type) *wire.Type { return &p.d.load.types.of(t).Type }

// HoldsAll reports whether a t is sure to take any saved value of the stored type.
func (p *Planner) HoldsAll(t *core.Type, stored *wire.Type) bool { return p.d.holdsAll(t, stored) }

// Match returns the field of class that loads each saved property, or nil. chain is the saved one, redirected.
func (p *Planner) Match(stored *wire.ClassEntry, class *core.Class, chain []string) []*core.Field {
	c := &classPlan{stored: stored}
	p.d.matchProps(c, class, chain, len(chain))
	fields := make([]*core.Field, len(c.props))
	for tag, prop := range c.props {
		fields[tag] = prop.field
	}
	return fields
}

// Plan returns how values of the stored type would load into a t.
func (p *Planner) Plan(stored *wire.Type, t *core.Type) Plan {
	return p.d.compiled(p.d.newPlan(nil, site{}, stored, t)).view()
}

// Plan is a view of how values of a saved type load into one of today's.
type Plan struct {
	Op     Op
	Stored *wire.Type
	To     *core.Type
	plan   *plan
}

func (p *plan) view() Plan { return Plan{p.op, p.stored, p.t, p} }

// Key returns the types of a map's keys. Its Op is not yet chosen.
func (p Plan) Key() Plan { return p.plan.key.view() }

// Elem is [Plan.Key] for what a container holds.
func (p Plan) Elem() Plan { return p.plan.elem.view() }

// Admits reports whether a reference can hold an object of the class.
func (p Plan) Admits(class *core.Class) bool { return p.plan.admits(class) }

// Fields returns the field that loads each of a saved struct's, or nil.
func (p Plan) Fields() []*core.Field {
	fields := make([]*core.Field, len(p.plan.fields))
	for i, f := range p.plan.fields {
		if f.plan != nil {
			fields[i] = p.To.Prop(f.name)
		}
	}
	return fields
}

// Member returns today's value for a saved enum's member, if it has one.
func (p Plan) Member(index int) (value int64, found bool) {
	member := p.plan.members[index]
	return member.value, member.gone == ""
}

// HoldsNil reports whether a saved nil loads into a t.
func HoldsNil(t *core.Type) bool { return storeNil(t, t.New()) == fits }
