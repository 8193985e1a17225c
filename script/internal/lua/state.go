package lua

import (
	"errors"
	"io"
	"math/rand/v2"
)

// Limits that turn a runaway script into an error.
const (
	MaxDepth   = 1000     // calls in progress in one coroutine
	MaxResumes = 64       // coroutines running inside each other
	MaxString  = 64 << 20 // bytes in a string that a script builds
	MaxValues  = 1 << 20  // on the stack of one coroutine

	maxGoCalls = 2 * MaxDepth // from Go into Lua, in all running coroutines: these take Go's stack
)

// ErrBudget is the cause of an error that ended a call for running too long.
var ErrBudget = errors.New("script ran past its instruction budget")

// Config is what a State needs from its host.
type Config struct {
	Budget      int64       // instructions for each outermost Protect or Resume
	MemoryLimit int64       // in bytes; 0 for none
	Random      rand.Source // of math.random; nil is as math.randomseed(0)
	Output      io.Writer   // of print

	// Roots, if set, lists every value that the host keeps, for counting memory.
	Roots func(add func(Value))
}

// A State is one Lua world. It belongs to one goroutine at a time.
type State struct {
	fuel   int64 // what is left of the budget
	credit int64 // bytes that may be allocated before the next audit

	// A table or a box with this stamp may be changed without telling the journal
	// or the Tracer. Each of those makes stamps differ when it wants to hear.
	stamp   uint32
	journal *journal

	Globals *Table
	Tracer  Tracer

	config        Config
	main, current *Thread
	protected     int  // calls of Protect and Resume in progress
	describing    bool // a thrown object's __tostring is running
	random        *rand.Rand
	memory        memory
	censuses      uint32
	spareBuffer   []byte

	stringMeta *Table
	pcall      *proto // a frame of this catches errors
	relay      Value  // the first frame of a coroutine whose body is in Go
	constants  map[string]string
	symbols    map[string]Symbol
}

// New returns a State with the safe part of the standard library.
func New(config Config) *State {
	s := &State{config: config, stamp: 1, credit: minAuditPeriod, symbols: map[string]Symbol{}}
	s.Tracer = Tracer{state: s, lane: collectorLane}
	s.resetConstants()
	s.Globals = s.NewTable(0, 0)
	s.main = &Thread{state: s, env: s.Globals}
	s.current = s.main
	s.seed(0)
	if config.Random != nil {
		s.random = rand.New(config.Random)
	}
	s.fuel = 1000 // for the prelude
	s.openLibraries()
	s.memory.granted = minAuditPeriod - s.credit // so that the first allocation is audited
	s.credit = 0
	return s
}

func (s *State) seed(n uint64) { s.random = rand.New(rand.NewPCG(n, 0)) }

// Current returns the running thread.
func (s *State) Current() *Thread { return s.current }

// Running reports whether a call of Protect or Resume is in progress.
func (s *State) Running() bool { return s.protected > 0 }

// beginCall gives an outermost call a new budget, which those inside it share.
func (s *State) beginCall() {
	if s.protected == 0 {
		s.fuel = s.config.Budget
	}
	s.protected++
}

const maxIdleStack = 1024

// Protect runs body, which may call Lua and raise errors, and then drops what
// it left on the stack. Any error or panic comes back as an *Error.
func (s *State) Protect(body func(t *Thread)) (err error) {
	s.beginCall()
	t := s.current
	depth, top, args, goCalls := t.depth, t.top, t.args, t.goCalls
	returned := false
	defer func() {
		if !returned {
			if thrown := recover(); thrown != nil {
				err = t.newError(thrown)
			}
			t.depth, t.args, t.goCalls = depth, args, goCalls
		}
		s.protected--
		t.top = top
		if s.protected == 0 && len(t.stack) > maxIdleStack {
			t.stack = nil // or one large call would count against the limit for good
		}
	}()
	body(t)
	returned = true
	return nil
}

// Charge takes n instructions from the budget, for work done in Go.
func (s *State) Charge(n int) {
	s.fuel -= int64(n)
	if s.fuel < 0 {
		s.outOfFuel()
	}
}

// owe is Charge where an error would do harm. The next call or loop raises it.
func (s *State) owe(n int) { s.fuel -= int64(n) }

func (s *State) outOfFuel() { s.Raise("%w (%d instructions)", ErrBudget, s.config.Budget) }
