package prop_test

import (
	"math"
	"math/big"
	"reflect"
	"testing"
	"time"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
)

// Each number goes into each type, and math/big says whether it should have fitted.
func TestNumbersAreStoredOnlyIfExact(t *testing.T) {
	numbers := []any{0.5, -0.5, 1e300, math.Inf(1), uint64(math.MaxUint64)}
	for shift := range 65 {
		n := uint64(1) << shift
		numbers = append(numbers, n, n-1, n+1, int64(n), int64(n-1), -int64(n), -int64(n)-1, math.Ldexp(1, shift), math.Ldexp(-1, shift))
	}
	for _, zero := range []any{int8(0), int16(0), int32(0), int64(0), uint8(0), uint16(0), uint32(0), uint64(0), float32(0), float64(0)} {
		to := core.TypeOfValue(zero)
		for _, n := range numbers {
			cast := reflect.ValueOf(n).Convert(to.Go)
			a, err := prop.Convert(new(core.Heap), to, n)
			if want := fits(exactly(reflect.ValueOf(n)), to); want != (err == nil) {
				t.Errorf("the %T %v into a %s: %v", n, n, to, err)
			} else if want && (!to.Value(a).Equal(cast) || to.Number(a) != cast.Convert(reflect.TypeFor[float64]()).Float()) {
				t.Errorf("the %T %v became the %s %v", n, n, to, to.Value(a))
			}
		}
	}
}

func exactly(v reflect.Value) *big.Float {
	switch {
	case v.CanInt():
		return new(big.Float).SetInt64(v.Int())
	case v.CanUint():
		return new(big.Float).SetUint64(v.Uint())
	}
	return big.NewFloat(v.Float())
}

func fits(n *big.Float, t *core.Type) bool {
	if t.Kind == core.Float {
		_, narrow := n.Float32()
		_, wide := n.Float64()
		return narrow == big.Exact || t.Size == 8 && wide == big.Exact
	}
	low, end := 0.0, math.Ldexp(1, t.Go.Bits())
	if t.Kind == core.Int {
		low, end = -end/2, end/2
	}
	return n.IsInt() && n.Cmp(big.NewFloat(low)) >= 0 && n.Cmp(big.NewFloat(end)) < 0
}

func TestEqualMeansLoadsAlike(t *testing.T) {
	type value struct {
		Float   float64
		Text    string
		Numbers []int
		Lists   [1][]string
		Map     map[string]*int
		Any     any
		Time    time.Time
		Cache   int `uprop:"transient"`
	}
	// Each of these differs from all the others.
	variants := func() []value {
		return []value{
			{}, {Float: math.Copysign(0, -1)}, {Float: math.NaN()}, {Text: "a"}, {Time: time.Unix(1, 0)},
			{Numbers: []int{}}, {Numbers: []int{1}}, {Numbers: []int{2}}, {Lists: [1][]string{{"a"}}}, {Lists: [1][]string{{"b"}}},
			{Map: map[string]*int{}}, {Map: map[string]*int{"a": nil}}, {Map: map[string]*int{"b": nil}},
			{Map: map[string]*int{"a": new(0)}}, {Map: map[string]*int{"a": new(1)}},
			{Any: value{}}, {Any: &value{}}, {Any: value{Text: "a"}},
		}
	}
	for i, a := range variants() {
		for j, b := range variants() {
			if b.Cache = 1; prop.Equal(core.TypeFor[value](), mem.AddrOf(&a), mem.AddrOf(&b)) != (i == j) {
				t.Errorf("%v and %v: want %v", a, b, i == j)
			}
		}
	}
}

func TestAFreshCopyOfAHookedStructKeepsWhatSerializeMaySave(t *testing.T) {
	type value struct {
		Saved  []int
		Cache  int `uprop:"transient"`
		packed []int
	}
	hooked := *core.TypeFor[value]()
	hooked.Hooked = true
	from, to, copier := value{[]int{1}, 2, []int{3}}, value{Cache: 9}, core.Copier{Afresh: true}
	err := copier.Copy(&hooked, mem.AddrOf(&to), mem.AddrOf(&from))
	from.Saved[0], from.packed[0] = 0, 0
	if err != nil || !copier.Afresh || !reflect.DeepEqual(to, value{[]int{1}, 9, []int{3}}) {
		t.Errorf("got %v, %v", to, err)
	}
}
