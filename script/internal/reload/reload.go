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
	reach core.Reach
}

type place struct {
	t *core.Type
	a mem.Addr
}

// Begin starts a reload.
func Begin(heap *core.Heap) *Reload { return &Reload{heap: heap, remembered: map[place]bool{}} }

// OnRollback has Rollback call undo, before all that was given earlier.
func (r *Reload) OnRollback(undo func()) { r.undo = append(r.undo, undo) }

// Keep has the objects in the t at a, which came from a place of that reach, live until the reload ends.
func (r *Reload) Keep(reach core.Reach, t *core.Type, a mem.Addr) {
	if !t.Flat {
		r.kept = append(r.kept, keptValue{place{t, a}, reach})
	}
}

// Remember has Rollback put back the t that is at a now.
func (r *Reload) Remember(reach core.Reach, t *core.Type, a mem.Addr) {
	if r.remembered[place{t, a}] {
		return
	}
	r.remembered[place{t, a}] = true
	old := t.Box(t.Value(a))
	r.Keep(reach, t, old)
	r.OnRollback(func() { t.Set(a, old) })
}

// Trace visits the values that Rollback would bring back.
func (r *Reload) Trace(visitor core.Visitor) {
	const label = "a value that a failed reload would restore"
	for _, v := range r.kept {
		visitor.Value(v.reach, v.t, v.a, label)
	}
	for _, c := range r.replaced {
		if !c.holdsObjects || !c.field.Reach().IsTraced() {
			continue
		}
		for _, e := range c.entries {
			visitor.Value(c.field.Reach(), c.field.Type, e.value, label)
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
