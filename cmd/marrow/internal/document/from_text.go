package document

import (
	"maps"
	"slices"

	"github.com/marrow/marrow/internal/wire"
)

// fromTextKey marks a file that was cooked from text. It has the property
// paths that the text named in each object, which migrations need.
const fromTextKey = "fromText"

// readNamedPaths leaves namedPaths nil unless the file was cooked from text.
func (d *Document) readNamedPaths() {
	if len(d.file.Named) == 0 {
		return
	}
	d.namedPaths = d.file.ReadNamed()
	maps.DeleteFunc(d.namedPaths, func(row int32, _ []string) bool { return d.role(row) == wire.Values })
}

func (p *dumper) fromText() {
	p.key(fromTextKey).open('{', lineEach)
	for _, row := range slices.Sorted(maps.Keys(p.namedPaths)) {
		p.key(p.label(row)).texts(p.namedPaths[row], oneLine)
	}
	p.close('}')
}

// encodeNamedPaths passes over the objects that an edit has removed.
func (p *packer) encodeNamedPaths() []byte {
	all := p.top.find(fromTextKey)
	if all == nil {
		return nil
	}
	named := map[int32][]string{}
	for _, n := range p.entries(all) {
		if o := p.labels[n.key]; o != nil {
			named[o.row()] = p.texts(&n)
		}
	}
	return wire.EncodeNamed(named)
}
