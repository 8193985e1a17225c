package modeltest_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/marrow/marrow/editor/undo"
	"github.com/marrow/marrow/prefab"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

func pick[T any](w *world, list []T) T { return list[w.rng.IntN(len(list))] }

func (w *world) anyObject() *record { return pick(w, w.root.reached((*record).isValid)) }

// act does one thing of any kind. Inside a step it changes nothing that the model follows.
func (w *world) act() {
	if w.inStep {
		pick(w, []func(){w.collect, w.reload, w.save, w.take})()
		return
	}
	pick(w, []func(){
		w.play, w.spawn, w.spawn, w.destroy, w.step, w.step, w.step, w.take, w.take, w.take,
		w.collect, w.collect, w.reload, w.reload, w.save, w.load, w.load,
		w.stream, w.stream, w.stream, w.stream, w.stream,
	})()
}

// withHooks runs work, and lets some of the hooks that it calls do an action.
func (w *world) withHooks(action, work func()) {
	outer := onHook
	defer func() { onHook = outer }()
	left := 2 - w.depth
	var hook func()
	hook = func() {
		if left <= 0 || w.rng.IntN(3) > 0 {
			return
		}
		left--
		refused := refuseLoad
		onHook, refuseLoad = func() {}, false
		w.depth++
		if w.isInPendingLoad() {
			w.look()
		} else {
			action()
		}
		w.depth--
		onHook, refuseLoad = hook, refused
	}
	onHook = hook
	work()
}

// set changes a number of r, or with a target a reference, and returns the change that takes that back.
func (w *world) set(r *record, path string, target *record) *edit {
	e := &edit{of: r, path: path, reference: target}
	if target == nil {
		w.last++
		e.number = w.last
		w.ok(uobject.Set(r.unit, path, e.number))
	} else {
		w.ok(uobject.Set(r.unit, path, target.unit))
	}
	w.note("set", r.unit.Name(), path)
	e.swap()
	return e
}

// anyEdit chooses an edit that changes something.
func (w *world) anyEdit() (r *record, path string, target *record) {
	r, target = w.anyObject(), w.anyObject()
	path = pick(w, r.paths(referencePaths))
	if r.references[path] == target || w.rng.IntN(3) > 0 {
		return r, pick(w, r.paths(numberPaths)), nil
	}
	return r, path, target
}

func (w *world) play() { w.set(w.anyEdit()) }

// freePlace prefers a reference that leads nowhere, so that the graph grows.
func (w *world) freePlace() (holder *record, path string) {
	for range 3 {
		holder = w.anyObject()
		path = pick(w, holder.paths(referencePaths))
		if !holder.references[path].isValid() {
			break
		}
	}
	return holder, path
}

// create returns a new object, or nil if a hook has ended it at once.
func (w *world) create() *record {
	class := pick(w, []string{"model.Unit", "mod.Hero", "mod.Knight"})
	outer := uobject.Outer(w.heap)
	if w.rng.IntN(3) == 0 {
		outer = w.anyObject().unit
	}
	w.note("spawn", class)
	var obj uobject.Any
	var err error
	w.withHooks(w.act, func() { obj, err = uobject.NewOf(w.heap.FindClass(class), outer) })
	w.ok(err)
	if !uobject.IsValid(obj) {
		uobject.Destroy(obj) // a hook has deleted or destroyed its outer
		return nil
	}
	r := newRecord(obj.(*Unit), class != "model.Unit")
	w.records = append(w.records, r)
	return r
}

func (w *world) spawn() {
	if r := w.create(); r != nil {
		holder, path := w.freePlace()
		w.set(holder, path, r)
	}
}

func (w *world) destroy() {
	if r := w.anyObject(); r != w.root {
		w.note("destroy", r.unit.Name())
		w.model.destroy(r)
		uobject.Destroy(r.unit)
	}
}

func (w *world) step() {
	var s step
	refusal := pick(w, []error{nil, nil, nil, errRefused})
	w.note("step", refusal)
	err := w.history.Do("step", func(tx *undo.Transaction) error {
		w.inStep = true
		defer func() { w.inStep = false }()
		s = w.changeIn(tx)
		if w.rng.IntN(4) == 0 {
			w.collect()
		}
		return refusal
	})
	if !errors.Is(err, refusal) {
		w.Fatalf("Do returned %v, want %v", err, refusal)
	}
	if refusal == nil {
		w.commit(s)
	} else {
		s.reverse()
		w.forget(s)
	}
}

func (w *world) changeIn(tx *undo.Transaction) (s step) {
	r, path, target := w.anyEdit()
	switch roll := w.rng.IntN(4); {
	case roll == 0 && r != w.root:
		w.note("delete", r.unit.Name())
		p := &presence{r, slices.DeleteFunc(w.inside(r), func(r *record) bool { return !r.isValid() })}
		tx.Delete(r.unit)
		p.swap()
		return step{p}
	case roll == 1:
		target = w.create()
		tx.Add(target.unit)
		s = step{&presence{target, []*record{target}}}
		r, path = w.freePlace()
	}
	if r == w.root || w.rng.IntN(2) == 0 { // a hook may reload, and the scripts write to the root
		tx.Modify(r.unit, path)
	} else {
		tx.Modify(r.unit)
	}
	return append(s, w.set(r, path, target))
}

func (w *world) take() {
	name, take, from, to := "undo", w.history.Undo, &w.done, &w.undone
	if w.rng.IntN(5) < 2 {
		name, take, from, to = "redo", w.history.Redo, to, from
	}
	err := take()
	w.note(name, err)
	if w.inStep || len(*from) == 0 {
		if err == nil {
			w.Fatalf("%s was not refused", name)
		}
		return
	}
	s := (*from)[len(*from)-1]
	*from, *to = (*from)[:len(*from)-1], append(*to, s)
	if whole := s.reverse(); whole && err != nil {
		w.Fatal(err)
	}
}

func (w *world) collect() {
	w.note("collect")
	w.withHooks(w.act, func() {
		if w.rng.IntN(3) == 0 {
			w.ok(w.collector.Collect().Err)
			return
		}
		w.collector.Request()
		for range 1 + w.rng.IntN(3) {
			w.collector.Step(0)
		}
	})
}

// abandon ends the objects that were made during work that failed.
func (w *world) abandon(from int) {
	for _, r := range w.records[from:] {
		r.dead = true
	}
}

func (w *world) reload() {
	w.last++
	version, end, first := w.last, pick(w, []fate{succeeds, succeeds, fails, dropsFriendAndFails}), len(w.records)
	action := w.act
	if end == dropsFriendAndFails {
		action = func() { w.ok(w.collector.Collect().Err) } // the others need Friend
	}
	w.note("reload", version, end)
	w.noteLostOuters()
	var err error
	w.withHooks(action, func() { err = w.vm.Load(scripts(w.rng, version, end)) })
	switch {
	case err == nil && end == succeeds:
		w.version = version
		w.note("reloaded")
	case err == nil, !w.mayFail(end, err.Error()):
		w.Fatalf("the reload returned %v", err)
	default:
		w.note("not reloaded", strings.Split(err.Error(), "\n")[0])
		w.abandon(first)
	}
}

// mayFail reports whether a reload has a good reason to fail. Inside a hook it may be refused.
func (w *world) mayFail(end fate, reason string) bool {
	return w.depth > 0 || end != succeeds && strings.Contains(reason, errRefused.Error())
}

func (w *world) save() {
	r := w.anyObject()
	w.note("save", r.unit.Name())
	var data bytes.Buffer
	w.ok(serialize.Save(&data, r.unit))
	w.files = append(w.files, file{data: data.Bytes(), root: r.clone()})
}

func (w *world) open(f file) (unit *Unit, err error) {
	if f.prefab != "" {
		w.note("instance", refuseLoad)
		unit, _, err = prefab.New[Unit](w.heap, f.prefab, "")
	} else {
		w.note("load", len(f.data), refuseLoad)
		unit, _, err = serialize.Load[Unit](bytes.NewReader(f.data), w.heap)
	}
	return unit, err
}

func (w *world) load() {
	f, refused, first := pick(w, w.files), w.rng.IntN(4) == 0, len(w.records)
	var unit *Unit
	var err error
	refuseLoad = refused
	w.withHooks(w.act, func() { unit, err = w.open(f) })
	refuseLoad = false
	if refused != (err != nil) {
		w.Fatalf("the load returned %v", err)
	}
	if refused {
		w.abandon(first)
		return
	}
	w.addLoaded(f, unit)
}

func (w *world) addLoaded(f file, unit *Unit) {
	root := f.root.clone()
	root.unit = unit
	for _, r := range root.reached((*record).isValid) {
		for path, target := range r.references {
			if target != nil {
				target.unit = w.reference(r.unit, path)
			}
		}
		w.records = append(w.records, r)
	}
	holder, path := w.freePlace()
	w.set(holder, path, root)
}
