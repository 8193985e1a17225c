package script_test

import (
	"bytes"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/editor/undo"
	"github.com/marrow/marrow/script"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

const clockClass = `Clock = class("m.Clock", "game.Actor", {Rings = prop("int", 0, "savegame"), Ticks = prop("int", 0, "savegame")})
	function Clock:Ring() self.Rings = self.Rings + 1 end
	function Clock:Count() self.Ticks = self.Ticks + 1 end
	`

func (w *world) pass(d time.Duration) { w.Helper(); w.must(w.vm.Advance(d)) }

func (w *world) savedGlobal(name string, opts ...serialize.Option) []byte {
	w.Helper()
	var file bytes.Buffer
	w.must(serialize.Save(&file, w.actor(name), opts...))
	return file.Bytes()
}

// loadGlobal fails if the load loses anything.
func (w *world) loadGlobal(name string, file []byte) {
	w.Helper()
	loaded, report, err := serialize.Load[Actor](bytes.NewReader(file), w.heap)
	w.must(err)
	if len(report.Losses()) > 0 {
		w.Error(report)
	}
	w.must(w.vm.Set(name, loaded))
}

func TestTimersKeepTime(t *testing.T) {
	w := newWorld(t)
	w.load(clockClass)
	w.run(`c = spawn(Clock); after(c, 1, "Ring"); after(c, 2, "Ring"); stop(after(c, 1, "Ring")); ticker = every(c, 1/60, "Count")`)
	for range 7 {
		w.pass(time.Second/7 + 1)
	}
	w.expect("c.Rings, c.Ticks", "1 60")
	w.pass(10 * time.Second)
	w.expect("c.Rings, c.Ticks", "2 660")
	w.run(`stop(ticker); stop(ticker); every(c, 1, "Ring"); every(c, 2, "Ring"); every(c, 1, "Count"); stop(c, "Ring")`)
	w.pass(2 * time.Second)
	w.expect("c.Rings, c.Ticks", "2 662")
}

func TestTimersAndTasksShareOneOrder(t *testing.T) {
	w := newWorld(t)
	w.run(`log = ""
		local C = class("m.C", "game.Actor")
		function C:A() log = log .. "a"; if #log > 4 then stop(self, "A") end end
		function C:Again() log = log .. "r"; after(self, 0, "Again") end
		local c = spawn(C); every(c, 1, "A"); start(c, function() wait(2.5); log = log .. "t" end); after(c, 1.5, "Again"); keep = c`)
	w.pass(time.Minute)
	w.expect("log", "arata")
}

func TestTimerMistakes(t *testing.T) {
	w := newWorld(t)
	w.load(clockClass + `function Clock:Break() self.Ticks = self.Ticks + 1; error("broken") end c = spawn(Clock)`)
	for source, want := range map[string]string{
		`after(c, 1, "Rign")`:    "did you mean Ring?",
		`after(c, -1, "Ring")`:   "seconds from 0 up",
		`after(c, 0/0, "Ring")`:  "seconds from 0 up",
		`every(c, 0, "Ring")`:    "seconds from 0.001 up",
		`after(c, 1, print)`:     "only a function's name",
		`after(c, 1, "Ring", 5)`: "only a function's name",
		`after(c, 1, "Tick")`:    "takes arguments",
		`stop(c)`:                "stop takes",
	} {
		w.fails(w.vm.Run("x", source), want)
	}
	w.run(`every(c, 1, "Break"); after(c, 5, "Ring"); after(c, 1, "Speak")`)
	w.fails(w.vm.Advance(100*time.Second), "broken")
	w.fails(w.vm.Advance(time.Second), "broken")
	w.expect("c.Ticks, c.Rings", "2 1")
}

func TestTimersAreSavedAndDuplicated(t *testing.T) {
	for _, opts := range [][]serialize.Option{nil, {serialize.SaveGame()}} {
		w := newWorld(t)
		const source = clockClass + `function Clock:PostInit() after(self, 1, "Ring"); every(self, 4, "Count") end`
		w.load(source)
		w.run(`c = spawn(Clock); after(c, 30, "Ring")`)
		w.pass(10 * time.Second)
		file := w.savedGlobal("c", opts...)

		later := newWorld(t)
		later.load(source)
		later.pass(time.Hour)
		later.loadGlobal("c", file)
		if !bytes.Equal(later.savedGlobal("c", opts...), file) {
			t.Error("the file does not save back as it came")
		}
		later.run("d = duplicate(c)")
		later.pass(20*time.Second - 1)
		later.expect("c.Rings, c.Ticks, d.Rings, d.Ticks", "1 7 1 7")
		later.pass(1)
		later.expect("c.Rings, d.Rings", "2 2")
	}
}

func TestTimersWaitForTheirCode(t *testing.T) {
	w := newWorld(t)
	w.load(clockClass)
	w.run(`c = spawn(Clock, nil, "C"); after(c, 1, "Ring"); after(c, 100, "Count")`)

	withoutMod := newWorld(t)
	placeholder, _, err := serialize.Load[Actor](bytes.NewReader(w.savedGlobal("c")), withoutMod.heap)
	w.must(errors.Join(err, withoutMod.vm.Set("c", placeholder), withoutMod.vm.Advance(time.Minute)))

	later := newWorld(t)
	later.load(clockClass + "")
	later.loadGlobal("c", withoutMod.savedGlobal("c"))
	later.heap.AddRoot(later.actor("c"))
	w.must(later.vm.Close())
	later.vm, err = script.New(later.heap, script.Output(&later.out), script.OnError(func(err error) { later.reported = append(later.reported, err) }))
	w.must(err)
	later.pass(0)
	later.pass(0)
	if len(later.reported) != 1 || len(withoutMod.reported) != 0 {
		t.Fatalf("reported %v and %v", later.reported, withoutMod.reported)
	}
	w.fails(later.reported[0], "waits for the function Ring")
	later.load(clockClass)
	later.pass(40 * time.Second)
	later.expect(`find("C").Rings, find("C").Ticks`, "1 1")
}

func TestTimersAndReloads(t *testing.T) {
	w := newWorld(t)
	const source = clockClass + `c = c or spawn(Clock); ticker = every(c, 1, "Count") `
	w.load(source)
	w.run(`after(c, 1, "Ring")`)
	w.load(source + "-- again")
	w.fails(w.vm.Load(files(`stop(ticker); stop(c, "Ring")`, source+`after(c, 1, "Ring"); error("no")`)), "no")
	w.pass(time.Second)
	w.expect("c.Ticks, c.Rings", "1 1")
}

func TestTimerEndsWithItsOwner(t *testing.T) {
	w := newWorld(t)
	w.load(clockClass + `function Clock:Loud() print("fired") end`)
	w.run(`handle = every(spawn(Clock), 1, "Loud"); local c = spawn(Clock); every(c, 1, "Loud"); destroy(c)`)
	if freed := w.collect(); freed != 2 {
		t.Errorf("%d were freed", freed)
	}
	w.pass(time.Minute)
	if w.run("stop(handle)"); w.out.Len() > 0 {
		t.Errorf("printed %q", &w.out)
	}
}

func TestTasksAreListed(t *testing.T) {
	w := newWorld(t)
	w.load(clockClass, `a, b = spawn(Clock, nil, "A"), spawn("game.Actor", nil, "B")
		start(a, function() wait(1) end)
		start(b, function() wait(a.Opened) end)
		start(a, function() end); after(a, 1, "Ring"); a.Hit:Bind(a, print); stop(start(a, wait, 1))`)
	list := func(owner uobject.Any) (text string) {
		for _, task := range w.vm.Tasks(owner) {
			text += fmt.Sprintf("%s at %s;", task.Owner.UObject().Name(), task.Where)
		}
		return text
	}
	if one, all := list(w.actor("a")), list(nil); one != "A at b.lua:2;" || all != "A at b.lua:2;B at b.lua:3;" {
		t.Errorf("got %q and %q", one, all)
	}
	w.pass(time.Second)
	w.actor("a").Opened.Unbind(w.actor("b"))
	if left := list(nil) + list((*Actor)(nil)); left != "" {
		t.Errorf("left: %s", left)
	}
}

func TestTimersSleepWhileTheirOwnerIsSuspended(t *testing.T) {
	w := newWorld(t)
	w.load(clockClass + `c = spawn(Clock); every(c, 1, "Count"); after(c, 2, "Ring")`)
	history := undo.New(w.heap, 10)
	w.must(history.Do("delete", func(tx *undo.Transaction) error { tx.Delete(w.actor("c")); return nil }))
	w.pass(time.Minute)
	w.collect()
	w.must(history.Undo())
	w.expect("c.Ticks, c.Rings", "0 0")
	w.pass(time.Second)
	w.expect("c.Ticks, c.Rings", "2 1")
}

func TestTimersInATextAsset(t *testing.T) {
	dir := t.TempDir()
	open := func() (*world, *asset.Store) {
		w := newWorld(t)
		store, err := asset.OpenDir(w.heap, dir, asset.Text())
		w.must(err)
		w.load(clockClass)
		return w, store
	}
	editor, store := open()
	editor.run(`c = spawn(Clock); after(c, 2, "Ring"); every(c, 0.5, "Count")`)
	editor.must(errors.Join(store.Adopt(editor.actor("c"), "/Clock"), store.Save(editor.actor("c"))))
	w, _ := open()
	w.run(`c = spawn("/Clock")`)
	w.pass(2 * time.Second)
	w.expect("c.Ticks, c.Rings", "4 1")
}

func TestATimerFromPostLoadDoesNotMultiply(t *testing.T) {
	w := newWorld(t)
	w.load(clockClass + `c = spawn(Clock); function Clock:PostLoad() every(self, 2, "Count") end`)
	for range 4 {
		w.loadGlobal("c", w.savedGlobal("c"))
		w.pass(time.Second)
	}
	w.expect("c.Ticks", "2")
	w.loadGlobal("c", w.savedGlobal("c"))
	w.run(`every(c, 2, "Count")`) // elsewhere it is one more, as it would be with no save
	w.pass(2 * time.Second)
	w.expect("c.Ticks", "4")
}

func TestATimerFromTheTopOfAFileOutlastsItsVMOnce(t *testing.T) {
	const source = clockClass + `c = find("C") or spawn(Clock, nil, "C"); every(c, 1, "Count")`
	w := newWorld(t)
	w.load(source)
	w.must(w.vm.Close())
	var err error
	w.vm, err = script.New(w.heap, script.Output(&w.out))
	w.must(err)
	w.fails(w.vm.Load(files(source+"; error('no')")), "no")
	w.load(source)
	w.load(source + " -- edited")
	w.pass(time.Second)
	w.expect("c.Ticks", "1")
}

func TestASaveDoesNotDoubleATimerFromTheTopOfAFile(t *testing.T) {
	for _, c := range []struct{ before, after, rings string }{
		{`after(c, 30, "Ring")`, `after(c, 30, "Ring")`, "1"},
		{`after(c, 30, "Ring")`, `after(c, 5, "Ring")`, "1"},
		{`after(c, 30, "Ring"); after(c, 40, "Ring")`, `after(c, 30, "Ring"); after(c, 40, "Ring")`, "2"},
		{`after(c, 30, "Ring")`, `every(c, 40, "Ring")`, "1"},
		{`after(c, 30, "Ring")`, ``, "1"},
		{`every(c, 30, "Ring")`, `every(c, 30, "Ring")`, "2"},
		{`every(c, 30, "Ring")`, `every(c, 20, "Ring")`, "3"},
		{`every(c, 30, "Ring")`, `after(c, 20, "Ring")`, "1"},
	} {
		for _, opts := range [][]serialize.Option{nil, {serialize.SaveGame()}} {
			const source = clockClass + `c = c or spawn(Clock) `
			w := newWorld(t)
			w.load(source + c.before)
			w.pass(10 * time.Second)
			later := newWorld(t)
			later.load(source + c.before)
			later.loadGlobal("c", w.savedGlobal("c", opts...))
			later.loadGlobal("c", later.savedGlobal("c", opts...))
			later.fails(later.vm.Load(files(source+c.after+" error('no')")), "no")
			later.load(source + c.after + " -- edited")
			later.pass(time.Minute)
			later.expect("c.Rings", c.rings)
		}
	}
}

func TestAReloadSparesALoadedTimerThatPlayStarted(t *testing.T) {
	w := newWorld(t)
	const source = clockClass + `c = c or spawn(Clock); after(c, 1, "Ring")`
	w.load(source)
	w.run(`after(c, 20, "Ring")`)
	w.pass(10 * time.Second)
	w.loadGlobal("c", w.savedGlobal("c"))
	w.load(source + " -- edited")
	w.pass(time.Minute)
	w.expect("c.Rings", "3")
}
