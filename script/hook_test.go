package script_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Diary struct {
	uobject.Object
	Log string `uprop:"transient"`
}

func (d *Diary) PostInit()       { d.Log += "init " }
func (d *Diary) PostLoad() error { d.Log += "load "; return nil }
func (d *Diary) BeginDestroy()   { d.Log += "end " }

var _ = uclass.Register[Diary]("hooks.Diary", uobject.ObjectClass)

func TestHooksRunAfterGos(t *testing.T) {
	w := newWorld(t)
	w.load(`A = class("m.A", "hooks.Diary")
		function A:PostInit() A.Super.PostInit(self); self.Log = self.Log .. "Init "; self.mood = "sad" end
		function A:PostLoad() self.Log = self.Log .. "Load " end
		function A:BeginDestroy() print(self.Log .. self.mood, isvalid(self)); escaped = self end
		B = class("m.B", A)
		function B:PostLoad() B.Super.PostLoad(self); self.Log = self.Log .. "B " end`)
	made, err := uobject.NewOf(w.heap.FindClass("m.B"), w.heap)
	w.must(err)
	var file bytes.Buffer
	w.must(serialize.Save(&file, made.(*Diary)))
	_, _, err = serialize.Load[Diary](&file, w.heap)
	w.must(err)
	w.collect()
	if got := w.out.String(); got != "init Init end sad\tfalse\ninit Init load Load B end sad\tfalse\n" {
		t.Errorf("printed %q", got)
	}
	w.fails(w.vm.Run("x", "x = escaped.Log"), "not alive")
}

func TestHooksOfAClassWithNoneInGo(t *testing.T) {
	w := newWorld(t)
	const class = `C = class("m.C", "game.Actor", {Part = prop("game.Actor")}) `
	w.load(class + `function C:PostInit() self.Part = spawn("game.Actor", self, "Part") end
		function C:PostLoad() if self.Health < 50 then error("too weak") end end
		function C:BeginDestroy() self.Hit:Broadcast(self.Pos.X); self:Speak(); error("last words") end
		c, listener = spawn(C), spawn("game.Actor"); c.Pos.X = 7; c.Hit:Bind(listener, print)`)
	w.loadGlobal("d", w.savedGlobal("c"))
	w.expect(`#findall("game.Actor", d), outerof(d.Part) == d`, "1 true")
	w.run("d.Health = 1")
	_, _, err := serialize.Load[Actor](bytes.NewReader(w.savedGlobal("d")), w.heap)
	w.fails(err, "a.lua:2: too weak")
	w.run("destroy(c)")
	w.fails(w.collector.Collect().Err, "a.lua:3: last words")
	if !strings.Contains(w.out.String(), "7\n") {
		t.Errorf("printed %q", &w.out)
	}
	w.load(class)
	w.expect("spawn(C).Part", "nil")
	w.must(w.heap.Close())
}

func TestPostInitThatFails(t *testing.T) {
	w := newWorld(t)
	const source = `C = class("m.C", "game.Actor") function C:PostInit() error("unborn") end `
	w.fails(w.vm.Load(files(source+"spawn(C)")), "unborn")
	w.load(source)
	w.fails(w.vm.Run("x", `spawn(C, nil, "C")`), "unborn")
	w.expect(`find("C")`, "nil")
	made, err := uobject.NewOf(w.heap.FindClass("m.C"), w.heap)
	if err != nil || !uobject.IsValid(made) || len(w.reported) != 1 {
		t.Errorf("%v, and reported %v", err, w.reported)
	}
	w.fails(w.vm.Run("x", "function C:Serialize() end"), "only Go can have")
}
