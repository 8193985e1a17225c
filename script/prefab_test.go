package script_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/serialize"
)

func TestInstancesInLua(t *testing.T) {
	const source = clockClass + `function Clock:PostInit() every(self, 2, "Count") end
		function Clock:PostLoad() self.loaded = true end`
	dir := t.TempDir()
	open := func() (*world, *asset.Store) {
		w := newWorld(t)
		store, err := asset.OpenDir(w.heap, dir)
		w.must(err)
		w.load(source)
		return w, store
	}
	editor, store := open()
	editor.run(`c = spawn(Clock); c.Health = 40`)
	editor.must(errors.Join(store.Adopt(editor.actor("c"), "/Clock"), store.Save(editor.actor("c"))))

	w, _ := open()
	w.run(`c = spawn("/Clock", nil, "C"); after(c, 5, "Ring")`)
	w.expect(`c, c.Health, c.loaded, prefabof(c), prefabof(spawn(Clock))`, "C 40 true /Clock nil")
	w.fails(w.vm.Run("x", `spawn("/Clok")`), "x:1: prefab: new /Clok")
	w.pass(3 * time.Second)

	later, _ := open()
	later.loadGlobal("c", w.savedGlobal("c", serialize.SaveGame()))
	later.run("d = duplicate(c)")
	later.pass(2 * time.Second)
	later.expect(`c.Ticks, c.Rings, prefabof(c), d.Ticks, d.Rings`, "2 1 /Clock 2 1")
}

func TestATaskWaitsForALoad(t *testing.T) {
	w := newWorld(t)
	w.run(`a = spawn("game.Actor"); a.Health = 7`)
	file := w.savedGlobal("a")
	good, bad := serialize.Begin[Actor](bytes.NewReader(file), w.heap), serialize.Begin[Actor](strings.NewReader("junk"), w.heap)
	cancelled := serialize.Begin[Actor](bytes.NewReader(file), w.heap)
	w.must(errors.Join(w.vm.Set("good", good), w.vm.Set("bad", bad), w.vm.Set("cancelled", cancelled)))
	w.run(`start(a, function() level = wait(good); none, why = wait(bad); _, because = wait(cancelled) end)`)
	w.pass(time.Second)
	w.expect("level", "nil")
	cancelled.Cancel()
	for !good.Step(0) || !bad.Step(0) {
		w.collect()
		w.pass(0)
	}
	for range 3 {
		w.collect()
		w.pass(0)
	}
	w.expect("level.Health, none, type(why), type(because)", "7 nil string string")
}
