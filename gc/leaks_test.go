package gc_test

import (
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

func TestPathsAreThoseOfGet(t *testing.T) {
	for _, way := range containers {
		t.Run(way.name, func(t *testing.T) {
			heap, _ := newWorld(t)
			holder, b := rooted[Box](heap, "A"), named[Box](heap, "B")
			way.put(holder, b)
			want := gc.Reference{From: holder, To: b, Path: way.path}
			var value any = b
			if strings.HasSuffix(way.name, "key") {
				want.Kind, value = gc.KindKey, 1
			}
			for _, got := range [][]gc.Reference{gc.Referrers(b), gc.References(holder), gc.WhyAlive(b)[1:]} {
				if len(got) != 1 || got[0] != want {
					t.Errorf("got %v, want %v", got, want)
				}
			}
			if exported := way.path[0] <= 'Z'; exported && !strings.Contains(way.path, "…") {
				if got, err := uobject.Get(holder, way.path); err != nil || got != value {
					t.Errorf("Get gives %v, %v", got, err)
				}
			}
		})
	}
}

type Keyed struct {
	uobject.Object
	Small  map[uint8]*Box
	Ratio  map[float32]*Box
	Truth  map[bool]*Box
	Seen   map[uobject.Weak[Keyed]]*Box
	Timing map[time.Duration]*Box
}

var _ = uclass.Register[Keyed]("test.Keyed", uobject.ObjectClass)

func TestKeysAreThoseOfGet(t *testing.T) {
	heap, _ := newWorld(t)
	k, b := rooted[Keyed](heap, "K"), uobject.New[Box](heap)
	k.Small, k.Ratio, k.Truth = map[uint8]*Box{200: b}, map[float32]*Box{0.1: b}, map[bool]*Box{true: b}
	k.Seen, k.Timing = map[uobject.Weak[Keyed]]*Box{uobject.MakeWeak(k): b}, map[time.Duration]*Box{time.Second: b}
	references := gc.References(k)
	wantText(t, len(references), "5")
	for _, r := range references {
		if got, err := uobject.Get(k, r.Path); err != nil || got != any(b) {
			t.Errorf("%s gives %v, %v", r.Path, got, err)
		}
	}
}

func TestWhyAliveIsShortestAndRepeatable(t *testing.T) {
	heap, _ := newWorld(t)
	root, level := rooted[Box](heap, "A"), named[Box](heap, "Level")
	target := named[Box](level, "T")
	root.Direct = uobject.New[Box](heap)
	root.Direct.Direct = uobject.New[Box](heap)
	root.Direct.Direct.Direct = target
	root.ByName = map[string]*Box{}
	for _, key := range strings.Split("a b c d e f g h i j", " ") {
		root.ByName[key] = uobject.New[Box](heap)
		root.ByName[key].Records = map[int]pair{10: {1, target}, 9: {1, target}}
	}
	for range 10 {
		wantText(t, gc.WhyAlive(level), `root A → ByName["a"] → Records[9].Box → outer`)
	}
	wantText(t, gc.WhyAlive(root), "root A")
	uobject.Destroy(level)
	for _, none := range []uobject.Any{nil, &Box{}, level} {
		wantText(t, gc.WhyAlive(none), "unreachable")
		wantText(t, gc.References(none), "[]")
	}
	wantText(t, len(gc.Referrers(target)), "21")
	wantText(t, gc.Referrers(nil), "[]")
}

func TestReferrersOfEveryKind(t *testing.T) {
	heap, _ := newWorld(t)
	target := rooted[Box](heap, "T")
	shared := map[string]*Box{"b": target, "a": target}
	named[Box](heap, "X").ByName = shared
	named[Box](heap, "Y").ByName = shared
	named[Hooked](target, "In").references = func(add func(uobject.Any)) { add(target) }
	hold := handle.Heap(heap).Hold()
	defer hold.Release()
	held := named[Box](heap, "New")
	wantText(t, gc.Referrers(target), `[root T X: ByName["a"] X: ByName["b"] T.In: outer T.In: AddReferences]`)
	wantText(t, gc.Roots(heap), "[root T held New]")
	wantText(t, gc.WhyAlive(held), "held New")
}

// fakeVM holds one global, and one object for each Scripted one.
type fakeVM struct {
	global []*Box
	state  map[*core.Header]*Box
}

func (*fakeVM) BeginTrace(bool)                        {}
func (*fakeVM) MayHaveLostHandlers() bool              { return false }
func (*fakeVM) BeginWalk()                             {}
func (*fakeVM) Trace(core.Visitor, int) bool           { return true }
func (*fakeVM) Retrace(core.Visitor)                   {}
func (*fakeVM) HasWeakTables() bool                    { return false }
func (*fakeVM) EndTrace(bool)                          {}
func (*fakeVM) Schedule(*core.Header, *core.Timer)     {}
func (*fakeVM) RunHook(*core.Header, core.Hooks) error { return nil }
func (vm *fakeVM) TraceRoots(v core.Visitor) {
	v.Value(core.ReachSaved, core.TypeFor[[]*Box](), mem.AddrOf(&vm.global), "global bosses")
}
func (vm *fakeVM) TraceObject(h *core.Header, v core.Visitor) {
	v.Object(core.HeaderOf(vm.state[h]), "state")
}
func (vm *fakeVM) Release(h *core.Header) { delete(vm.state, h) }

func TestScriptsAndCells(t *testing.T) {
	heap, c := newWorld(t)
	inner := handle.Heap(heap)
	cell := func(name string) []*core.Field { return []*core.Field{{Name: name, Type: core.TypeFor[[]*Box]()}} }
	noDefaults := func(*core.Header) error { return nil }
	class, err := inner.NewDynamicClass("mod.Goblin", handle.Class(boxClass), cell("Loot"), noDefaults)
	if err != nil {
		t.Fatal(err)
	}
	inner.Classes = map[string]*core.Class{class.Name: class}
	h := inner.Spawn(class, nil, "G")
	goblin, coin, friend := h.Self().(*Box), uobject.New[Box](heap), uobject.New[Box](heap)
	vm := &fakeVM{[]*Box{goblin}, map[*core.Header]*Box{h: friend}}
	inner.Scripts, h.Flags = vm, h.Flags|core.Scripted
	if err := uobject.Set(goblin, "Loot", []*Box{coin}); err != nil {
		t.Fatal(err)
	}
	collect(t, c, 3, 0)
	wantText(t, gc.WhyAlive(coin), "script global bosses[0] → Loot[0]")
	wantText(t, gc.WhyAlive(friend), "script global bosses[0] → script state")
	wantText(t, gc.References(goblin), "[G: Loot[0] G: script state]")
	if usage := gc.TakeCensus(heap)[1]; usage.Bytes != int64(reflect.TypeFor[Box]().Size()+reflect.TypeFor[[]*Box]().Size()) {
		t.Errorf("the goblin takes %v", usage)
	}

	// A reload that keeps the number of cells must not keep the plan.
	hoard := []*core.Field{{Name: "Hoard", Type: core.TypeFor[map[int]*Box]()}}
	if _, err := inner.Redefine([]core.Definition{{Class: class, Super: class.Super, Own: hoard, SetDefaults: noDefaults}}, nil); err != nil {
		t.Fatal(err)
	}
	if err := uobject.Set(goblin, "Hoard[1]", uobject.New[Box](heap)); err != nil {
		t.Fatal(err)
	}
	collect(t, c, 3, 1)
	uobject.Destroy(goblin)
	collect(t, c, 0, 3)
	if vm.global[0] != nil || len(vm.state) != 0 || *mem.At[map[int]*Box](h.Extra.Cells[0]) != nil {
		t.Error("the VM or a cell kept something")
	}
}

func TestCensus(t *testing.T) {
	heap, _ := newWorld(t)
	uobject.Destroy(spawn(heap, 3, false)[0])
	uobject.New[Box](heap)
	spawn(heap, 1, true)
	census := gc.TakeCensus(heap)
	if len(census) != 2 || census[1].Class != boxClass || census[0].Objects != 3 || census[0].Bytes != 3*int64(reflect.TypeFor[Node]().Size()) {
		t.Errorf("got\n%v", census)
	}
	wantText(t, strings.Fields(last(strings.Split(strings.TrimSpace(census.String()), "\n")))[0], "4")
}

type brokenWriter struct{}

func (brokenWriter) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestUsersTextStaysText(t *testing.T) {
	heap, _ := newWorld(t)
	root := rooted[Box](heap, `a"]; \N &lt;`)
	root.ByName = map[string]*Box{"\x1b[2J\n": root}
	var out strings.Builder
	if err := gc.WriteDOT(&out, heap); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`n1 [label="a\"]; \\N &amp;lt;\ntest.Box"];`, `n1 -> n1 [label="ByName[\"\\x1b[2J\\n\"]"];`} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %s in\n%s", want, &out)
		}
	}
	if err := gc.WriteDOT(brokenWriter{}, heap); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func TestCheckFindsDamage(t *testing.T) {
	for want, damage := range map[string]func(*core.Heap, *Hooked, *core.Header){
		"was overwritten":         func(_ *core.Heap, obj *Hooked, _ *core.Header) { *obj = Hooked{} },
		"on whether it lives":     func(_ *core.Heap, _ *Hooked, h *core.Header) { h.Flags &^= core.Alive },
		"on whether it is a root": func(_ *core.Heap, _ *Hooked, h *core.Header) { h.Flags |= core.Rooted },
		"found by its name":       func(_ *core.Heap, _ *Hooked, h *core.Header) { h.Extra.Name = "Other" },
		"list of inner objects":   func(_ *core.Heap, _ *Hooked, h *core.Header) { h.Outer = nil },
		"AddReferences of A.B": func(_ *core.Heap, obj *Hooked, _ *core.Header) {
			obj.references = func(func(uobject.Any)) { panic("oops") }
		},
	} {
		heap := uobject.NewHeap()
		obj := named[Hooked](rooted[Box](heap, "A"), "B")
		damage(handle.Heap(heap), obj, core.HeaderOf(obj))
		if err := gc.Check(heap); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q; got %v", want, err)
		}
	}
}
