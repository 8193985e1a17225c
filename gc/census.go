package gc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

// Census is a heap's living objects by exact class, the most bytes first.
type Census []Usage

// Usage is what the objects of one class take.
type Usage struct {
	Class   *uclass.Class
	Objects int
	// Bytes counts their structs and script properties, but not the slices,
	// maps and strings behind those, which may be shared.
	Bytes int64
}

// TakeCensus counts the objects that have not died, unreachable and suspended ones too.
func TakeCensus(heap *uobject.Heap) Census {
	var census Census
	var class *core.Class
	rows, row := map[*core.Class]int{}, 0
	for h := range living(handle.Heap(heap)) {
		if h.Class != class {
			var listed bool
			if row, listed = rows[h.Class]; !listed {
				row, rows[h.Class] = len(census), len(census)
				census = append(census, Usage{Class: handle.PublicClass(h.Class)})
			}
			class = h.Class
		}
		census[row].Objects++
	}
	for class, row := range rows {
		size := class.Type.Size
		for _, cell := range class.Cells {
			size += cell.Type.Size
		}
		census[row].Bytes = int64(size) * int64(census[row].Objects)
	}
	slices.SortStableFunc(census, func(a, b Usage) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Class.Name(), b.Class.Name()))
	})
	return census
}

// String gives a table, with a total.
func (c Census) String() string {
	const format = "%9v %12v  %s\n"
	var table strings.Builder
	var total Usage
	fmt.Fprintf(&table, format, "objects", "bytes", "class")
	for _, u := range c {
		fmt.Fprintf(&table, format, u.Objects, u.Bytes, text.Safe(u.Class.Name()))
		total.Objects, total.Bytes = total.Objects+u.Objects, total.Bytes+u.Bytes
	}
	fmt.Fprintf(&table, format, total.Objects, total.Bytes, "in all")
	return table.String()
}
