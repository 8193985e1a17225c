package gc

import (
	"sync/atomic"

	"github.com/marrow/marrow/internal/core"
)

// A classPlan sorts the parts of a class by how fast they can be marked.
type classPlan struct {
	pointers []uintptr // offsets of object pointers
	slices   []uintptr // offsets of slices of object pointers
	others   []part
	cells    []*plan // by cell
	unusual  bool    // it has other parts, cells or an AddReferences
	bit      uint8   // stands for the class in a page's set of them; others may share it

	whole  *plan
	epoch  uint64
	layout []*core.Field // the Class.Cells that cells was compiled from
}

var classPlansMade atomic.Uint32

func classPlanOf(class *core.Class) *classPlan {
	epoch := core.Epoch.Load()
	if p, _ := class.Trace.Load().(*classPlan); p.isFor(class, epoch) {
		return p
	}
	p := &classPlan{
		unusual: class.Hooks&core.AddReferences != 0,
		bit:     uint8(classPlansMade.Add(1) % 64),
		whole:   planOf(class.Type, core.ReachSaved),
		epoch:   epoch,
		layout:  class.Cells,
	}
	for _, part := range p.whole.parts {
		p.add(part)
	}
	for _, f := range class.Cells {
		p.addCell(planOf(f.Type, f.Reach()))
	}
	class.Trace.Store(p)
	return p
}

// isFor reports whether p is still good. A reload gives a class new cells.
func (p *classPlan) isFor(class *core.Class, epoch uint64) bool {
	return p != nil && p.epoch == epoch && len(p.layout) == len(class.Cells) &&
		(len(p.layout) == 0 || &p.layout[0] == &class.Cells[0])
}

func (p *classPlan) add(part part) {
	switch {
	case part.kind == core.Object && !part.atomic:
		p.pointers = append(p.pointers, part.offset)
	case part.kind == core.Slice && part.t.Elem.Kind == core.Object:
		p.slices = append(p.slices, part.offset)
	default:
		p.others, p.unusual = append(p.others, part), true
	}
}

func (p *classPlan) addCell(cell *plan) {
	p.cells = append(p.cells, cell)
	p.unusual = p.unusual || len(cell.parts) > 0
}

func (p *classPlan) isEmpty() bool { return len(p.pointers) == 0 && len(p.slices) == 0 && !p.unusual }
