package prop_test

import (
	"math"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

func TestPathsAreReadAndSpelled(t *testing.T) {
	for source, want := range map[string]string{
		"A":                        "A",
		` A . B [ 2 ] [ "x].[" ] `: `A.B[2]["x].["]`,
		"Bag[two words].N":         "Bag[two words].N",
		"Bag[]":                    `Bag[""]`,
	} {
		if path, err := prop.ParsePath(source); err != nil || path.Text(nil) != want {
			t.Errorf("%s is read as %s: %v", source, path.Text(nil), err)
		}
	}
	for source, good := range map[string]int{
		"": 0, "[0]": 0, ".A": 0, "A.": 1, "A..B": 1, "A[0": 1, `A["x"y]`: 1, "A[0]B": 2, strings.Repeat("A", prop.MaxPathLength+1): 0,
	} {
		if path, err := prop.ParsePath(source); err == nil || len(path) != good {
			t.Errorf("%.20q gives %d steps and the error %v", source, len(path), err)
		}
	}
}

type Team uint8

var _ = uclass.RegisterEnum("prop.Team", map[string]Team{"Red": 0, "Deep Blue": 1})

type Keyed struct {
	uobject.Object
	Map any `uprop:"transient"`
}

var keyedClass = uclass.Register[Keyed]("prop.Keyed", uobject.ObjectClass)

// numbered returns a map from each key to its place in the list.
func numbered[K comparable](keys ...K) map[K]int {
	m := map[K]int{}
	for i, key := range keys {
		m[key] = i
	}
	return m
}

// sortedMaps returns a map for each kind of key, whose values count in the order of the keys.
func sortedMaps(heap *uobject.Heap) []any {
	type tile struct {
		X    int `json:"column"`
		name string
	}
	older, newer, gone := uobject.New[Keyed](heap), uobject.Subobject[Keyed](uobject.New[Keyed](heap), "a]"), uobject.New[Keyed](heap)
	uobject.Destroy(gone)
	return []any{
		numbered("", `"`, "a b", "a]", "null", "rope", "\xff"),
		numbered(false, true),
		numbered[int64](math.MinInt64, -1, 2, 10),
		numbered[uint64](1, math.MaxUint64),
		numbered(float32(math.Inf(-1)), 0.1, 1e20),
		numbered[Team](0, 1, 7),
		numbered([2]int{1, 9}, [2]int{2, 0}),
		numbered(struct{ X, Y int }{1, 9}, struct{ X, Y int }{2, 0}),
		numbered(tile{1, "]"}, tile{1, "a"}, tile{2, ""}),
		numbered(nil, older, newer, gone),
		numbered(uobject.Weak[Keyed]{}, uobject.MakeWeak(older), uobject.MakeWeak(newer)),
		numbered(uobject.MakeSoft[Keyed]("/A"), uobject.MakeSoft[Keyed]("/B.C")),
		numbered(uobject.ObjectClass, keyedClass),
		numbered[any](nil, older, 2, 10, "2"),
		numbered(netip.MustParseAddr("192.0.2.9"), netip.MustParseAddr("192.0.2.10")),
		numbered(time.Unix(1, 0).In(time.FixedZone("here", 3600))),
	}
}

func TestEachKeyIsInOrderAndHasAPathThatGetReads(t *testing.T) {
	heap := uobject.NewHeap()
	holder := uobject.New[Keyed](heap)
	inHeap := core.HeaderOf(holder).Heap
	for _, m := range sortedMaps(heap) {
		holder.Map = m
		mapType := core.TypeOfValue(m)
		for i, e := range prop.SortedEntries(mapType, mapType.Box(reflect.ValueOf(m))) {
			path := prop.Path{{Name: "Map"}, {KeyType: mapType.Key, Key: e.Key}}
			for _, source := range []string{path.Text(inHeap), path.Brief(inHeap)} {
				if got, err := uobject.Get(holder, source); got != i {
					t.Errorf("%s: key %d is at %s, which gives %v: %v", mapType, i, source, got, err)
				}
			}
		}
	}
}

func compare[K any](o prop.KeyOrder, a, b K) int {
	return o.Compare(core.TypeFor[K](), mem.AddrOf(&a), mem.AddrOf(&b))
}

func TestTheSavedOrderSeesWhatAFileDoes(t *testing.T) {
	saved := prop.KeyOrder{Saved: func(err error) { panic(err) }}
	type cached struct{ N, hash int }
	loop := new(link)
	loop.Left, loop.Right = loop, loop
	got := []int{
		compare(prop.KeyOrder{}, cached{1, 1}, cached{1, 2}),
		compare(saved, cached{1, 1}, cached{1, 2}),
		compare(saved, &cached{N: 2}, &cached{N: 1}),
		compare(saved, nil, &cached{}),
	}
	if want := []int{-1, 0, 1, -1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	defer func() {
		if cause := recover(); cause != core.ErrTooDeep {
			t.Errorf("a cycle gives %v", cause)
		}
	}()
	compare(saved, loop, loop)
}
