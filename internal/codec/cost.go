package codec

import (
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/wire"
)

// What a load charges to Limits.Memory. A save adds up the same, so that it
// refuses a file that could not be loaded before that replaces one that could.
const (
	objectCost     = 64 // beyond its struct: its slot, and its place in the tables
	importCost     = 192
	hookCost       = 320
	namedValueCost = 96
	bindingCost    = 128
)

func freshCost(t *core.Type) int64 { return int64(t.Size) + 8 }

// mapCost allows for Go's maps growing by doubling, from eight slots.
func mapCost(t *core.Type, pairs int) int64 {
	return core.MapOverhead + int64(max(2*pairs, 8*min(pairs, 1)))*int64(t.Key.Size+t.Elem.Size+8)
}

// An estimate is what a load will charge for the values that have been encoded so far.
type estimate struct {
	cost  int64
	hooks int // of structs
	// replays is for the values at their defaults, which a load reads only if there is a PostInit.
	replays int64
}

// atDefault returns what corrects an estimate when a record leaves out a
// value: a default of so many bytes, which took the estimate from before to after.
func atDefault(before, after estimate, bytes int) (cost, replays int64) {
	if after.hooks > before.hooks { // a load reads it in any case, to run them
		return int64(bytes), 0
	}
	return before.cost - after.cost, after.cost - before.cost + int64(bytes)
}

// costOfLoad completes the estimate for the finished file.
func (e *encoder) costOfLoad(s *Snapshot) int64 {
	const perType, perProp = 2048, 1024 // for plans
	cost, postInit := e.cost+perType*int64(len(e.types)), len(s.header.Imports) > 0
	for class, c := range e.classes {
		postInit = postInit || class.Hooks&core.PostInit != 0
		cost += perProp*int64(len(class.Chain)+len(c.props)) + int64(class.Defaults().Bytes)
	}
	if postInit {
		cost += e.replays
	}
	for _, paths := range [][]string{s.header.Imports, s.header.Soft} {
		for _, path := range paths {
			cost += importCost + 16 + int64(len(path))
		}
	}
	for key, value := range s.header.Metadata {
		cost += wire.MetadataCost + int64(len(key)+len(value))
	}
	for i := 0; s.header.Compressed && i < len(s.body); i++ {
		cost += int64(len(s.body[i]))
	}
	return cost + cost/64 // a type is planned again for each place that it is in
}
