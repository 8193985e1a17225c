package gc

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/uobject"
)

// WriteDOT writes a heap's living objects and strong references as a Graphviz
// graph. Roots hang from one node named "roots", and edges to outers are dashed.
// A container that objects share may be drawn only from the first of them.
func WriteDOT(w io.Writer, heap *uobject.Heap) error {
	out := bufio.NewWriter(w)
	var references []Reference
	walk := lister(handle.Heap(heap), &references)
	writeEdges := func(from string) {
		for _, r := range references {
			label := r.step()
			if r.Kind == KindRoot || r.Kind == KindHeld {
				label = r.Kind.String()
			}
			attributes := `label="` + dotText(label) + `"`
			if r.Kind == KindOuter {
				attributes = "style=dashed"
			}
			fmt.Fprintf(out, "\t%s -> %s [%s];\n", from, nodeID(core.HeaderOf(r.To)), attributes)
		}
		references = references[:0]
	}
	fmt.Fprint(out, "digraph heap {\n\tnode [shape=box];\n\troots [shape=ellipse];\n")
	walk.roots()
	writeEdges("roots")
	for h := range living(walk.heap) {
		label := dotText(h.Class.Name)
		if name := h.ChosenName(); name != "" {
			label = dotText(name) + `\n` + label
		} else {
			label += fmt.Sprint("#", h.Serial) // as Name would, without storing a name for every object
		}
		fmt.Fprintf(out, "\t%s [label=\"%s\"];\n", nodeID(h), label)
		walk.object(h)
		writeEdges(nodeID(h))
	}
	fmt.Fprint(out, "}\n")
	if err := out.Flush(); err != nil {
		return fmt.Errorf("gc: write DOT: %w", err)
	}
	return nil
}

func nodeID(h *core.Header) string { return fmt.Sprint("n", h.Serial) }

// Graphviz reads escapes and entities inside a quoted label.
var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

func dotText(s string) string { return dotEscapes.Replace(text.Safe(s)) }
