package serialize_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/versioning"
)

// Probe hands its hooks to the test that is running.
type Probe struct {
	uobject.Object
	ID    int
	Other *Probe
}

var (
	_           = uclass.Register[Probe]("test.Probe", uobject.ObjectClass)
	onInit      func(*Probe)
	onSerialize func(*Probe, *serialize.Archive)
	onPostLoad  func(*Probe) error
)

func (p *Probe) PostInit() {
	if onInit != nil {
		onInit(p)
	}
}

func (p *Probe) Serialize(ar *serialize.Archive) {
	if onSerialize != nil {
		onSerialize(p, ar)
	}
}

func (p *Probe) PostLoad() error {
	if onPostLoad != nil {
		return onPostLoad(p)
	}
	return nil
}

func unhook() { onInit, onSerialize, onPostLoad = nil, nil, nil }

// probes returns two that refer to each other.
func probes(t *testing.T) *Probe {
	t.Cleanup(unhook)
	heap := uobject.NewHeap()
	a, b := uobject.New[Probe](heap), uobject.New[Probe](heap)
	a.ID, b.ID, a.Other, b.Other = 1, 2, b, a
	return a
}

func TestHooksRunOnceInOrderAndMayCollect(t *testing.T) {
	file := save(t, probes(t))
	var log []string
	note := func(hook string, p *Probe) {
		same(t, gc.New(p.Heap()).Collect().Freed, 0)
		if p.Other != nil {
			hook = fmt.Sprint(hook, p.ID, " sees ", p.Other.ID)
		}
		log = append(log, hook)
	}
	onInit = func(p *Probe) { note("init", p) }
	onSerialize = func(p *Probe, _ *serialize.Archive) { note("serialize", p) }
	onPostLoad = func(p *Probe) error { note("load", p); return nil }
	got, _ := load[Probe](t, file)
	same(t, log, []string{"init", "init", "serialize1 sees 2", "serialize2 sees 1", "load2 sees 1", "load1 sees 2"})
	sameBytes(t, save(t, got), file)
	same(t, gc.New(got.Heap()).Collect().Freed, 2)
}

func TestFailedHookLeavesNothingValid(t *testing.T) {
	file := save(t, probes(t))
	onPostLoad = func(p *Probe) error { node(p.Heap(), 0); return errRefused }
	wantError(t, loadError(t, file), errRefused, "PostLoad", "test.Probe")
	onPostLoad = func(p *Probe) error { uobject.Destroy(p); return nil }
	wantError(t, loadError(t, file), nil, "destroyed the root")
	onPostLoad = func(*Probe) error { panic("boom") }
	wantError(t, loadError(t, file), nil, "PostLoad panicked at archive_test.go", "boom")
	onSerialize = func(_ *Probe, ar *serialize.Archive) { ar.Fail(nil); ar.Fail(errRefused) }
	wantError(t, loadError(t, file), errRefused)
	onSerialize = func(*Probe, *serialize.Archive) { panic("boom") }
	wantError(t, loadError(t, file), nil, "Serialize panicked")
	onInit = func(*Probe) { panic("boom") }
	wantError(t, loadError(t, file), nil, "PostInit panicked")
}

func TestMisusedArchiveFailsTheSave(t *testing.T) {
	root := probes(t)
	for word, hook := range map[string]func(*Probe, *serialize.Archive){
		"written twice":  func(p *Probe, ar *serialize.Archive) { ar.Value("a", &p.ID); ar.Value("a", &p.ID) },
		"the address":    func(p *Probe, ar *serialize.Archive) { ar.Value("a", p.ID) },
		"got a <nil>":    func(_ *Probe, ar *serialize.Archive) { ar.Value("a", nil) },
		"can't be saved": func(_ *Probe, ar *serialize.Archive) { ar.Value("a", new(chan int)) },
		"refused":        func(_ *Probe, ar *serialize.Archive) { ar.Fail(errRefused) },
	} {
		onSerialize = hook
		wantError(t, serialize.Save(io.Discard, root), nil, word, "test.Probe")
	}
	onSerialize = func(p *Probe, _ *serialize.Archive) { uobject.Destroy(p.Other) }
	wantError(t, serialize.Save(io.Discard, root), nil, "a hook destroyed")
}

func TestNamedValues(t *testing.T) {
	root := probes(t)
	onSerialize = func(p *Probe, ar *serialize.Archive) {
		for i := range 12 {
			ar.Value(fmt.Sprint("n", i), new(100*i))
		}
	}
	file := save(t, root)
	onSerialize = func(p *Probe, ar *serialize.Archive) {
		small, wide := int8(-1), 0.0
		holds(t, !ar.Value("absent", &small) && !ar.Value("n2", &small) && small == -1, "what is absent or does not fit changes nothing")
		holds(t, ar.Value("n11", &wide) && wide == 1100, "a value converts")
		for _, i := range []int{10, 9, 8, 7, 6, 5, 4, 3, 1} {
			var n int
			holds(t, ar.Value(fmt.Sprint("n", i), &n) && n == 100*i, "values are read in any order")
		}
	}
	_, report := load[Probe](t, file)
	wantReport(t, report, "removed n0 2", "converted n11 2", "lost n2 2")

	_, report = load[BossOwn](t, file, becomes[BossOwn](root))
	same(t, len(report.Losses()), 14) // with no hook at all
}

func TestRecordOfVeryManyValues(t *testing.T) {
	root := probes(t)
	onSerialize = func(_ *Probe, ar *serialize.Archive) {
		for i := range 33_000 { // more than a 16-bit length holds
			if n := i; !ar.Value(fmt.Sprint(i), &n) || n != i {
				ar.Fail(errRefused)
			}
		}
	}
	reload(t, root)
}

func TestWeakReferenceToWhatOnlyAHookWrites(t *testing.T) {
	root := probes(t)
	root.Other = nil
	passes := 0
	kept := node(root, 7)
	for _, target := range []func() *Node{func() *Node { return kept }, func() *Node { return node(root, 7) }} {
		onSerialize = func(_ *Probe, ar *serialize.Archive) {
			var strong *Node
			if !ar.IsLoading() {
				if strong, passes = target(), passes+1; passes > 10 {
					ar.Fail(errors.New("the save starts over for ever"))
				}
			}
			weak := uobject.MakeWeak(strong)
			ar.Value("weak", &weak)
			ar.Value("strong", &strong)
			holds(t, strong.ID == 7 && weak.Get() == strong, "both lead to the object")
		}
		load[Probe](t, save(t, root))
	}
}

// Angle was in degrees until object version 2, and has a part that only its hook saves.
type Angle struct {
	Turns float64
	label string
}

var angleLoads int

func (a *Angle) Serialize(ar *serialize.Archive) {
	if ar.IsLoading() {
		angleLoads++
	}
	if a.label != "" || ar.IsLoading() {
		ar.Value("label", &a.label)
	}
	if ar.IsLoading() && ar.ObjectVersion() == 1 {
		a.Turns /= 360
	}
}

type Hinge struct {
	uobject.Object
	Rest  Angle
	All   nested[Angle]
	Keys  map[Angle]map[int]any
	Boxed any
}

var (
	_ = uclass.RegisterStruct[Angle]("test.Angle")
	_ = uclass.Register[Hinge]("test.Hinge", uobject.ObjectClass, uclass.Defaults(func(h *Hinge) { h.Rest.Turns = 90 }))
)

func objectVersion(n int) serialize.Option {
	return serialize.WithProgram(versioning.Program{Object: n})
}

func TestStructHookRunsOnceWhereverTheStructIs(t *testing.T) {
	old, now := Angle{180, "half"}, Angle{0.5, "half"}
	hinge := uobject.New[Hinge](uobject.NewHeap())
	hinge.All, hinge.Keys, hinge.Boxed = nest(old), map[Angle]map[int]any{old: {1: old, 2: &old}}, old
	file := save(t, hinge, objectVersion(1))
	angleLoads = 0
	got, report := load[Hinge](t, file, objectVersion(2))
	wantReport(t, report)
	same(t, angleLoads, 1+61+3+1)
	for _, h := range []*Hinge{got, reload(t, got, objectVersion(2))} {
		same(t, h.Rest, Angle{Turns: 0.25}) // though it was at its default
		same(t, h.All, nest(now))
		same(t, h.Keys, map[Angle]map[int]any{now: {1: now, 2: &now}})
		same[any](t, h.Boxed, now)
	}
	got, _ = load[Hinge](t, file, objectVersion(2), serialize.InheritDefaults())
	same(t, got.Rest.Turns, 0.25)
}

type (
	BoatV1 struct {
		uobject.Object
		Fore, Mid, Aft int
	}
	Boat struct {
		uobject.Object
		Masts []float64
	}
)

var (
	boatVersion = versioning.RegisterCustom(versioning.GUID(1, 2, 3, 4), 3, "BoatVersion")
	_           = uclass.Register[BoatV1]("v1.Boat", uobject.ObjectClass, uclass.Defaults(func(b *BoatV1) { b.Mid = 20 }))
	_           = uclass.Register[Boat]("test.Boat", uobject.ObjectClass)
)

func (b *Boat) Serialize(ar *serialize.Archive) {
	ar.UsingCustomVersion(boatVersion)
	if ar.CustomVersion(boatVersion) < 2 {
		b.Masts = make([]float64, 3)
		for i, name := range []string{"Fore", "Mid", "Aft"} {
			ar.Stored(name, &b.Masts[i])
		}
	}
	for i := 0; i < len(b.Masts) && ar.CustomVersion(boatVersion) < 3; i++ {
		b.Masts[i] /= 10
	}
}

func TestMigrationsRunOnceInOrder(t *testing.T) {
	old := uobject.New[BoatV1](uobject.NewHeap())
	old.Fore, old.Aft = 10, 30
	for _, version := range []int{-1, 1} {
		got, report := load[Boat](t, save(t, old, serialize.WithCustomVersion(boatVersion, version)), becomes[Boat](old), serialize.Strict())
		wantReport(t, report, "added Masts 1")
		same(t, got.Masts, []float64{1, 2, 3})
		same(t, reload(t, got).Masts, []float64{1, 2, 3})
	}
}

type Pouch struct{ Coins int }

func (p *Pouch) Serialize(ar *serialize.Archive) {
	var text string
	var gold int8
	if !ar.Stored("Gold", &text) && ar.Stored("Gold", &gold) {
		p.Coins = 10 * int(gold)
	}
}

func TestStoredClaimsOnlyWhatItReadsWhole(t *testing.T) {
	type old struct{ Dust, Gold int }
	retyped(t, []old{{1, 2}}, []Pouch{{20}}, "added V.Coins 1", "removed V.Dust 1")
	retyped(t, []old{{1, 2}, {1, 300}}, []Pouch{{20}, {}}, "added V.Coins 1", "removed V.Dust 1", "removed V.Gold 1")
}

func TestStoredReadsARenamedOrRetypedProperty(t *testing.T) {
	t.Cleanup(unhook)
	old := boxed(uobject.NewHeap(), "17")
	onSerialize = func(p *Probe, ar *serialize.Archive) {
		var byOldName, byNewName string
		holds(t, ar.Stored("V", &byOldName) && ar.Stored("ID", &byNewName) && !ar.Stored("Other", &p.Other), "either name finds what the file has")
		same(t, byOldName+byNewName, "1717")
	}
	_, report := upgrade[Probe](t, old, serialize.RedirectProperty("test.Probe.V", "ID"))
	wantReport(t, report, "added Other 1")
}

func TestHooksMayDestroyPartOfALoad(t *testing.T) {
	root := probes(t)
	file, made := save(t, root), 0
	onInit = func(p *Probe) {
		if made++; made == 2 {
			uobject.Destroy(p)
		}
	}
	onSerialize = func(p *Probe, _ *serialize.Archive) { same(t, p.ID, 1) }
	got, _ := load[Probe](t, file)
	holds(t, got.ID == 1 && !uobject.IsValid(got.Other), "the rest loads")

	unhook()
	same(t, uobject.Move(root.Other, root, ""), nil)
	onInit = func(p *Probe) { uobject.Destroy(p) }
	wantError(t, loadError(t, save(t, root)), nil, "after a PostInit")
}

func TestTooNew(t *testing.T) {
	program := func(major, patch uint16, object, licensee int) serialize.Option {
		build := must(versioning.ParseBuild(fmt.Appendf(nil,
			`{"MajorVersion":%d,"MinorVersion":4,"PatchVersion":%d,"Changelist":%d,"CompatibleChangelist":100}`, major, patch, 100+patch)))
		return serialize.WithProgram(versioning.Program{Build: build, Object: object, Licensee: licensee})
	}
	boat, saver := uobject.New[Boat](uobject.NewHeap()), program(5, 2, 7, 9)
	file := save(t, boat, saver)
	header := must(serialize.ReadHeader(bytes.NewReader(file)))
	for _, c := range []struct {
		older serialize.Option
		words []string
	}{
		{program(4, 2, 7, 9), []string{"engine", "5.4.0", "4.4.2"}},
		{program(5, 2, 6, 9), []string{"object", "7", "6"}},
		{program(5, 2, 7, 8), []string{"licensee", "9", "8"}},
		{serialize.WithCustomVersion(boatVersion, 2), []string{"BoatVersion", "3", "2"}},
	} {
		wantError(t, loadError(t, file, saver, c.older), versioning.ErrTooNew, c.words...)
		wantError(t, header.Check(saver, c.older), versioning.ErrTooNew, c.words...)
	}
	load[Boat](t, file, program(5, 0, 7, 9)) // a hotfix's file
	_, report := load[Boat](t, file, saver, serialize.WithCustomVersion(boatVersion, -1))
	wantReport(t, report, "unknown version  1")
	file[8]++
	wantError(t, loadError(t, resum(file)), versioning.ErrTooNew, "file format")

	unused := save(t, probes(t), saver)
	onSerialize = func(_ *Probe, ar *serialize.Archive) {
		same(t, fmt.Sprint(ar.EngineVersion(), ar.ObjectVersion(), ar.LicenseeVersion(), ar.CustomVersion(boatVersion)), "5.4.2-102 7 9 3")
	}
	_, report = load[Probe](t, unused, program(6, 0, 8, 10), serialize.WithCustomVersion(boatVersion, 2))
	wantReport(t, report, "unknown version  1") // a save would lower what the hook goes by
	onSerialize = func(*Probe, *serialize.Archive) {}
	_, report = load[Probe](t, unused, program(6, 0, 8, 10), serialize.WithCustomVersion(boatVersion, 2))
	wantReport(t, report)
}
