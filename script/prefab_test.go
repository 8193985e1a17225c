package script_test

import (
	"errors"
	"testing"
	"time"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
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

// Loading has the methods of a load over frames that a task uses.
type Loading[T any] struct {
	progress float64
	root     *T
	err      error
}

func (l *Loading[T]) Progress() float64                      { return l.progress }
func (l *Loading[T]) Result() (*T, *serialize.Report, error) { return l.root, nil, l.err }

func TestATaskWaitsForALoad(t *testing.T) {
	w := newWorld(t)
	good, bad := &Loading[Actor]{root: uobject.New[Actor](w.heap)}, &Loading[Actor]{progress: 1, err: errors.New("corrupt")}
	w.must(errors.Join(w.vm.Set("good", good), w.vm.Set("bad", bad)))
	w.run(`a = spawn("game.Actor"); start(a, function() level = wait(good); none, why = wait(bad) end)`)
	w.pass(time.Second)
	w.expect("level", "nil")
	good.progress = 1
	w.pass(0)
	w.pass(0)
	w.expect("level.Health, none, why", "100 nil corrupt")
}
