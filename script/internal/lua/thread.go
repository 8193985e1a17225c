package lua

import "github.com/marrow/marrow/internal/mem"

// A Thread is a coroutine, or the main line of calls.
type Thread struct {
	marks
	state  *State
	stack  []Value
	frames []frame
	top    int // the first free place on the stack, while Go code runs
	depth  int // frames in use
	args   int // where the arguments of the running Go function start

	goCalls  int     // calls from Go in progress, which a yield can't cross
	resumer  *Thread // set while it runs, or waits for one that it resumed
	env      *Table  // for the chunks that it loads
	yielded  suspension
	goDepth  int32 // calls from Go in progress above it, each Resume among them
	nesting  uint8 // resumers above it
	yielding bool
	dead     bool
	changed  bool // since the Tracer read it

	// Owner is for the host. Lua can't resume a thread that has one.
	Owner any
}

// A suspension is the call of the Go function that yielded.
type suspension struct{ slot, want, count int32 }

// NewThread returns a suspended coroutine that will call the function body.
func (s *State) NewThread(body Value) *Thread {
	s.Allocate(threadSize)
	t := &Thread{state: s, env: s.current.env}
	if body.bits == tagFunction {
		t.makeRoom(1 + int(body.function().proto.registers))
	} else {
		t.Push(s.relay)
	}
	t.Push(body)
	return t
}

// A Status is what coroutine.status gives.
type Status string

// The statuses.
const (
	Suspended Status = "suspended"
	Running   Status = "running"
	Normal    Status = "normal"
	Dead      Status = "dead"
)

// Status is coroutine.status.
func (t *Thread) Status() Status {
	switch {
	case t.dead:
		return Dead
	case t == t.state.current:
		return Running
	case t.resumer != nil:
		return Normal
	}
	return Suspended
}

// Resume runs a suspended thread until it yields, returns or fails. After the
// last two it is Dead. The results are good until any Lua next runs or
// allocates. Errors are of type *Error.
func (t *Thread) Resume(args ...Value) (results []Value, err error) {
	s := t.state
	if t.dead || t.resumer != nil {
		return nil, plainError("cannot resume " + string(t.Status()) + " coroutine")
	}
	if s.current.nesting >= MaxResumes {
		return nil, plainError(s.Where(0) + "stack overflow (coroutines are nested too deeply)")
	}
	s.beginCall()
	s.Tracer.noteResume(t)
	t.resumer, t.nesting, s.current = s.current, s.current.nesting+1, t
	t.goDepth = t.resumer.goDepth + int32(t.resumer.goCalls) + 1
	mem.Descend(int(t.goDepth))
	returned := false
	defer func() {
		if !returned {
			if thrown := recover(); thrown != nil {
				err = t.newError(thrown)
			}
			t.Kill()
		}
		s.protected--
		s.current, t.resumer = t.resumer, nil
	}()
	results = t.proceed(args)
	returned = true
	return results, nil
}

func (t *Thread) proceed(args []Value) (results []Value) {
	if t.depth == 0 {
		t.Push(args...)
		t.enter(0, many)
		t.frames[0].fromGo = true
	} else {
		t.deliver(args, int(t.yielded.slot), int(t.yielded.want))
	}
	t.run(0)
	if !t.yielding {
		results = t.stack[:t.top]
		t.Kill()
		return results
	}
	results = t.stack[t.top-int(t.yielded.count) : t.top]
	t.top, t.yielding = int(t.yielded.slot), false
	return results
}

// Kill ends a thread that is not running.
func (t *Thread) Kill() {
	t.stack, t.frames, t.top, t.depth, t.dead = nil, nil, 0, 0, true
}

// CheckYield raises an error if the running Go function can't yield.
func (t *Thread) CheckYield() {
	if t == t.state.main {
		t.state.Raise("attempt to yield from outside a coroutine")
	}
	if t.goCalls > 0 {
		t.state.Raise("attempt to yield across a metamethod or a call from Go")
	}
}

// Yield suspends the running thread, with the top count values of its stack, once
// the Go function has returned Yield's result.
func (t *Thread) Yield(count int) int {
	t.CheckYield()
	t.yielding = true
	return count
}
