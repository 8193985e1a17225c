package reload

import (
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
)

// A Reload is changes to a heap that stand or fall together. It ends with
// [Reload.Commit] or [Reload.Rollback].
type Reload struct {
	heap       *core.Heap
	undo       []func()
	kept       []keptValue
	replaced   []*column // of the properties that were removed or converted
	remembered map[place]bool
	reparented bool
}

// A keptValue is what a rollback would bring back, so its objects must live.
type keptValue struct {
	place
	field *core.Field // that it is the value of, or a part of
}

type place struct {
	t *core.Type
	a mem.Addr
}

// Begin starts a reload.
func Begin(heap *core.Heap) *Reload { return &Reload{heap: heap, remembered: map[place]bool{}} }

// OnRollback has Rollback call undo, before all that was given earlier.
func (r *Reload) OnRollback(undo func()) { r.undo = append(r.undo, undo) }

// Keep has the objects in the t at a, which is from the property f, live until the reload ends.
func (r *Reload) Keep(f *core.Field, t *core.Type, a mem.Addr) {
	if !t.Flat {
		r.kept = append(r.kept, keptValue{place{t, a}, f})
	}
}

// Remember has Rollback put back the t that is at a now, in the property f.
func (r *Reload) Remember(f *core.Field, t *core.Type, a mem.Addr) {
	if r.remembered[place{t, a}] {
		return
	}
	r.remembered[place{t, a}] = true
	old := t.Box(t.Value(a))
	r.Keep(f, t, old)
	r.OnRollback(func() { t.Set(a, old) })
}

// Trace visits the values that Rollback would bring back.
func (r *Reload) Trace(visit func(f *core.Field, t *core.Type, a mem.Addr)) {
	for _, v := range r.kept {
		visit(v.field, v.t, v.a)
	}
	for _, c := range r.replaced {
		if c.field.Type.Flat {
			continue
		}
		for _, e := range c.entries {
			visit(c.field, c.field.Type, e.value)
		}
	}
}

// Rollback takes every change back.
func (r *Reload) Rollback() {
	for _, undo := range slices.Backward(r.undo) {
		undo()
	}
	r.end()
}

// Commit makes the changes final. If it fails, the reload is still to be rolled back.
func (r *Reload) Commit() error {
	if r.reparented {
		if err := checkReferences(r.heap); err != nil {
			return err
		}
	}
	r.end()
	return nil
}

// end lets go of all that r holds, since the columns that it made outlast it and point to it.
func (r *Reload) end() { *r = Reload{} }

// checkReferences finds a property whose object is no longer of the class that
// it demands, now that a class has another parent.
func checkReferences(heap *core.Heap) error {
	for _, c := range heap.DynamicClasses() {
		for _, f := range c.Cells {
			if !prop.IsNarrowed(f.Type) {
				continue
			}
			for _, h := range heap.Instances(c) {
				if h.Exists() && !prop.AdmitsAll(f.Type, f.Of(h)) {
					return wouldLose(h, f, f.Type)
				}
			}
		}
	}
	return nil
}
