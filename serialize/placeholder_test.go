package serialize_test

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/versioning"
)

type Turret struct {
	Node
	Range  float32
	Target *Node
	Watch  uobject.Weak[Node]
	Fired  uobject.Event[int]
	Maps   Keyed
	Held   []any
	Aim    Angle
	Team   Team
	Ammo   *uclass.Class

	spotter *Node
	version int
}

var (
	modVersion = versioning.RegisterCustom(versioning.GUID(5, 6, 7, 8), 4, "ModVersion")
	_          = uclass.Register[Turret]("mod.Turret", NodeClass, uclass.Defaults(func(t *Turret) { t.ID, t.Range = 8, 2.5 }))
	withoutMod = serialize.WithCustomVersion(modVersion, -1)
)

func (t *Turret) Serialize(ar *serialize.Archive) {
	ar.UsingCustomVersion(modVersion)
	ar.Value("spotter", &t.spotter)
	t.version = ar.CustomVersion(modVersion)
}

func fort(heap *uobject.Heap) *Node {
	root, turret := named[Node](heap, "Fort"), uobject.New[Turret](heap)
	root.Next, turret.Next, turret.Target, turret.spotter = &turret.Node, root, node(turret, 1), node(heap, 2)
	turret.Watch, root.Seen = uobject.MakeWeak(turret.Target), uobject.MakeWeak(turret.spotter)
	turret.Maps, turret.Held = keyed(heap), []any{root, Vec{1, 2}, &Angle{1, "one"}, nil}
	turret.Aim, turret.Team, turret.Ammo = Angle{2, "two"}, Blue, turret.Class()
	if err := turret.Fired.BindFunction(turret.Target, "Hear"); err != nil {
		panic(err)
	}
	return root
}

func unmod(file []byte) []byte { return respell(file, "mod.Turret", "mod.Absent") }

func remod(t *testing.T, root uobject.Any) (*Node, *Turret) {
	t.Helper()
	got, report := load[Node](t, respell(save(t, root, withoutMod), "mod.Absent", "mod.Turret"))
	wantReport(t, report)
	return got, got.Next.Self().(*Turret)
}

func TestPlaceholderSavesBackByteForByte(t *testing.T) {
	file := unmod(save(t, fort(uobject.NewHeap())))
	root, report := load[Node](t, file, withoutMod, serialize.Strict())
	wantReport(t, report, "unknown version  1", "placeholder mod.Absent 1")
	holds(t, root.Next.Class().Super() == NodeClass && root.Next.ID == 8 && root.Next.Next == root, "it is a Node with the saved values")
	root.Heap().AddRoot(root)
	same(t, gc.New(root.Heap()).Collect().Freed, 0)
	sameBytes(t, save(t, root, withoutMod), file)

	again, _, err := serialize.Load[Node](bytes.NewReader(file), root.Heap(), withoutMod)
	holds(t, err == nil && again.Next.Class() == root.Next.Class(), "a second load makes no second class")
}

func TestPlaceholderSurvivesEditing(t *testing.T) {
	root, _ := load[Node](t, unmod(save(t, fort(uobject.NewHeap()))), withoutMod)
	heap := root.Heap()
	heap.AddRoot(root)
	root.Next.ID, root.Kids = 77, []*Node{node(heap, 5), node(heap, 6)}
	for n := range uobject.All[Node](heap) {
		if n.ID == 19 {
			uobject.Destroy(n) // a key of three maps
		}
	}
	gc.New(heap).Collect()
	root, turret := remod(t, root)
	same(t, []int{turret.ID, turret.version, turret.Target.ID, turret.spotter.ID, len(root.Kids)}, []int{77, 4, 1, 2, 2})
	same(t, []int{len(turret.Maps.Strong), len(turret.Maps.Weak), len(turret.Maps.Seats), len(turret.Maps.Any)}, []int{20, 19, 19, 19})
	holds(t, turret.Watch.Get() == turret.Target && root.Seen.Get() == turret.spotter && turret.Held[0] == any(root), "references lead to the same objects")
	same(t, []any{turret.Held[1:], turret.Aim, turret.Team, turret.Range}, []any{[]any{Vec{1, 2}, &Angle{1, "one"}, nil}, Angle{2, "two"}, Blue, float32(2.5)})
	holds(t, turret.Fired.Broadcast(1) == nil && turret.Target.heard == 1 && turret.Ammo == turret.Class(), "the event and the class are kept")
}

func TestDuplicatedPlaceholder(t *testing.T) {
	root, _ := load[Node](t, unmod(save(t, fort(uobject.NewHeap()))), withoutMod)
	root.Kids = []*Node{must(uobject.Duplicate(root.Next, root))}
	root, first := remod(t, root)
	second := root.Kids[0].Self().(*Turret)
	holds(t, second.Target != first.Target && second.Target.Outer() == uobject.Any(second) && second.Watch.Get() == second.Target, "inner objects are copied")
	holds(t, second.spotter == first.spotter && second.Aim == first.Aim, "the rest is shared")
}

func TestPlaceholdersOfTwoVersionsDoNotMix(t *testing.T) {
	heap := uobject.NewHeap()
	both := node(heap, 0)
	for _, version := range []int{3, 4} {
		file := unmod(save(t, fort(uobject.NewHeap()), serialize.WithCustomVersion(modVersion, version)))
		root, _, err := serialize.Load[Node](bytes.NewReader(file), heap, withoutMod)
		same(t, err, nil)
		both.Kids = append(both.Kids, root)
	}
	wantError(t, serialize.Save(io.Discard, both, withoutMod), serialize.ErrWouldLoseData, "ModVersion")
}

func TestPlaceholderWithAnUnresolvedReference(t *testing.T) {
	heap := uobject.NewHeap()
	turret := uobject.New[Turret](heap)
	turret.Target = named[Node](heap, "Far")
	got, report := load[Node](t, unmod(save(t, turret, serialize.InnerOnly())))
	wantReport(t, report, "placeholder mod.Absent 1", "unresolved Target 1")
	wantError(t, serialize.Save(io.Discard, got), serialize.ErrWouldLoseData)
}

type (
	Sketch struct{ Node }
	Notion struct{ Node }
)

var (
	_ = uclass.Register[Sketch]("test.Sketch", NodeClass)
	_ = uclass.Register[Notion]("test.Notion", NodeClass, uclass.Abstract())
)

func TestAbstractAndMerelyNamedClassesSaveBack(t *testing.T) {
	heap := uobject.NewHeap()
	sketch := uobject.New[Sketch](heap)
	sketch.ID = 3
	for _, name := range []string{"test.Notion", "test.Absent"} {
		for _, root := range []uobject.Any{sketch, boxed(heap, []any{sketch}), boxed(heap, sketch.Class())} {
			file := respell(save(t, root), "test.Sketch", name)
			got, report := load[uobject.Object](t, file)
			sameBytes(t, save(t, got), file)
			holds(t, len(report.Losses()) == 0, "nothing is lost")
		}
	}
}

func TestPlaceholderThatMissesAMigrationSaysSo(t *testing.T) {
	file := unmod(save(t, uobject.New[Turret](uobject.NewHeap()), objectVersion(1)))
	for version, misses := range map[int]bool{1: false, 2: true} {
		_, report := load[Node](t, file, objectVersion(version))
		same(t, strings.Contains(report.String(), "without migrating"), misses)
	}
}

func TestFailedLoadTakesBackItsPlaceholderClasses(t *testing.T) {
	file := respell(unmod(save(t, fort(uobject.NewHeap()))), "Kids", "Gone")
	wantError(t, loadError(t, file, serialize.Strict()), serialize.ErrWouldLoseData)
}
