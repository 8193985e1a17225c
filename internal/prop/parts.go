package prop

import (
	"slices"

	"github.com/marrow/marrow/internal/core"
)

// PostInit makes an object's components before a load or a duplication fills it.
// Those that the file or the original lacks are spare, and go unless something holds them.

// Unheld returns the spare objects that are not roots, and that the rest of their family does not lead to.
func Unheld(family, spare []*core.Header) map[*core.Header]bool {
	unheld := map[*core.Header]bool{}
	for _, h := range spare {
		unheld[h] = h.Flags&core.Rooted == 0
	}
	isDoomed := func(h *core.Header) bool {
		for h != nil && !unheld[h] {
			h = h.Outer
		}
		return h != nil
	}
	for holders := slices.DeleteFunc(slices.Clone(family), isDoomed); len(holders) > 0; holders = holders[1:] {
		VisitReferences(holders[0], core.AnyField, func(_ *core.Field, h *core.Header) {
			for ; h != nil; h = h.Outer {
				if unheld[h] {
					unheld[h], holders = false, append(holders, h.Tree()...)
				}
			}
		})
	}
	return unheld
}

// VisitReferences visits the objects that some fields of h refer to, as far as a copy of them would.
func VisitReferences(h *core.Header, wanted func(*core.Field) bool, visit func(*core.Field, *core.Header)) {
	for _, fields := range [][]*core.Field{h.Class.Type.Fields, h.Class.Cells} {
		for _, f := range fields {
			if f.Type.Flat || f.Type.IsScalar() || !wanted(f) || !h.IsValid() {
				continue
			}
			copier := core.Copier{Remap: func(target *core.Header) *core.Header {
				visit(f, target)
				return target
			}}
			_ = copier.CopyField(f, f.Type, f.Type.New(), f.Of(h)) // what can't be copied holds no part
		}
	}
}
