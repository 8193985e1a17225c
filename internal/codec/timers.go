package codec

import (
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

// timersName is the named value that holds the timers of any object that has had some.
const timersName = "marrow.Timers"

var timersType = core.TypeFor[[]core.SavedTimer]()

func (w *hookWriter) timers(h *core.Header) {
	if h.HasHadTimers() {
		saved := h.SavedTimers()
		w.value(timersName, w.e.types.of(timersType), mem.AddrOf(&saved))
	}
}

// timers leaves those that PostInit has started, unless the file has its own.
func (r *hookReader) timers() {
	if r.find(timersName) == nil {
		return
	}
	var saved []core.SavedTimer
	if r.value(timersName, timersType, mem.AddrOf(&saved)) {
		r.holder.SetTimers(saved)
	}
}
