package codec

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/override"
	"github.com/marrow/marrow/internal/wire"
)

// A prefab and a save are brought up to date at different times. So a migration
// that PostLoad finishes may be owed to only one of them, and must not act on the other.

// pinOutcome pins what the PostLoad of a node's object has changed, having been
// given what was pending. If the player then sets a value back to the old file's, that is still an override.
func (d *decoder) pinOutcome(index int) {
	h, n := d.objects[index], d.layout.nodes[index]
	if o := originOf(h); o == nil || !hasPin(o.pinned(), PinPostLoad) {
		return
	}
	// It fails for an object that has left its instance, or that can't be saved. Neither needs pins.
	_ = inspect(h, func(c *comparer) {
		if c.lib != d.layout.lib {
			return
		}
		v, _, after := c.changeOfObject(h)
		before := c.lib.unpack(n.form.classCodec, n.record, func(ref int32) int32 {
			to := n.target(ref)
			if to < 0 {
				return to
			}
			return c.numberOf(v, d.objects[to])
		})
		for _, tag := range n.form.absent { // PostInit has set those
			before.Props[tag] = after.saved.Props[tag]
		}
		for _, leaf := range c.lib.rules(nil).Differences(before, after.saved) {
			if !leaf.Edited && leaf.Path != timersName {
				originOf(h).addPins(leaf.Path)
			}
		}
	})
}

// owed returns what an old change has pending in both its rows, and today's prefab no longer has.
func owed(today, base, saved *pending) (values []unsavedValue) {
	if saved == nil {
		return nil
	}
	for _, v := range saved.values {
		if base.valueLike(v) != nil && today.valueLike(v) == nil {
			values = append(values, v)
		}
	}
	return values
}

// madeByPostLoad is the reference to an object that PostLoad has made in the scratch heap.
const madeByPostLoad = math.MaxInt32

// finishMigration runs PostLoad on the scratch objects of a change whose prefab is
// up to date, and gives out their new values. It reports whether nothing is left pending.
func (f *fileAssembly) finishMigration(today node, c wire.Change, out *change) (isFinished bool) {
	base, saved := f.bodies[c.Base], f.bodies[c.Saved]
	if !f.d.older {
		return false
	}
	values := owed(today.pending, base.pending, saved.pending)
	if len(values) == 0 {
		return false
	}
	isOverridden := slices.ContainsFunc(values, func(v unsavedValue) bool { return !equal(v.field.Type, v.value, base.pending.valueLike(v).value) })
	was, is, hasSpread, err := f.runPostLoads(c)
	if err == nil && isOverridden && hasSpread {
		err = errors.New("it changes other objects by an overridden value, so it may act twice")
	}
	if err != nil {
		detail := fmt.Sprintf("the prefab has had a migration that PostLoad can't give to the file's overrides alone: %v", err)
		f.tally.counter(Entry{Change: Lost, Class: saved.class.Name, Detail: detail}).Count++
		return false
	}
	for tag := range is.Props {
		if !refersToMade(was.Props[tag], is.Props[tag]) { // or else the prefab has its own by now
			out.base.Props[tag], out.saved.Props[tag] = was.Props[tag], is.Props[tag]
		}
	}
	if !refersToMade(slices.Concat(was.Named, is.Named)...) {
		out.base.Named, out.saved.Named = was.Named, is.Named
	}
	return true
}

func refersToMade(entries ...wire.Entry) (found bool) {
	eachReference(override.Record{Props: entries}, func(ref int32) { found = found || ref == madeByPostLoad })
	return found
}

// runPostLoads also reports whether the hook has made objects, or changed those around its own.
func (f *fileAssembly) runPostLoads(c wire.Change) (base, saved override.Record, hasSpread bool, err error) {
	defer f.pace.holdPauses()()
	defer wire.Catch(&err)
	defer guard("PostLoad")
	h, heap := f.d.objects[c.Saved], f.d.scratch.heap
	around := slices.Clone(f.bodies[c.Saved].pending.targets)
	f.recorder.record(h, f.bodies[c.Saved].form.classCodec)
	for _, target := range f.recorder.targets {
		around = append(around, target.object)
	}
	for outer := h.Outer; outer != nil; outer = outer.Outer {
		around = append(around, outer)
	}
	if f.digester == nil {
		f.digester = newContentRecorder(heap, f.config, f.d.load.hold)
	}
	state := func() (sum uint64) {
		for _, other := range around {
			sum += f.digester.digest(other)
		}
		return sum + heap.Newest()
	}
	base = f.runPostLoad(c.Base)
	before := state()
	saved = f.runPostLoad(c.Saved)
	return base, saved, state() != before, nil
}

// runPostLoad calls only the Go hook, since a script's would act on the game. The result's references are nodes.
func (f *fileAssembly) runPostLoad(row int32) override.Record {
	h, b, r := f.d.objects[row], f.bodies[row], f.recorder
	for _, v := range b.pending.values { // recording has run Serialize again
		v.field.Type.Set(v.in(h), v.value)
	}
	if hook, has := h.Self().(interface{ PostLoad() error }); has {
		if err := hook.PostLoad(); err != nil {
			wire.Fail(err)
		}
	}
	checkAlive(h)
	r.record(h, b.form.classCodec)
	return f.lib.unpack(b.form.classCodec, slices.Clone(r.bytes), func(ref int32) int32 { return f.nodeOfScratch(r.targets[ref].object) })
}

func (f *fileAssembly) nodeOfScratch(h *core.Header) int32 {
	row, known := f.d.scratch.refs[h]
	if !known {
		return madeByPostLoad
	}
	return f.slotOf(row)
}
