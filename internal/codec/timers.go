package codec

import (
	"fmt"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/text"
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
	if !r.value(timersName, timersType, mem.AddrOf(&saved)) {
		return
	}
	for i := range saved {
		saved[i].Function = r.timerFunction(saved[i].Function)
	}
	r.holder.SetTimers(saved)
}

// timerFunction returns a function's name as it is today. One that is missing is
// reported, though its timer is kept, for a reload that brings the function back.
func (r *hookReader) timerFunction(name string) string {
	d, class, saved := r.d, r.holder.Class, r.class.stored.Chain
	if d.config.Redirects != nil {
		d.Charge(int64(32 * (len(saved) + len(class.Chain))))
		name = d.config.Redirects.Function(ownerNames(saved, class), name)
	}
	if class.Functions[name] == nil && class.Placeholder == nil {
		p := r.planFor(timersName, r.find(timersName).Type, timersType)
		d.lose(p, func() string {
			return fmt.Sprintf("%s has no function %s for a timer to call", class.Name, text.Short(name))
		})
	}
	return name
}
