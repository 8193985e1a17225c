package cast

import (
	"fmt"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

// crossCheck panics unless the cast flags, the base chain and a walk of the
// super pointers all give the answer that a cast gave.
func crossCheck(obj uobject.Any, class *uclass.Class, answer bool) {
	h := core.HeaderOf(obj)
	if h == nil {
		return
	}
	c, base := h.Class, handle.Class(class)
	walk := false
	for up := c; up != nil; up = up.Super {
		walk = walk || up == base
	}
	chain, flags := false, walk
	if base != nil {
		chain = c.Words[len(base.Chain)] == base.ID()
		if base.Flag != 0 {
			flags = c.Words[0]&base.Flag != 0
		}
	}
	if answer != walk || chain != walk || flags != walk {
		panic(fmt.Sprintf("marrowcheck: casts of a %s disagree: cast %v, flags %v, chain %v, walk %v",
			c.Name, answer, flags, chain, walk))
	}
}
