package codec

import (
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/wire"
)

// A large save waits for memory more than it computes. Reading ahead makes the
// cache misses overlap, where they would come one to an object.

const touchAhead = 32

// touchTargets reads what the next objects of the current class point to.
func (e *encoder) touchTargets(objects []*core.Header) {
	for _, p := range e.class.props {
		for i := 0; p.goType.Kind == wire.Object && i < len(objects); i++ {
			if objects[i].Class == e.class.class && objects[i].IsValid() {
				e.touch(p.field.Of(objects[i]))
			}
		}
	}
}

// touchElements reads what the next of n references, from index i on, point to.
func (e *encoder) touchElements(elem *core.Type, first mem.Addr, i, n int) {
	for ahead := i; ahead < min(i+touchAhead, n); ahead++ {
		e.touch(elem.Index(first, ahead))
	}
}

// touch reads the header that the pointer at a leads to.
func (e *encoder) touch(a mem.Addr) {
	if target := core.Sealed(a.Deref()); target != nil {
		e.touched += target.Index
	}
}
