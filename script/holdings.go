package script

import (
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/script/internal/lua"
)

// A holding is a copy of the few references in an object's Lua fields. Holdings
// lie side by side, by slot, which saves a trace three cache misses for each object.
type holding struct {
	owner      *object // set while the trace must read the object itself
	references [referencesPerHolding]lua.Value
}

const referencesPerHolding = 2

// holdings grows by chunks, as the heap's table does.
type holdings []*[core.ChunkSize]holding

// at returns the holding of a slot whose object is or was Scripted.
func (all holdings) at(slot uint32) *holding { return &all[slot/core.ChunkSize][slot%core.ChunkSize] }

// keep has the collector follow v, which o is to hold, from now on. Until then
// it passes over o, so numbers and strings in Lua fields cost it nothing.
func (o *object) keep(v lua.Value) {
	o.outdateHolding()
	o.class.vm.state.Tracer.Add(v) // the trace under way may be past o
}

func (o *object) outdateHolding() {
	all, chunk := &o.class.vm.tracer.holdings, int(o.header.Index/core.ChunkSize)
	for chunk >= len(*all) {
		*all = append(*all, nil)
	}
	if (*all)[chunk] == nil {
		(*all)[chunk] = new([core.ChunkSize]holding)
	}
	*all.at(o.header.Index) = holding{owner: o}
	o.header.Flags |= core.Scripted
	o.isInHolding = false
}

// update copies the owner's references, unless it has too many, or has jobs.
func (h *holding) update() {
	o := h.owner
	if len(o.jobs) > 0 || o.class.vm.loading != nil { // a rollback changes fields unannounced
		return
	}
	var fresh holding
	if o.fields == nil || o.fields.CopyReferences(fresh.references[:]) {
		*h, o.isInHolding = fresh, true
	}
}
