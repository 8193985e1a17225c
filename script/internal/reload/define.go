package reload

import (
	"maps"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
)

// A Spec is what a script says of a class.
type Spec struct {
	Super *core.Class
	Own   []*core.Field
	// Defaults is given every property that the class is to have. It runs before
	// any class changes, so it may read objects.
	Defaults func(props []*core.Field) ([]Default, error)
}

// A Default is the value that a class gives one of its properties.
type Default struct {
	Field *core.Field
	Value mem.Addr
}

// A Source returns the Spec of a class, or nil if no script declares it. The
// parents that it names form no loop.
type Source func(*core.Class) (*Spec, error)

// A history is what earlier reloads have left with a class.
type history struct {
	defaults []Default          // those that its script gave
	removed  map[string]*column // by the name of the property
}

func historyOf(c *core.Class) *history {
	if c.History == nil {
		c.History = new(history)
	}
	return c.History.(*history)
}

// Family lists the classes and all that derive from them, parents first.
func Family(classes []*core.Class) []*core.Class {
	var family []*core.Class
	listed := map[*core.Class]bool{}
	for queue := slices.Clone(classes); len(queue) > 0; queue = queue[1:] {
		if c := queue[0]; !listed[c] {
			listed[c] = true
			family = append(family, c)
			queue = append(queue, c.Derived()...)
		}
	}
	slices.SortStableFunc(family, func(a, b *core.Class) int { return len(a.Chain) - len(b.Chain) })
	return family
}

// Define brings the classes, and those that derive from them, in line with
// their source. It changes all of them or none. A class that would come out the
// same is left alone, so work that is using it is no obstacle.
func (r *Reload) Define(classes []*core.Class, source Source) error {
	p := planner{source: source, pending: map[*core.Class]bool{}, planned: map[*core.Class]*change{}}
	family := Family(classes)
	for _, c := range family {
		p.pending[c] = true
	}
	for _, c := range family {
		if err := p.plan(c); err != nil {
			return err
		}
	}
	return r.apply(p.changes)
}

// A change is one class's next definition.
type change struct {
	core.Definition
	props    []*core.Field
	defaults []Default
}

// A planner works out the changes, parents first, and makes none.
type planner struct {
	source  Source
	pending map[*core.Class]bool
	planned map[*core.Class]*change
	changes []*change
}

func (p *planner) plan(c *core.Class) error {
	if !p.pending[c] {
		return nil
	}
	delete(p.pending, c)
	spec, err := p.source(c)
	if err != nil {
		return err
	}
	isDeclared := spec != nil
	if !isDeclared {
		spec = currentSpec(c)
	}
	if err := p.plan(spec.Super); err != nil {
		return err
	}
	inherited, parent := spec.Super.Props, p.planned[spec.Super]
	if parent != nil {
		inherited = parent.props
	}
	next := &change{props: slices.Concat(inherited, spec.Own)}
	if next.defaults, err = spec.Defaults(next.props); err != nil {
		return err
	}
	if parent == nil && (!isDeclared || isInForce(c, spec, next.defaults)) {
		return nil
	}
	next.Definition = core.Definition{Class: c, Super: spec.Super, Own: spec.Own, SetDefaults: next.setDefaults}
	p.planned[c] = next
	p.changes = append(p.changes, next)
	return nil
}

func (c *change) setDefaults(h *core.Header) error {
	for _, d := range c.defaults {
		d.Field.Type.Set(d.Field.Of(h), d.Value)
	}
	return nil
}

func ownFields(c *core.Class) []*core.Field { return c.Cells[len(c.Super.Cells):] }

// currentSpec describes a placeholder, or a class that an earlier VM left, as it
// is. It keeps each default that still fits: a placeholder's are its file's,
// and must be saved back as they came.
func currentSpec(c *core.Class) *Spec {
	spec, old := &Spec{Super: c.Super}, c.Defaults().Object
	for _, f := range ownFields(c) {
		renumbered := *f // defining a class numbers its fields, and a rollback needs the old numbers
		spec.Own = append(spec.Own, &renumbered)
	}
	spec.Defaults = func(props []*core.Field) (defaults []Default, _ error) {
		for _, f := range c.Type.Fields {
			defaults = append(defaults, Default{f, f.Of(old)})
		}
		for _, f := range props {
			if i := sourceOf(f, c.Cells); i >= 0 && c.Cells[i].Type.Same(f.Type) {
				defaults = append(defaults, Default{f, c.Cells[i].Of(old)})
			}
		}
		return defaults, nil
	}
	return spec
}

// isInForce reports whether c, whose parent does not change, is as spec says already.
func isInForce(c *core.Class, spec *Spec, defaults []Default) bool {
	return c.IsDefined() && !c.Abstract && c.Super == spec.Super &&
		slices.EqualFunc(ownFields(c), spec.Own, (*core.Field).DeclaredAlike) &&
		slices.EqualFunc(historyOf(c).defaults, defaults, sameDefault)
}

func sameDefault(a, b Default) bool {
	return a.Field.Name == b.Field.Name && prop.Properties.Equal(core.ReachSaved, a.Field.Type, a.Value, b.Value)
}

func (r *Reload) apply(changes []*change) error {
	definitions := make([]core.Definition, len(changes))
	m := &migration{reload: r, classes: map[*core.Class]*classMigration{}}
	for i, next := range changes {
		c := next.Class
		definitions[i] = next.Definition
		if c.IsDefined() {
			m.classes[c] = &classMigration{old: c.Cells, oldDefaults: cellsOf(c.Defaults().Object)}
			r.reparented = r.reparented || c.Super != next.Super
		}
	}
	undo, failure := r.heap.Redefine(definitions, m.forward)
	if failure != nil {
		return failure
	}
	if m.err != nil {
		undo(m.backward)
		return m.err
	}
	r.OnRollback(func() { undo(m.backward) })
	for _, next := range changes {
		r.record(next, m.classes[next.Class])
	}
	return nil
}

// record brings a class's history up to date. moved is nil for a new class.
func (r *Reload) record(next *change, moved *classMigration) {
	h := historyOf(next.Class)
	before := *h
	r.OnRollback(func() { *h = before })
	h.defaults = next.defaults
	if moved == nil || moved.sources == nil {
		return
	}
	h.removed = map[string]*column{}
	maps.Copy(h.removed, before.removed)
	for _, f := range next.Class.Cells {
		for _, name := range namesOf(f) {
			delete(h.removed, name)
		}
	}
	for _, c := range moved.removed {
		h.removed[c.field.Name] = c
	}
	r.replaced = append(r.replaced, moved.removed...)
	r.replaced = append(r.replaced, moved.converted...)
}
