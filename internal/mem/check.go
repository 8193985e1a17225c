package mem

import (
	"reflect"
	"runtime"
	"sync/atomic"
)

// A wrong layout would corrupt memory in silence, so it is better not to start.
func init() {
	for _, a := range assumptions {
		if !a.holds() {
			panic("marrow: " + runtime.Version() + " is not supported: Marrow assumes that " + a.claim)
		}
	}
}

var assumptions = []struct {
	claim string
	holds func() bool
}{
	{"a slice is a pointer, a length and a capacity", func() bool {
		list := make([]int, 1, 2)
		return *AddrOf(&list).Slice() == SliceHeader{AddrOf(&list[0]), 1, 2}
	}},
	{"an empty interface is a type's descriptor and a pointer", func() bool {
		value := new(declares)
		return Words[any](value) == Iface{Descriptor(reflect.TypeOf(value)), AddrOf(value)}
	}},
	{"the second word of an interface's table of methods is the type that it holds", func() bool {
		table := At[Itab](Words[prober](new(declares)).Word)
		return AddrOf(table.Dynamic) == Descriptor(reflect.TypeFor[*declares]())
	}},
	{"a type's descriptor gives its kind", func() bool {
		pointer, wrapper := Descriptor(reflect.TypeFor[*int]()), Descriptor(reflect.TypeFor[struct{ _ *int }]())
		return At[GoType](pointer).Kind == PointerKind && At[GoType](wrapper).Kind != PointerKind
	}},
	{"an interface holds in its data word only a value that is one pointer", func() bool {
		return IsDirect(reflect.TypeFor[struct{ p *int }]()) && IsDirect(reflect.TypeFor[map[int]int]()) && !IsDirect(reflect.TypeFor[uintptr]())
	}},
	{"a func passes every pointer alike, and an empty struct as nothing", func() bool {
		code, value := CodeOf(reflect.ValueOf(func(p *int, n float32) int { return *p + int(n) })), 1
		return AsFunc[func(Addr, struct{}, float32) int](code)(AddrOf(&value), struct{}{}, 2) == 3
	}},
	{"an atomic.Pointer names its type in its first field, and holds it in its last", func() bool {
		var holder atomic.Pointer[int]
		holder.Store(new(int))
		pointer, offset := AtomicPointer(reflect.TypeFor[atomic.Pointer[int]]())
		return pointer == reflect.TypeFor[*int]() && AddrOf(&holder).Add(offset).Deref() == AddrOf(holder.Load())
	}},
	{"maps whose keys and values are laid out alike are read alike", func() bool {
		type name string
		value := new(int)
		byNumber, byName := map[int64]*int{1: value}, map[name]*int{"a": value}
		isValue := func(a Addr) bool { return a == AddrOf(value) }
		numbers, allNumbers := EachPointerValue(reflect.TypeFor[int64](), AddrOf(&byNumber).Deref(), 1, isValue)
		names, allNames := EachPointerValue(reflect.TypeFor[name](), AddrOf(&byName).Deref(), 1, isValue)
		return numbers == 1 && allNumbers && names == 1 && allNames
	}},
	{"the table of lines tells a promoted method from a declared one", func() bool {
		declared, _ := reflect.TypeFor[*declares]().MethodByName("Probe")
		promoted, _ := reflect.TypeFor[*embeds]().MethodByName("Probe")
		return IsWritten(declared) && !IsWritten(promoted)
	}},
}

type prober interface{ Probe() int }

type declares struct{ n int }

func (d *declares) Probe() int { return d.n }

type embeds struct {
	_ int
	declares
}
