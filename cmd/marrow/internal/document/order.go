package document

import (
	"cmp"
	"slices"

	"github.com/marrow/marrow/internal/wire"
)

// A dump gathers the rows of each instance in one place, and so loses the order
// of the file's tables. The key "order" keeps that, for Pack to give the same
// bytes. Any order loads alike, so Pack skips what an edit has made stale.
const orderKey = "order"

// A rowKind tells apart the rows that one object may have.
type rowKind uint8

const (
	objectRow rowKind = iota
	baseRow
	savedRow
	rowKinds
)

var rowKindNames = []string{"object", "base", "saved"}

func (p *dumper) order() {
	p.key(orderKey).open('{', lineEach)
	p.key("types").open('[', oneLine)
	for _, t := range p.file.Types {
		p.next()
		p.quote(p.typeKey(t))
	}
	p.close(']')
	p.key("slots").open('[', oneLine)
	for _, slot := range p.file.Slots {
		p.next()
		p.texts([]string{slot.Name, p.typeKey(slot.Type)}, oneLine)
	}
	p.close(']')
	if !slices.IsSortedFunc(p.file.Instances, func(a, b wire.Instance) int { return cmp.Compare(a.Root, b.Root) }) {
		p.key("instances").open('[', lineEach)
		for _, in := range p.file.Instances {
			p.next()
			p.quote(p.label(in.Root))
		}
		p.close(']')
	}
	p.key("rows").open('[', lineEach)
	p.rowOrder()
	p.close(']')
	p.close('}')
}

// rowOrder prints a line for each run of one object's rows, from the first row that "objects" does not list.
func (p *dumper) rowOrder() {
	type owner struct {
		object int32
		kind   rowKind
	}
	owners := map[int32]owner{}
	for row, part := range p.parts {
		if c := part.change; c != nil {
			owners[c.Base], owners[c.Saved] = owner{row, baseRow}, owner{row, savedRow}
		}
	}
	last := int32(none)
	for row := range int32(len(p.objects)) {
		if last == none && p.isOwn(row) {
			continue
		}
		o := cmp.Or(owners[row], owner{row, objectRow})
		if o.object != last {
			if last != none {
				p.close(']')
			}
			p.next()
			p.open('[', oneLine)
			p.next()
			p.quote(p.label(o.object))
			last = o.object
		}
		p.next()
		p.quote(rowKindNames[o.kind])
	}
	if last != none {
		p.close(']')
	}
}

// ordered returns one of the lists under "order", which may be left out.
func (p *packer) ordered(key string) []node {
	order := p.top.find(orderKey)
	if order == nil {
		return nil
	}
	p.fields(order, "types", "slots", "instances", "rows")
	if list := order.find(key); list != nil {
		return p.want(list, jsonList).items
	}
	return nil
}

// orderRows gives a row to each object, and two more to each change. The root's is the first.
func (p *packer) orderRows() {
	var listed []row
	isListed := map[row]bool{{p.labels[rootLabel], objectRow}: true}
	for _, line := range p.ordered("rows") {
		if len(p.want(&line, jsonList).items) == 0 {
			p.fail(&line, "want a label, and its rows")
		}
		o := p.labels[p.text(&line.items[0])]
		for _, name := range line.items[1:] {
			r := row{o, rowKind(lookUp(&p.scanner, &name, name.text, rowKindIndex, "kind of row", ""))}
			if o != nil && o.has(r.kind) && !isListed[r] {
				isListed[r] = true
				listed = append(listed, r)
			}
		}
	}
	p.rows = append(p.rows, row{p.labels[rootLabel], objectRow})
	var others []row
	for _, o := range p.objects {
		for kind := range rowKinds {
			switch r := (row{o, kind}); {
			case !o.has(kind) || isListed[r]:
			case kind == objectRow && !o.isMember():
				p.rows = append(p.rows, r)
			default:
				others = append(others, r)
			}
		}
	}
	p.rows = slices.Concat(p.rows, listed, others)
	for i, r := range p.rows {
		r.rows[r.kind] = int32(i)
	}
}

var rowKindIndex = indexOfKeys(rowKindNames)

// orderInstances sorts the instances as listed, and the others after them by row.
func (p *packer) orderInstances() {
	place := map[*packedObject]int{}
	listed := p.ordered("instances")
	for i := range listed {
		place[p.labels[p.text(&listed[i])]] = i - len(listed)
	}
	slices.SortFunc(p.instances, func(a, b *packedInstance) int {
		return cmp.Or(cmp.Compare(place[a.root], place[b.root]), cmp.Compare(a.root.row(), b.root.row()))
	})
}

// orderSchema starts the tables of types, slots and classes. Without an order, they fill as they are used.
func (p *packer) orderSchema() {
	if p.top.find(orderKey) == nil {
		return
	}
	for _, n := range p.ordered("types") {
		if t := p.types[p.text(&n)]; t != nil {
			p.tables.Type(t)
		}
	}
	for _, n := range p.ordered("slots") {
		slot := p.tuple(&n, 2, "a name and a type")
		if t := p.types[p.text(&slot[1])]; t != nil {
			p.tables.Tag(p.schemaName(&n, p.text(&slot[0])), t)
		}
	}
	isUsed := map[*packedClass]bool{}
	for _, r := range p.rows {
		isUsed[p.classOf(r)] = true
	}
	p.classIndex(p.classOf(p.rows[0])) // a file's first class is its root's
	for _, n := range p.top.find("classes").items {
		if class := p.classes[n.key]; isUsed[class] {
			p.classIndex(class)
		}
	}
}
