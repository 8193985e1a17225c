package serialize_test

import (
	"errors"
	"io"
	"math"
	"math/big"
	"math/rand/v2"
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

type Tree struct {
	Label string
	Left  *Tree
	Twigs []Tree
	Index map[string]Tree
}

// nested has a value in every kind of container.
type nested[T any] struct {
	Plain       T
	Short, Long []T
	Array       [17]T
	Map         map[int]T
	Pointer     *T
}

func nest[T any](v T) nested[T] {
	return nested[T]{v, []T{v}, slices.Repeat([]T{v}, 40), [17]T{16: v}, map[int]T{1: v}, &v}
}

func survives[T any](t *testing.T, values ...T) {
	t.Helper()
	for _, v := range values {
		same(t, reload(t, boxed(uobject.NewHeap(), v)).V, v)
		same(t, reload(t, boxed(uobject.NewHeap(), nest(v))).V, nest(v))
	}
}

func TestEveryPlainKindSurvives(t *testing.T) {
	survives(t, false, true)
	survives(t, 0, -1, -32, -33, 127, 128, math.MinInt, math.MaxInt)
	survives[int8](t, math.MinInt8, math.MaxInt8)
	survives[int16](t, math.MinInt16, math.MaxInt16)
	survives[int64](t, math.MinInt64, math.MaxInt64)
	survives[uint8](t, 0, 255)
	survives[uint32](t, math.MaxUint32)
	survives[uint64](t, math.MaxInt64+1, math.MaxUint64)
	survives[float32](t, 0.1, -32769, 65535, 65536, math.MaxFloat32, math.SmallestNonzeroFloat32)
	survives(t, 0.1, 0.5, 1<<24+1, math.MaxFloat64, math.SmallestNonzeroFloat64, math.Inf(-1))
	survives(t, "", "é\x00\xff", strings.Repeat("long", 20_000))
	survives(t, nil, []byte{}, []byte{0, 0xc0})
	survives(t, nil, []string{}, []string{""})
	survives(t, nil, map[string][]int{}, map[string][]int{"": nil, "a": {}, "b": {1}})
	survives(t, map[Vec]bool{{1, 2}: true, {1, -2}: false}, map[Vec]bool{})
	survives(t, map[Team][2]Team{Red: {Blue}, 9: {}})
	survives(t, map[any]int{nil: 1, Vec{1, 1}: 2, Vec{0, 1}: 3})
	survives(t, map[uuid.UUID]int{{1}: 1, {2}: 2})
	survives(t, map[[2]bool]int{{true, false}: 1, {true, true}: 2, {}: 3})
	survives(t, map[*uclass.Class]int{nil: 1, NodeClass: 2, LeafClass: 3})
	survives(t, nil, new(*int), new(new(0)))
	survives(t, nil, new([]int), &[]int{})
	survives(t, struct{}{})
	survives(t, [0]int{})
	survives(t, 0, Red, Blue, Red|Blue)
	survives(t, Tree{}, Tree{Left: &Tree{Twigs: []Tree{{Index: map[string]Tree{"a": {Index: map[string]Tree{"b": {Label: "deep"}}}}}}}})
	survives(t, time.Time{}, time.Date(2001, 2, 3, 4, 5, 6, 7, time.UTC))
	survives(t, *rand.NewPCG(1, 2))
	survives(t, netip.Addr{}, netip.MustParseAddr("192.0.2.1"))
	survives(t, nil, big.NewInt(-1<<62))
	survives[Shape](t, nil, Vec{}, Vec{1, 2}, &Vec{3, 4}, (*Vec)(nil))
	survives(t, nil, LeafClass)
	survives(t, uobject.Soft[Node]{}, uobject.MakeSoft[Node]("/Far/Away.Inner"))
}

func TestKeysThatArePointersInInterfaces(t *testing.T) {
	got := reload(t, boxed(uobject.NewHeap(), map[Shape]float32{&Vec{1, 2}: 2, &Vec{3, 4}: 12, Vec{1, 2}: 2})).V
	same(t, len(got), 3)
	for shape, area := range got {
		same(t, shape.Area(), area)
	}
}

func TestFloatsKeepTheirBits(t *testing.T) {
	for _, bits := range []uint64{1 << 63, 0x7ff8000000000001, 0xfff8000012345678} {
		got := reload(t, boxed(uobject.NewHeap(), nest(math.Float64frombits(bits)))).V
		for _, f := range []float64{got.Plain, got.Short[0], got.Long[39], got.Array[16], got.Map[1], *got.Pointer} {
			same(t, math.Float64bits(f), bits)
		}
		same(t, math.Float64bits(reload(t, boxed(uobject.NewHeap(), math.Float64frombits(bits))).V), bits)
	}
	for _, bits := range []uint32{1 << 31, 0x7fc00001} {
		same(t, math.Float32bits(reload(t, boxed(uobject.NewHeap(), math.Float32frombits(bits))).V), bits)
	}
	same(t, len(reload(t, boxed(uobject.NewHeap(), map[float64]int{math.NaN(): 1, 2: 2})).V), 2)
}

type Stocked struct {
	uobject.Object
	Count   int
	Items   []string
	Prices  map[string]int
	Spot    *Vec
	Shape   Shape
	Kind    *uclass.Class
	Scratch int `uprop:"transient"`
	private int
}

var _ = uclass.Register[Stocked]("test.Stocked", uobject.ObjectClass, uclass.Defaults(func(s *Stocked) {
	s.Count, s.Items, s.Prices, s.Spot, s.Shape, s.Kind = 5, []string{"a", "b"}, map[string]int{"a": 1}, &Vec{1, 2}, Vec{3, 4}, NodeClass
	s.Scratch, s.private = 7, 8
}))

func TestZeroAndEmptyWinOverDefaults(t *testing.T) {
	s := uobject.New[Stocked](uobject.NewHeap())
	same(t, reload(t, s).Prices, s.Prices)
	s.Count, s.Items, s.Prices, s.Spot, s.Shape, s.Kind, s.Scratch, s.private = 0, nil, nil, nil, nil, nil, 0, 0
	got := reload(t, s)
	holds(t, got.Count == 0 && got.Items == nil && got.Prices == nil && got.Spot == nil && got.Shape == nil && got.Kind == nil, "all is zero")
	holds(t, got.Scratch == 7 && got.private == 8, "what is not saved has its default")
	s.Items, s.Prices = []string{}, map[string]int{"b": 2}
	got = reload(t, s)
	same(t, got.Items, s.Items)
	same(t, got.Prices, s.Prices)
}

type refusing struct{ N int }

var errRefused = errors.New("refused")

func (r refusing) MarshalText() ([]byte, error) {
	if r.N != 0 {
		return nil, errRefused
	}
	return nil, nil
}
func (*refusing) UnmarshalText([]byte) error { return nil }

type halfSaved struct {
	A int
	B int `uprop:"transient"`
}

func TestWhatCannotBeSavedIsAnError(t *testing.T) {
	heap, loop, dead := uobject.NewHeap(), &Tree{}, node(uobject.NewHeap(), 0)
	loop.Left = loop
	uobject.Destroy(dead)
	for word, root := range map[string]uobject.Any{
		"RegisterStruct": boxed[any](heap, Tree{}),
		"holds an int":   boxed[any](heap, 5),
		"another heap":   boxed(heap, node(uobject.NewHeap(), 1)),
		"cycle":          boxed(heap, loop),
		"refused":        boxed(heap, refusing{1}),
		"two keys":       boxed(heap, map[halfSaved]int{{1, 1}: 1, {1, 2}: 2}),
	} {
		wantError(t, serialize.Save(io.Discard, root), nil, word, ".V")
	}
	for _, root := range []uobject.Any{nil, (*Node)(nil), &Node{}, dead} {
		wantError(t, serialize.Save(io.Discard, root), nil, "not a live object")
	}
}
