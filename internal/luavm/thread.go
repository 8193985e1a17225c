package luavm

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// A Thread is a coroutine. L is its value in Lua.
type Thread struct {
	*machine
	L *lua.LState
	// Owner is for the host. Lua can't resume a thread that has one.
	Owner any

	state   *State
	resumer *Thread // set while it runs, or waits for one that it resumed
	depth   int     // resumers above it
	yielded bool
	values  []lua.LValue // what it is yielding
}

func (s *State) adopt(L *lua.LState) *Thread {
	t := &Thread{machine: machineOf(L), L: L, state: s}
	t.mainLoop, t.ctx = t.loop, t
	t.hasErrorFunc = true // or raising an error closes the upvalues of every frame
	t.Panic = func(L *lua.LState) { panic(&lua.ApiError{Object: L.Get(-1)}) }
	return t
}

// NewThread returns a suspended coroutine that will call body.
func (s *State) NewThread(body lua.LValue) *Thread {
	s.main.ctx = nil // or gopher-lua takes it for a context
	L, _ := s.main.L.NewThread()
	t := s.adopt(L)
	t.reg.push(s.start, body)
	return t
}

// Current returns the running thread.
func (s *State) Current() *Thread { return s.current }

// Status is coroutine.status.
func (t *Thread) Status() string {
	switch {
	case t.Dead:
		return "dead"
	case t == t.state.current:
		return "running"
	case t.resumer != nil:
		return "normal"
	}
	return "suspended"
}

// Resume runs a suspended thread until it yields, returns or fails. After the
// last two it is Dead. Errors are of type *Error.
func (t *Thread) Resume(args ...lua.LValue) (results []lua.LValue, err error) {
	s := t.state
	if status := t.Status(); status != "suspended" {
		return nil, plainError("cannot resume " + status + " coroutine")
	}
	if s.current.depth >= MaxResumes {
		return nil, plainError(s.Where(0) + "stack overflow (coroutines are nested too deeply)")
	}
	if s.protected == 0 {
		s.fuel = s.config.Budget
	}
	s.protected++
	t.resumer, t.depth, s.current = s.current, s.current.depth+1, t
	defer func() {
		if thrown := recover(); thrown != nil {
			err = t.newError(thrown)
			t.Kill()
		}
		s.protected--
		s.current, t.resumer = t.resumer, nil
	}()

	if f := t.currentFrame; f == nil {
		t.reg.push(args...)
		t.L.Call(t.reg.top-1, lua.MultRet)
	} else {
		t.deliver(f, args)
		t.loop(t.L, nil)
	}
	if t.yielded {
		results, t.values, t.yielded = t.values, nil, false
		return results, nil
	}
	results = slices.Clone(t.reg.array[:t.reg.top])
	t.Kill()
	return results, nil
}

// deliver makes values the results of the call that yielded, padded or cut to
// the number that it wants.
func (t *Thread) deliver(f *frame, values []lua.LValue) {
	call := f.running()
	first := f.LocalBase + call.a()
	t.reg.setTop(first)
	t.reg.push(values...)
	if want := call.c() - 1; want >= 0 {
		for range want - len(values) {
			t.reg.push(lua.LNil)
		}
		t.reg.setTop(first + want)
	}
}

// Kill ends a thread that is not running.
func (t *Thread) Kill() {
	t.unwind(nil, 0)
	t.Dead = true
}

// Yield suspends the running thread once the Go function that calls it has
// returned, with Yield's result. It raises an error if Go code is in the way.
func (s *State) Yield(values ...lua.LValue) int {
	t := s.current
	if t == s.main {
		s.Raise("attempt to yield from outside a coroutine")
	}
	for f := t.currentFrame.Parent; f != nil; f = f.Parent {
		if f.Fn.IsG || f.running().op() != lua.OP_CALL && f.running().op() != lua.OP_TAILCALL {
			s.Raise("attempt to yield across a metamethod, an iterator or a call from Go")
		}
	}
	t.yielded, t.values = true, slices.Clone(values)
	return 0
}

// ThreadOf returns the Thread whose value L is.
func ThreadOf(L *lua.LState) *Thread { return machineOf(L).ctx.(*Thread) }

func (s *State) coroutineLibrary() library {
	resume := func(co *lua.LState, args []lua.LValue) ([]lua.LValue, error) {
		t := ThreadOf(co)
		if t.Owner != nil {
			return nil, plainError("cannot resume a coroutine that the game runs")
		}
		return t.Resume(args...)
	}
	create := func(L *lua.LState) *lua.LState {
		s.Charge(100)
		return s.NewThread(L.CheckFunction(1)).L
	}
	return library{
		"create": func(L *lua.LState) int { return Return(L, create(L)) },
		"yield":  func(L *lua.LState) int { return s.Yield(Args(L, 1)...) },
		"status": func(L *lua.LState) int { return Return(L, lua.LString(ThreadOf(L.CheckThread(1)).Status())) },
		"running": func(L *lua.LState) int {
			if s.current == s.main {
				return Return(L, lua.LNil)
			}
			return Return(L, L)
		},
		"resume": func(L *lua.LState) int {
			results, err := resume(L.CheckThread(1), Args(L, 2))
			if err == nil {
				return Return(L, lua.LTrue) + Return(L, results...)
			}
			if s.fuel < 0 {
				s.Rethrow(err)
			}
			return Return(L, lua.LFalse, err.(*Error).value)
		},
		"wrap": func(L *lua.LState) int {
			co := create(L)
			return Return(L, s.Func(func(L *lua.LState) int {
				results, err := resume(co, Args(L, 1))
				if err != nil {
					s.Rethrow(err)
				}
				return Return(L, results...)
			}, co))
		},
	}
}
