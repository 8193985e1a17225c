package serialize_test

import (
	"bytes"
	"math"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

// retyped saves from in a property, and loads it into one of want's type.
func retyped[From, To any](t *testing.T, from From, want To, report ...string) {
	t.Helper()
	boxClass[To]()
	got, gotReport := upgrade[Box[To]](t, boxed(uobject.NewHeap(), from))
	same(t, got.V, want)
	wantReport(t, gotReport, report...)
}

const converted, lost = "converted V 1", "lost V 1"

func TestRetypedValuesConvertExactlyOrAreReported(t *testing.T) {
	retyped(t, int8(-5), int64(-5), converted)
	retyped(t, 255, uint8(255), converted)
	retyped(t, 256, uint8(0), lost)
	retyped(t, -1, uint64(0), lost)
	retyped(t, uint64(math.MaxUint64), int64(0), lost)
	retyped(t, 1<<24, float32(1<<24), converted)
	retyped(t, 1<<24+1, float32(0), lost)
	retyped(t, int64(math.MaxInt64), 0.0, lost)
	retyped(t, 3.0, 3, converted)
	retyped(t, 3.5, 0, lost)
	retyped(t, math.NaN(), 0, lost)
	retyped(t, 0.1, float32(0.1), converted)
	retyped(t, 1e300, float32(0), lost)
	retyped(t, true, 0, lost)
	retyped(t, 1, false, lost)
	retyped(t, 0, "", lost)
	retyped(t, "1", 0, lost)
	retyped(t, "a", []byte(nil), lost)
	retyped(t, 7, new(7), converted)
	retyped(t, new(7), 7, converted)
	retyped(t, (*int)(nil), 0, lost)
	retyped(t, Blue, 2, converted)
	retyped(t, 2, Blue, converted)
	retyped(t, uuid.UUID{1}, time.Time{}, lost)
	retyped[Vec, Shape](t, Vec{1, 2}, Vec{1, 2}, converted)
	retyped[Shape](t, Vec{1, 2}, Vec{1, 2}, converted)
	retyped[*Vec, Shape](t, nil, nil, converted)
	retyped[any, error](t, Vec{1, 2}, nil, lost)
}

func TestContainersConvertWholeOrNotAtAll(t *testing.T) {
	for _, n := range []int{2, 20} { // the longer is packed
		retyped(t, slices.Repeat([]int16{-3}, n), slices.Repeat([]float64{-3}, n), converted)
		retyped(t, slices.Repeat([]int16{-3}, n), slices.Repeat([]*int{new(-3)}, n), converted)
		retyped(t, append(make([]int, n), 300), []uint8(nil), lost)
		retyped(t, append(slices.Repeat([]int{1}, n), 300), [21]uint8{}, lost)
		retyped(t, make([]int, n), []string(nil), lost)
	}
	retyped(t, [2]int{1, 2}, []int{1, 2}, converted)
	retyped(t, [2]int{1, 2}, [3]int{1, 2}, converted)
	retyped(t, [3]int{1, 2, 3}, [2]int{}, lost)
	retyped(t, [][]int{{1}, {300}}, [][]int8(nil), lost)
	retyped(t, map[int]int{1: 2}, map[int8]float32{1: 2}, converted)
	retyped(t, map[int]int{1: 2, 300: 3}, map[int8]float32(nil), lost)
	retyped(t, map[int]float64{1: 2, 2: 1e300}, map[int8]float32(nil), lost)
	retyped(t, map[float64]int{1: 1, 1 + 1e-12: 1}, map[float32]int{1: 1}, lost)
}

func TestStructsMatchFieldByField(t *testing.T) {
	type before struct {
		Gone, HP, Big int
		Kept          string
	}
	type after struct {
		Kept   string
		Health int `uprop:"was=HP"`
		Big    int8
		Fresh  bool
	}
	old, now := before{1, 2, 300, "k"}, after{Kept: "k", Health: 2}
	report := []string{"lost V.Big 1", "added V.Fresh 1", "removed V.Gone 1"}
	retyped(t, old, now, report...)
	retyped(t, []before{old, old}, []after{now, now}, report...)
	retyped(t, map[before]int{old: 1}, map[after]int{now: 1}, report...)
	retyped(t, map[int]*before{1: &old}, map[int]*after{1: &now}, report...)
	retyped(t, map[before]int{{Gone: 1}: 1, {Gone: 2}: 1}, map[after]int{{}: 1}, lost, "converted V.Big 1", "added V.Fresh 1", "removed V.Gone 1")

	file := respell(save(t, boxed[Shape](uobject.NewHeap(), Vec{1, 2})), "test.Vec", "test.Old")
	_, gotReport := load[Box[Shape]](t, file)
	wantReport(t, gotReport, lost)
	got, gotReport := load[Box[Shape]](t, respell(file, "\xa1X", "\xa1U"), redirects(serialize.RedirectStruct("test.Old", "test.Vec"), serialize.RedirectProperty("test.Old.U", "X")))
	wantReport(t, gotReport)
	same[Shape](t, got.V, Vec{1, 2})
}

type (
	EnemyV1 struct {
		uobject.Object
		HP int
	}
	EnemyWas struct {
		uobject.Object
		HitPoints int `uprop:"was=Health|HP"`
		HP        int `uprop:"transient"`
	}
	EnemyV3 struct {
		uobject.Object
		HitPoints int
	}
	EnemyRetired struct {
		uobject.Object
		HP int `uprop:"deprecated"`
	}
	BossV1  struct{ EnemyV1 }
	BossWas struct{ EnemyWas }
	BossV3  struct{ EnemyV3 }
	BossOwn struct {
		uobject.Object
		HP int
	}
)

var (
	_ = uclass.Register[BossV1]("v1.Boss", uclass.Register[EnemyV1]("v1.Enemy", uobject.ObjectClass, uclass.Defaults(func(e *EnemyV1) { e.HP = 10 })))
	_ = uclass.Register[BossWas]("was.Boss", uclass.Register[EnemyWas]("was.Enemy", uobject.ObjectClass))
	_ = uclass.Register[BossV3]("v3.Boss", uclass.Register[EnemyV3]("v3.Enemy", uobject.ObjectClass, uclass.Defaults(func(e *EnemyV3) { e.HitPoints = 30 })))
	_ = uclass.Register[EnemyRetired]("retired.Enemy", uobject.ObjectClass)
	_ = uclass.Register[BossOwn]("own.Boss", uobject.ObjectClass)
)

func TestRenamedProperty(t *testing.T) {
	heap := uobject.NewHeap()
	enemy, boss := uobject.New[EnemyV1](heap), uobject.New[BossV1](heap)
	enemy.HP, boss.HP = 40, 40
	ini := must(serialize.ParseRedirects("Game.ini", []byte("[CoreRedirects]\n+PropertyRedirects=(OldName=\"Enemy.HP\",NewName=\"Health\")\n")))
	chain := []serialize.Redirect{ini, serialize.RedirectProperty("Enemy.Health", "HitPoints")}
	for _, old := range []uobject.Any{enemy, boss} {
		was, report := upgrade[BossWas](t, old)
		holds(t, was.HitPoints == 40 && was.HP == 0 && report.String() == "", "was= takes the value")
		holds(t, !bytes.Contains(save(t, was), []byte("\xa2HP")), "a new save has only the new name")
		redirected, report := upgrade[BossV3](t, old, chain...)
		holds(t, redirected.HitPoints == 40 && report.String() == "", "redirects lead to the value")
	}
	neither, report := upgrade[BossV3](t, boss, serialize.RedirectClass("v1.Enemy", "v3.Enemy"))
	same(t, neither.HitPoints, 30)
	wantReport(t, report, "removed HP 1", "added HitPoints 1")
	holds(t, strings.Contains(report.String(), "Enemy.HP") && len(report.Losses()) == 1, "the report names the loss")
}

func TestMovedAndDeprecatedProperties(t *testing.T) {
	own := uobject.New[BossOwn](uobject.NewHeap())
	own.HP = 40
	moved, report := upgrade[BossV1](t, own)
	holds(t, moved.HP == 40 && report.String() == "", "a property can move to a parent")
	retired, report := upgrade[EnemyRetired](t, own)
	holds(t, retired.HP == 40 && report.String() == "" && reload(t, retired).HP == 0, "a deprecated property loads, and is not saved")
}

func TestChangedDefault(t *testing.T) {
	heap := uobject.NewHeap()
	left, set := uobject.New[EnemyV1](heap), uobject.New[EnemyV1](heap)
	set.HP = 0
	rename := serialize.RedirectProperty("v1.Enemy.HP", "HitPoints")
	for old, want := range map[*EnemyV1][2]int{left: {10, 30}, set: {0, 0}} {
		kept, _ := upgrade[EnemyV3](t, old, rename)
		inherited, _ := load[EnemyV3](t, save(t, old), becomes[EnemyV3](old, rename), serialize.InheritDefaults())
		same(t, [2]int{kept.HitPoints, inherited.HitPoints}, want)
	}
}

func TestOldDefaultIsNotShared(t *testing.T) {
	heap := uobject.NewHeap()
	file := save(t, boxed(heap, []*Stocked{uobject.New[Stocked](heap), uobject.New[Stocked](heap)}))
	for want, opt := range map[string]serialize.Option{"z": {}, "a": serialize.InheritDefaults()} {
		got, _ := load[Box[[]*Stocked]](t, respell(file, "\xa1a", "\xa1z"), opt)
		got.V[0].Items[0], got.V[0].Prices[want] = "edited", 99
		same(t, got.V[1].Items, []string{want, "b"})
		same(t, got.V[1].Prices, map[string]int{want: 1})
	}
}

func TestReportCountsObjectsAndStrictRefusesLoss(t *testing.T) {
	heap := uobject.NewHeap()
	var all []any
	for _, v := range [][]int{{1}, {300, 400}, {500}} {
		all = append(all, boxed(heap, v))
	}
	file := save(t, boxed(heap, all))
	narrower := redirects(serialize.RedirectClass(boxClass[[]int]().Name(), boxClass[[]int8]().Name()))
	_, report := load[Box[[]any]](t, file, narrower)
	wantReport(t, report, "lost V 2")
	wantError(t, loadError(t, file, narrower, serialize.Strict()), serialize.ErrWouldLoseData, ".V: lost")
	_, report = load[Box[[]any]](t, file, serialize.Strict(), redirects(serialize.RedirectClass(boxClass[[]int]().Name(), boxClass[[]float64]().Name())))
	wantReport(t, report, "converted V 3")
}

func TestRetypedReference(t *testing.T) {
	heap := uobject.NewHeap()
	type slots[T any] struct {
		One  *T
		Many []*T
		Keys map[*T]int
		Weak uobject.Weak[T]
	}
	leaf := uobject.New[Leaf](heap)
	old := boxed(heap, slots[Leaf]{leaf, []*Leaf{leaf, nil}, map[*Leaf]int{leaf: 1}, uobject.MakeWeak(leaf)})
	boxClass[slots[Node]]()
	base, report := upgrade[Box[slots[Node]]](t, old)
	wantReport(t, report)
	v := base.V
	holds(t, v.One.Class() == LeafClass && v.Many[0] == v.One && v.Keys[v.One] == 1 && v.Weak.Get() == v.One, "a base class takes it")

	boxClass[slots[Car]]()
	other, report := upgrade[Box[slots[Car]]](t, old)
	same(t, other.V, slots[Car]{Many: []*Car{nil, nil}, Keys: map[*Car]int{}})
	wantReport(t, report, "lost V.Keys 1", "lost V.Many 1", "lost V.One 1", "lost V.Weak 1")
	for _, e := range report.Entries {
		holds(t, strings.Contains(e.Detail, "test.Leaf") && strings.Contains(e.Detail, "test.Car"), "both classes are named")
	}
	boxClass[Shape]()
	shape, report := upgrade[Box[Shape]](t, boxed(heap, leaf))
	same(t, shape.V, nil)
	wantReport(t, report, lost)

	_, _, err := serialize.Load[Car](bytes.NewReader(save(t, leaf)), heap)
	wantError(t, err, nil, "test.Leaf", "test.Car")
}

type (
	TeamGrown   int32
	TeamRenamed int32
	TeamShrunk  int32
)

var (
	_ = uclass.RegisterEnum("grown.Team", map[string]TeamGrown{"Green": 1, "Red": 2, "Blue": 3})
	_ = uclass.RegisterEnum("renamed.Team", map[string]TeamRenamed{"Green": 1, "Crimson": 2, "Blue": 3})
	_ = uclass.RegisterEnum("shrunk.Team", map[string]TeamShrunk{"Green": 1, "Blue": 2})
)

func TestEnumsLoadByName(t *testing.T) {
	retyped(t, nest(Red).Long, nest[TeamGrown](2).Long, converted)
	retyped(t, map[Team]Team{Red: Blue}, map[TeamGrown]TeamGrown{2: 3}, converted)
	retyped(t, Team(0), TeamGrown(0), converted)
	retyped(t, Red|Blue, TeamGrown(0), lost) // 3 is Blue now
	retyped(t, Red, TeamShrunk(0), lost)
	retyped(t, []Team{Blue, Red}, []TeamShrunk{2}, lost)
	retyped(t, map[Team]int{Red: 1, Blue: 2}, map[TeamShrunk]int{2: 2}, lost)

	boxClass[nested[TeamRenamed]]()
	got, report := upgrade[Box[nested[TeamRenamed]]](t, boxed(uobject.NewHeap(), nest(Red)),
		serialize.RedirectEnum("test.Team", "renamed.Team"), serialize.RedirectMember("test.Team", "Red", "Crimson"))
	same(t, got.V, nest[TeamRenamed](2))
	wantReport(t, report)
}

func TestReferenceBecomesSoftOnlyIfItWasAPath(t *testing.T) {
	heap := uobject.NewHeap()
	old := boxed(heap, named[Node](heap, "Sun"))
	boxClass[uobject.Soft[Node]]()
	got, report := load[Box[uobject.Soft[Node]]](t, save(t, old, serialize.InnerOnly()), becomes[Box[uobject.Soft[Node]]](old))
	same(t, got.V.Path(), "Sun")
	wantReport(t, report, converted)
	_, report = upgrade[Box[uobject.Soft[Node]]](t, old)
	wantReport(t, report, lost)
}

func TestRedirectsMovePathsAndRefuseLoops(t *testing.T) {
	file := save(t, boxed(uobject.NewHeap(), uobject.MakeSoft[Node]("/Old/Sword.Hilt")))
	got, _ := load[Box[uobject.Soft[Node]]](t, file, redirects(serialize.RedirectPackage("/Old/Sword", "/New/Sword")))
	same(t, got.V.Path(), "/New/Sword.Hilt")
	_, err := serialize.NewRedirects(serialize.RedirectClass("a.A", "a.B"), serialize.RedirectClass("a.B", "a.A"))
	wantError(t, err, nil, "a.A")
}

// rawBytes accepts whatever any type marshaled.
type rawBytes struct{ data string }

func (r rawBytes) MarshalBinary() ([]byte, error)     { return []byte(r.data), nil }
func (r *rawBytes) UnmarshalBinary(data []byte) error { r.data = string(data); return nil }

func TestAnotherTypesUnmarshalerIsReported(t *testing.T) {
	boxClass[rawBytes]()
	old := boxed(uobject.NewHeap(), netip.MustParseAddr("1.2.3.4"))
	got, report := upgrade[Box[rawBytes]](t, old)
	same(t, got.V.data, "\x01\x02\x03\x04")
	wantReport(t, report, "converted V 1")
	_, report = upgrade[Box[rawBytes]](t, old, serialize.RedirectStruct("netip.Addr", "serialize_test.rawBytes"))
	wantReport(t, report)
}
