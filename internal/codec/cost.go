package codec

import (
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/wire"
)

// What a load charges to Limits.Memory. A save adds up the same prices, so that
// it refuses a file that could not be loaded before that replaces one that could.
const (
	importCost     = 192
	hookCost       = 320
	namedValueCost = 96
	bindingCost    = 128
)

// objectCost includes the object's slot, and its place in the tables.
func objectCost(c *core.Class) int64 { return int64(c.Defaults().Bytes) + 64 }

func sliceCost(t *core.Type, n int) int64 { return int64(n) * int64(t.Elem.Size) }

func marshaledCost(t *core.Type, data []byte) int64 { return int64(len(data)) + int64(t.Size) }

// boxCost is for a value that is loaded, and then copied into an interface.
func boxCost(t *core.Type) int64 { return freshCost(t) + int64(t.Size) }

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

// A correction changes an estimate when a record leaves out a value that it has counted.
type correction struct{ cost, replays int64 }

// atDefault returns the correction for a default of so many bytes, which took the estimate from before to after.
func atDefault(before, after estimate, bytes int) correction {
	if after.hooks > before.hooks { // a load reads it in any case, to run them
		return correction{cost: int64(bytes)}
	}
	return correction{before.cost - after.cost, after.cost - before.cost + int64(bytes)}
}

func (e *estimate) leaveOut(c correction) {
	e.cost += c.cost
	e.replays += c.replays
}

// costOfLoad completes the estimate for the finished file.
func (e *encoder) costOfLoad(s *Snapshot) int64 {
	const perType, perProp = 2048, 1024 // for plans
	cost, postInit := e.cost+perType*int64(len(e.types)), len(s.header.Imports) > 0
	for _, c := range e.classes {
		postInit = postInit || c.class.Hooks&core.PostInit != 0
		cost += perProp*int64(len(c.class.Chain)+len(c.props)) + int64(c.class.Defaults().Bytes)
		for _, p := range c.entry.Props {
			cost += 2 * int64(len(p.Default))
		}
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
