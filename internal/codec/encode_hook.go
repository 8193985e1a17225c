package codec

import (
	"errors"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/wire"
)

// A hookWriter appends named values to the record of an object or a struct.
type hookWriter struct {
	e     *encoder
	out   []byte
	pairs int
	names map[string]bool
}

func (w *hookWriter) object(h *core.Header) {
	var named []wire.Entry
	if h.Class.Placeholder != nil {
		named = w.carriedProps(h)
	}
	if h.Class.Hooks&core.Serialize != 0 {
		w.call(h.Self())
	}
	w.timers(h)
	for _, entry := range named {
		if !w.names[entry.Name] {
			entry.Value = w.e.relinkCarried(carriedBy(h), entry.Value)
			w.out = w.e.tables.AppendEntry(w.out, entry)
			w.pairs++
		}
	}
}

func (w *hookWriter) call(target any) {
	defer w.e.pace.holdPauses()()
	(&Archive{versions: w.e.versions, types: w.e.types, writer: w}).run(w.e.Config, target)
}

func (w *hookWriter) value(name string, c *goType, a mem.Addr) {
	if w.names[name] {
		wire.Fail(errors.New("the name is written twice; give each value its own"))
	}
	if w.names == nil {
		w.names = map[string]bool{}
	}
	w.names[name] = true
	before := len(w.out)
	w.out = w.e.append(wire.AppendInt(w.out, int64(w.e.tables.Tag(name, &c.Type))), c, a)
	w.e.cost += namedValueCost + int64(len(w.out)-before) // a load skips it before the hook reads it
	w.pairs++
}
