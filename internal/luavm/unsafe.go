package luavm

import (
	"errors"
	"reflect"
	"sync"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// instructions holds gopher-lua's code for each opcode. One returns 1 when the
// frame base has returned.
//
//go:linkname instructions github.com/yuin/gopher-lua.jumpTable
var instructions [lua.OP_NOP + 1]func(L *lua.LState, inst uint32, base *frame) int

// machine mirrors lua.LState.
type machine struct {
	G            *lua.Global
	Parent       *lua.LState
	Env          *lua.LTable
	Panic        func(*lua.LState)
	Dead         bool
	Options      lua.Options
	stop         int32
	reg          *registry
	stack        interface{ private() } // only its dynamic type is usable
	alloc        unsafe.Pointer
	currentFrame *frame
	wrapped      bool
	uvcache      *upvalue
	hasErrorFunc bool
	mainLoop     func(*lua.LState, *frame)
	ctx          any // unused by our loop, so it holds the *Thread
}

// registry mirrors the start of a thread's register file.
type registry struct {
	array []lua.LValue
	top   int
}

// frame mirrors a call frame.
type frame struct {
	Idx                             int
	Fn                              *lua.LFunction
	Parent                          *frame
	Pc, Base, LocalBase, ReturnBase int
}

// upvalue mirrors the start of lua.Upvalue. Open ones are listed by index.
type upvalue struct {
	next  *upvalue
	reg   *registry
	index int
}

// table mirrors lua.LTable. keys and k2i give the hash part its order.
type table struct {
	Metatable lua.LValue
	array     []lua.LValue
	dict      map[lua.LValue]lua.LValue
	strdict   map[string]lua.LValue
	keys      []lua.LValue
	k2i       map[lua.LValue]int
}

func machineOf(L *lua.LState) *machine { return (*machine)(unsafe.Pointer(L)) }
func tableOf(t *lua.LTable) *table     { return (*table)(unsafe.Pointer(t)) }
func (u *upvalue) close()              { (*lua.Upvalue)(unsafe.Pointer(u)).Close() }

// addressOf returns the address of a table, a function or a coroutine.
func addressOf(v lua.LValue) uintptr { return (*[2]uintptr)(unsafe.Pointer(&v))[1] }

// dropFrames leaves the lowest n frames.
func (m *machine) dropFrames(n int) {
	stack := any(m.stack).(interface {
		Sp() int
		SetSp(int)
	})
	if stack.Sp() > n { // SetSp goes wrong on a full segment that it needn't change
		stack.SetSp(n)
	}
}

// Number boxes f. Taking the boxes from a slab saves an allocation for each.
func (s *State) Number(f float64) lua.LValue {
	if s.slab == nil || s.used == len(s.slab) {
		s.slab, s.used = new([32]float64), 0
	}
	box := &s.slab[s.used]
	s.used++
	*box = f
	var v lua.LValue = lua.LNumber(0)
	(*[2]unsafe.Pointer)(unsafe.Pointer(&v))[1] = unsafe.Pointer(box)
	return v
}

var checkMirrors = sync.OnceValue(func() error {
	state := reflect.TypeFor[lua.LState]()
	target := func(field string) reflect.Type {
		if f, ok := state.FieldByName(field); ok && f.Type.Kind() == reflect.Pointer {
			return f.Type.Elem()
		}
		return reflect.TypeFor[struct{}]()
	}
	if instructions[lua.OP_NOP] == nil ||
		!mirrors[machine](state) ||
		!mirrors[registry](target("reg")) ||
		!mirrors[frame](target("currentFrame")) ||
		!mirrors[upvalue](target("uvcache")) ||
		!mirrors[table](reflect.TypeFor[lua.LTable]()) {
		return errors.New("the linked gopher-lua differs from v1.1.2; pin that version in go.mod")
	}
	return nil
})

// mirrors reports whether the fields of M are the first fields of real.
func mirrors[M any](real reflect.Type) bool {
	mirror := reflect.TypeFor[M]()
	if mirror.NumField() > real.NumField() {
		return false
	}
	for i := range mirror.NumField() {
		m, r := mirror.Field(i), real.Field(i)
		if m.Name != r.Name || m.Offset != r.Offset || m.Type.Size() != r.Type.Size() {
			return false
		}
	}
	return true
}
