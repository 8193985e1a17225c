package luavm

import (
	"io"
	"math/rand/v2"

	lua "github.com/yuin/gopher-lua"
)

// Limits that turn a runaway script into an error.
const (
	MaxDepth   = 1000     // calls in progress in one coroutine
	MaxResumes = 64       // coroutines running inside each other
	MaxString  = 64 << 20 // bytes in a string that a script builds
	MaxValues  = 1 << 20  // registers of one coroutine, so values in one call
	MaxNesting = 1000     // levels of syntax
)

// Config is what a State needs from its host.
type Config struct {
	Budget int64       // instructions for each outermost Protect
	Random rand.Source // of math.random; nil is as math.randomseed(0)
	Output io.Writer   // of print
}

// A State is one Lua world. It belongs to one goroutine at a time.
type State struct {
	Globals *lua.LTable

	config     Config
	main       *Thread
	current    *Thread
	fuel       int64 // what is left of the budget
	protected  int   // calls of Protect in progress
	describing bool  // a thrown object's __tostring is running
	random     *rand.Rand
	journal    *journal
	stockLoop  func(*lua.LState, *frame)
	pcall      *lua.FunctionProto // a frame of this catches errors
	start      *lua.LFunction     // the first frame of each coroutine
	slab       *[32]float64
	used       int
}

// New returns a State with the safe part of the standard library.
func New(config Config) (*State, error) {
	if err := checkMirrors(); err != nil {
		return nil, err
	}
	L := lua.NewState(lua.Options{
		SkipOpenLibs: true, CallStackSize: MaxDepth,
		RegistrySize: 1024, RegistryGrowStep: 1024, RegistryMaxSize: MaxValues,
	})
	L.G.MainThread = L
	// Coroutines copy these. They start small, since a game has thousands.
	L.Options.MinimizeStackMemory, L.Options.RegistrySize, L.Options.RegistryGrowStep = true, 24, 64

	s := &State{Globals: L.G.Global, config: config, stockLoop: machineOf(L).mainLoop}
	s.main = s.adopt(L)
	s.current = s.main
	if s.seed(0); config.Random != nil {
		s.random = rand.New(config.Random)
	}
	return s, s.Protect(s.openLibraries)
}

// L returns the stack of the running coroutine.
func (s *State) L() *lua.LState { return s.current.L }

// Running reports whether a call of Protect is in progress.
func (s *State) Running() bool { return s.protected > 0 }

// Protect runs body, which may call Lua and raise errors, and then drops what
// it left on the stack. Any error or panic comes back as an *Error. The
// outermost call gets a new budget, which those inside it share.
func (s *State) Protect(body func(L *lua.LState)) (err error) {
	if s.protected == 0 {
		s.fuel = s.config.Budget
	}
	s.protected++
	t := s.current
	caller, top := t.currentFrame, t.reg.top
	defer func() {
		if thrown := recover(); thrown != nil {
			err = t.newError(thrown)
			t.unwind(caller, top)
		}
		s.protected--
		t.reg.setTop(top)
	}()
	body(t.L)
	return nil
}

// Call calls fn with args and returns its first result. It raises errors.
func (s *State) Call(fn lua.LValue, args ...lua.LValue) lua.LValue {
	t := s.current
	t.reg.push(fn)
	t.reg.push(args...)
	t.L.Call(len(args), 1)
	result := t.reg.array[t.reg.top-1]
	t.reg.setTop(t.reg.top - 1)
	return result
}

// Func wraps a Go function. The Walker sees the values in keep, but not those
// that fn captures.
func (s *State) Func(fn lua.LGFunction, keep ...lua.LValue) *lua.LFunction {
	return s.main.L.NewClosure(fn, keep...)
}

// Charge takes n instructions from the budget, for work done in Go.
func (s *State) Charge(n int) {
	if s.fuel -= int64(n); s.fuel < 0 {
		s.outOfFuel()
	}
}

func (s *State) outOfFuel() {
	s.Raise("%w (%d instructions)", ErrBudget, s.config.Budget)
}

func (s *State) seed(n uint64) { s.random = rand.New(rand.NewPCG(n, 0)) }

func (r *registry) set(i int, v lua.LValue) {
	r.array[i] = v
	r.top = max(r.top, i+1)
}

// setTop drops the registers from top up.
func (r *registry) setTop(top int) {
	for i := top; i < r.top; i++ {
		r.array[i] = nil
	}
	r.top = top
}

func (r *registry) push(values ...lua.LValue) {
	if need := r.top + len(values); need > len(r.array) {
		grown := make([]lua.LValue, 2*need)
		copy(grown, r.array)
		r.array = grown
	}
	for _, v := range values {
		r.array[r.top] = v
		r.top++
	}
}

// Return pushes the results of a Go function and counts them.
func Return(L *lua.LState, results ...lua.LValue) int {
	machineOf(L).reg.push(results...)
	return len(results)
}

// Args returns the arguments of the running Go function from the first'th on.
// They alias the stack.
func Args(L *lua.LState, first int) []lua.LValue {
	m := machineOf(L)
	return m.reg.array[min(m.currentFrame.LocalBase+first-1, m.reg.top):m.reg.top]
}
