package core

import "github.com/marrow/marrow/internal/mem"

// Scripts is the heap's VM, as the collector and the sweep see it. Lua may run
// between any two calls.
type Scripts interface {
	// BeginTrace begins a mark, and the noting of what Lua changes.
	BeginTrace(overFrames bool)
	// BeginWalk begins a pass by a visitor that wants labels. That one has a queue of
	// its own, so a mark under way is not disturbed.
	BeginWalk()
	// TraceRoots visits or queues what globals and running code hold.
	TraceRoots(Visitor)
	// TraceObject visits or queues what the VM holds on behalf of a Scripted object.
	TraceObject(*Header, Visitor)
	// Trace visits about work of the queued values, and reports whether none is left.
	Trace(v Visitor, work int) (done bool)
	// Retrace visits or queues the roots, and all that has changed since it was visited or
	// been given to any object. No script may run from then until Trace is done.
	Retrace(Visitor)
	// HasWeakTables reports whether the mark has met one, which only a complete mark can clear.
	HasWeakTables() bool
	// MayHaveLostHandlers reports whether enough handlers' events seem gone for Retrace to search the heap for them.
	MayHaveLostHandlers() bool
	// EndTrace ends the mark. If that was complete, what it did not reach leaves weak tables.
	EndTrace(complete bool)
	// Schedule starts a timer that an object got from a file or from its original.
	Schedule(*Header, *Timer)
	// RunHook runs one of the class's ScriptHooks. It reports PostInit's error itself.
	RunHook(*Header, Hooks) error
	// Release drops what the VM keeps for an object that is being freed.
	Release(*Header)
}

// Visitor is told of references that the collector can't see for itself.
type Visitor interface {
	// WantsLabels reports whether labels are read; they may be empty if not.
	WantsLabels() bool
	Object(h *Header, label string)
	Value(r Reach, t *Type, a mem.Addr, label string)
}
