package document

import (
	"slices"

	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
)

// A typedReference waits to be checked until every object's class is known.
type typedReference struct {
	key    string
	at     int
	class  string
	target int32
}

func (p *packer) noteReference(n *node, t *wire.Type, target int32) {
	if t.Name != "" && p.lastTypes[target] != t {
		p.lastTypes[target] = t
		p.references = append(p.references, typedReference{n.key, n.at, t.Name, target})
	}
}

// checkReferences refuses a reference that would load as nil. A class that no
// chain has proves nothing: a placeholder's property may name it as it was
// before a rename.
func (p *packer) checkReferences() {
	inChains := map[string]bool{}
	for _, class := range p.classes {
		for _, name := range class.Chain {
			inChains[name] = true
		}
	}
	for _, r := range p.references {
		if class := p.classOf(p.rows[r.target]); inChains[r.class] && !slices.Contains(class.Chain, r.class) {
			p.fail(&node{key: r.key, at: r.at}, "want %s, but %s is %s",
				text.A(text.Safe(r.class)), text.Safe(p.rows[r.target].label), text.A(text.Safe(class.Name())))
		}
	}
}
