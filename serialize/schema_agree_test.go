package serialize_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type (
	driftItem   struct{ uobject.Object }
	driftSword  struct{ driftItem }
	driftPotion struct{ driftItem }
	driftSharp  interface{ Cut() }
	driftWorn   interface{ Wear() }
	driftAxe    struct{ Edge int32 }
	driftHat    struct{ Brim string }
	driftAxe16  struct{ Edge int16 }
	driftAxe2   struct {
		Blade int64 `uprop:"was=Edge"`
		Haft  bool
	}
	driftColor     uint8
	driftShade     int16
	driftTree      []driftTree
	driftNode      struct{ Next *driftNode }
	driftHooked    struct{ Edge int32 }
	driftMarshaled struct{ Edge int32 }

	driftBefore[T any] struct {
		uobject.Object
		V T
	}
	driftAfter[T any] struct {
		uobject.Object
		V T
	}
)

func (*driftSword) Cut()  {}
func (*driftSword) Wear() {}
func (driftAxe) Cut()     {}
func (driftAxe) Wear()    {}
func (*driftHat) Wear()   {}

func (m driftMarshaled) MarshalText() ([]byte, error) { return fmt.Append(nil, m.Edge), nil }

func (m *driftMarshaled) UnmarshalText(text []byte) error {
	_, err := fmt.Sscan(string(text), &m.Edge)
	return err
}

func (h *driftHooked) Serialize(ar *serialize.Archive) { ar.Value("twice", new(2*h.Edge)) }

var (
	driftItemClass = uclass.Register[driftItem]("drift.Item", uobject.ObjectClass)
	_              = uclass.Register[driftSword]("drift.Sword", driftItemClass)
	_              = uclass.Register[driftPotion]("drift.Potion", driftItemClass)
	_              = uclass.RegisterStruct[driftAxe]("drift.Axe")
	_              = uclass.RegisterStruct[driftHat]("drift.Hat")
	_              = uclass.RegisterEnum("drift.Color", map[string]driftColor{"Red": 0, "Scarlet": 0, "Blue": 1})
	_              = uclass.RegisterEnum("drift.Shade", map[string]driftShade{"Red": 1, "Blue": 2, "Deep sea": -300})
)

// A driftType is a property's type, with its hardest values.
type driftType struct {
	before, after string // classes
	name          string
	save          func(*testing.T) [][]byte
}

// driftOf takes its values from a function, since references need a heap.
func driftOf[T any](values func(*uobject.Heap) []T) driftType {
	name := strings.ReplaceAll(reflect.TypeFor[T]().String(), " ", "")
	name = strings.NewReplacer(".", "_", "/", "_").Replace(name)
	return driftType{
		before: uclass.Register[driftBefore[T]]("driftBefore."+name, uobject.ObjectClass).Name(),
		after:  uclass.Register[driftAfter[T]]("driftAfter."+name, uobject.ObjectClass).Name(),
		name:   name,
		save: func(t *testing.T) (files [][]byte) {
			heap := uobject.NewHeap()
			for _, value := range append(values(heap), *new(T)) {
				holder := uobject.New[driftBefore[T]](heap)
				holder.V = value
				var file bytes.Buffer
				if err := serialize.Save(&file, holder); err != nil {
					t.Fatal(err)
				}
				files = append(files, file.Bytes())
			}
			return files
		},
	}
}

func driftPlain[T any](values ...T) driftType {
	return driftOf(func(*uobject.Heap) []T { return values })
}

func driftItems(h *uobject.Heap) []*driftItem {
	return []*driftItem{uobject.New[driftItem](h), &uobject.New[driftSword](h).driftItem, &uobject.New[driftPotion](h).driftItem}
}

var driftTypes = []driftType{
	driftPlain(true), driftPlain("text"), driftPlain([]byte{0, 255}),
	driftPlain[int8](math.MinInt8, math.MaxInt8), driftPlain[int16](math.MinInt16, math.MaxInt16),
	driftPlain[int32](math.MinInt32, math.MaxInt32), driftPlain[int64](math.MinInt64, math.MaxInt64),
	driftPlain[uint8](math.MaxUint8), driftPlain[uint32](math.MaxUint32), driftPlain[uint64](math.MaxUint64),
	driftPlain[float32](0.5, math.MaxFloat32), driftPlain(0.1, math.MaxFloat64),
	driftPlain(new(int32(math.MaxInt32)), new(int32(-1))), driftPlain(new(int64(math.MaxInt64)), new(int64(-1))),
	driftPlain([]int32{math.MaxInt32, -1}, make([]int32, 40)), driftPlain([]int64{math.MaxInt64, -1}, make([]int64, 40)),
	driftPlain([]*int32{new(int32(math.MaxInt32)), new(int32(-1))}, make([]*int32, 40)),
	driftPlain([2]int32{math.MaxInt32, -1}), driftPlain([20]int32{math.MaxInt32, -1}),
	driftPlain(map[string]int32{"a": math.MaxInt32}), driftPlain(map[string]int64{"a": math.MaxInt64}), driftPlain(map[int8]int32{-1: math.MaxInt32}),
	driftPlain[driftColor](0, 1), driftPlain[driftShade](1, 2, -300),
	driftPlain(driftAxe{math.MaxInt32}), driftPlain(&driftAxe{math.MaxInt32}), driftPlain(driftAxe16{math.MaxInt16}),
	driftPlain(driftAxe2{math.MaxInt64, true}), driftPlain(driftHat{"wide"}), driftPlain(driftHooked{math.MaxInt32}),
	driftPlain(driftMarshaled{math.MaxInt32}),
	driftPlain(driftTree{{}, {{{}}}}, make(driftTree, 40)), driftPlain(driftNode{&driftNode{}}),
	driftPlain(time.Unix(1e9, 0).UTC()), driftPlain(netip.MustParsePrefix("10.0.0.0/8")), driftPlain(driftItemClass),
	driftOf(driftItems),
	driftOf(func(h *uobject.Heap) []*driftSword { return []*driftSword{uobject.New[driftSword](h)} }),
	driftOf(func(h *uobject.Heap) [][]*driftItem { return [][]*driftItem{driftItems(h), make([]*driftItem, 40)} }),
	driftOf(func(h *uobject.Heap) [][]*driftSword {
		return [][]*driftSword{{uobject.New[driftSword](h)}, make([]*driftSword, 40)}
	}),
	driftOf(func(h *uobject.Heap) []driftSharp {
		return []driftSharp{uobject.New[driftSword](h), driftAxe{math.MaxInt32}}
	}),
	driftOf(func(h *uobject.Heap) []driftWorn {
		return []driftWorn{uobject.New[driftSword](h), driftAxe{math.MaxInt32}, &driftHat{"wide"}}
	}),
}

// Every type becomes every other, and the check must fail just where a real load loses one of the hardest values.
func TestCheckSchemaAgreesWithTheLoader(t *testing.T) {
	schema := driftSchemas()
	files := make([][][]byte, len(driftTypes))
	for i, from := range driftTypes {
		files[i] = from.save(t)
	}
	kept := 0
	for shift := range driftTypes {
		target := func(i int) driftType { return driftTypes[(i+shift)%len(driftTypes)] }
		for i, from := range driftTypes {
			redirects := driftRedirects(t, serialize.RedirectClass(from.before, target(i).after))
			var losses []serialize.Entry
			for _, file := range files[i] {
				_, report, err := serialize.Load[uobject.Object](bytes.NewReader(file), uobject.NewHeap(), redirects)
				if err != nil {
					t.Fatal(err)
				}
				losses = append(losses, report.Losses()...)
			}
			err := serialize.CheckSchema("old", schema(from.before), redirects)
			if err != nil && !errors.Is(err, serialize.ErrWouldLoseData) {
				t.Fatal(err)
			}
			if (err != nil) != (len(losses) > 0) {
				t.Errorf("%s to %s: the load lost %v, and the check said %v", from.name, target(i).name, losses, err)
			}
			if err == nil {
				kept++
			}
		}
	}
	if kept < 2*len(driftTypes) {
		t.Errorf("only %d conversions lose nothing", kept)
	}
}

// driftSchemas cuts the schema down to one holder and the types that holders use.
func driftSchemas() func(class string) []byte {
	blocks := strings.Split(string(serialize.Schema()), "\n\n")
	return func(class string) []byte {
		var b bytes.Buffer
		fmt.Fprintln(&b, blocks[0])
		for _, block := range blocks[1:] {
			words := strings.Fields(block)
			name := strings.Trim(words[min(1, len(words)-1)], `"`)
			isOurs := strings.HasPrefix(name, "drift.") || words[0] != "class" && strings.HasPrefix(name, "serialize_test.drift")
			if words[0] != "registered" && (isOurs || name == uobject.ObjectClass.Name() || name == class) {
				fmt.Fprintln(&b, block)
			}
		}
		return b.Bytes()
	}
}

func driftRedirects(t testing.TB, all ...serialize.Redirect) serialize.Option {
	t.Helper()
	redirects, err := serialize.NewRedirects(all...)
	if err != nil {
		t.Fatal(err)
	}
	return serialize.WithRedirects(redirects)
}
