package gc

import (
	"cmp"
	"strings"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/uobject"
)

// Reference is one thing that keeps an object alive.
type Reference struct {
	From uobject.Any // nil for a root
	To   uobject.Any
	Kind Kind
	// Path is the place in From, as [uobject.Get] reads it: Squad.Members[2],
	// Bag["rope"]. Unexported fields are spelled alike, though Get refuses them.
	// For a script it is the VM's own words, such as "global boss".
	Path string
}

// Kind is the way in which a [Reference] holds its object.
type Kind uint8

// The kinds of reference.
const (
	KindField    Kind = iota // a field of From, or something inside one
	KindKey                  // the key of the map entry that Path names
	KindOuter                // To is the outer of From
	KindReported             // From's AddReferences hook
	KindScript               // a script's state: that of From, or a global if From is nil
	KindRoot                 // [uobject.Heap.AddRoot]
	KindHeld                 // a load, a duplication or a PostInit under way
)

// String returns the kind's name in lower case.
func (k Kind) String() string {
	if k > KindHeld {
		return "unknown"
	}
	return [...]string{"field", "key", "outer", "reported", "script", "root", "held"}[k]
}

// String names the holder and the place, as "Level: Actors[3]" or "root Level".
func (r Reference) String() string {
	if from := core.HeaderOf(r.From); from != nil {
		return text.Safe(from.Path()) + ": " + r.step()
	}
	return r.step()
}

// step names the place alone.
func (r Reference) step() string {
	switch r.Kind {
	case KindField:
		return text.Safe(r.Path)
	case KindKey:
		return "key of " + text.Safe(r.Path)
	case KindOuter:
		return "outer"
	case KindReported:
		return "AddReferences"
	case KindScript:
		return strings.TrimSpace("script " + text.Safe(r.Path))
	}
	return r.Kind.String() + " " + text.Safe(core.HeaderOf(r.To).Path())
}

// Chain leads from a root to an object. Each From is the To before it.
type Chain []Reference

// String gives the chain as "root Level → Actors[3] → Target", or "unreachable" if it is empty.
func (c Chain) String() string {
	if len(c) == 0 {
		return "unreachable"
	}
	steps := make([]string, len(c))
	for i, r := range c {
		steps[i] = r.step()
	}
	return strings.Join(steps, " → ")
}

func bySerial(a, b *core.Header) int { return cmp.Compare(a.Serial, b.Serial) }

// compareText puts shorter first, which orders whole numbers too.
func compareText(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }
