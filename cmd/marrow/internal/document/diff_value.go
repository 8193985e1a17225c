package document

import (
	"bytes"
	"slices"

	"github.com/marrow/marrow/internal/align"
	"github.com/marrow/marrow/internal/wire"
)

// part compares one part of a value. Either side may lack it.
func (d *differ) part(s step, old, new *wire.Value) {
	d.path = append(d.path, s)
	if old == nil || new == nil {
		d.change(old, new)
	} else {
		d.values(old, new)
	}
	d.path = d.path[:len(d.path)-1]
}

func (d *differ) values(old, new *wire.Value) {
	kind, sameKind := old.Type.Kind, old.Type.Kind == new.Type.Kind
	areLists := isList(old.Type) && isList(new.Type) && !isBytes(old.Type) && !isBytes(new.Type)
	switch {
	case old.Nil && new.Nil:
	case kind == wire.Interface && !old.Nil && isRef(old.Items[0].Type):
		d.values(&old.Items[0], new)
	case new.Type.Kind == wire.Interface && !new.Nil && isRef(new.Items[0].Type):
		d.values(old, &new.Items[0])
	// A nil list that gains elements is one that was empty, but nil and empty themselves differ.
	case areLists && (old.Nil == new.Nil || length(old)+length(new) > 0):
		d.elements(old, new)
	case sameKind && (kind == wire.Map || kind == wire.Event) && (old.Nil == new.Nil || len(old.Items)+len(new.Items) > 0):
		d.entries(old, new)
	case old.Nil || new.Nil:
		d.change(old, new)
	case sameKind && kind == wire.Struct:
		d.fields(old, new)
	case sameKind && kind == wire.Pointer,
		sameKind && kind == wire.Interface && old.Items[0].Type.String() == new.Items[0].Type.String():
		d.values(&old.Items[0], &new.Items[0])
	case !d.isSame(old, new):
		d.change(old, new)
	}
}

// probe reports whether two values differ, and nothing else.
func (d *differ) probe(old, new *wire.Value) (differs bool) {
	wasProbing, differed := d.probing, d.differs
	d.probing, d.differs = true, false
	d.values(old, new)
	differs = d.differs
	d.probing, d.differs = wasProbing, differed
	return differs
}

// isSame compares two values that are not nil, and that are not compared part by part.
func (d *differ) isSame(old, new *wire.Value) bool {
	before, after := old.Type, new.Type
	switch i, j := int32(old.Number), int32(new.Number); {
	case isRef(before) != isRef(after):
		return false
	case isRef(before) && i < 0 && j < 0:
		return d.old.file.Imports[-1-i] == d.new.file.Imports[-1-j]
	case isRef(before):
		return i >= 0 && j >= 0 && d.old.partner[i] == j
	case !isSameKind(before, after) || len(old.Items)+len(new.Items) > 0 || isList(before) && isBytes(before) != isBytes(after):
		// A value that reads the same under another type is the same.
		return bytes.Equal(d.old.show(old, d.old.label), d.new.show(new, d.new.label))
	case before.Kind == wire.Enum:
		return before.Members[old.Number].Name == after.Members[new.Number].Name
	}
	return old.Number == new.Number && bytes.Equal(old.Data, new.Data)
}

func isSameKind(a, b *wire.Type) bool { return a.Kind == b.Kind && a.Bits == b.Bits }

// paired compares the parts that partner pairs, and reports the others. The new side has n.
func (d *differ) paired(partner []int, n int, item func(isOld bool, at int) (step, *wire.Value)) {
	for i, j := range partner {
		if s, old := item(true, i); j == none {
			d.part(s, old, nil)
		} else {
			s, new := item(false, j)
			d.part(s, old, new)
		}
	}
	_, added := align.Unpaired(partner, n)
	for _, j := range added {
		s, new := item(false, j)
		d.part(s, nil, new)
	}
}

func (d *differ) fields(old, new *wire.Value) {
	oldKeys, newKeys := d.old.keys(old.Type), d.new.keys(new.Type)
	d.paired(d.pairFields(old.Type, new.Type), len(newKeys), func(isOld bool, at int) (step, *wire.Value) {
		return step{field: either(isOld, oldKeys, newKeys)[at]}, &either(isOld, old, new).Items[at]
	})
	d.named(old.Named, new.Named)
}

func (d *differ) named(old, new []wire.Entry) {
	if len(old)+len(new) == 0 {
		return
	}
	oldKeys, newKeys := namedKeys(old), namedKeys(new)
	d.paired(pairKeys(oldKeys, newKeys), len(new), func(isOld bool, at int) (step, *wire.Value) {
		return namedStep(either(isOld, oldKeys, newKeys)[at]), &either(isOld, old, new)[at].Value
	})
}

// uniqueKey gives an object without a counterpart a key that nothing else has.
func uniqueKey(s *side, i int32) digest { return either[digest](s.isOld, 3, 4).number(uint64(i)) }

func (d *differ) entries(old, new *wire.Value) {
	partner := align.PairEqual(d.old.itemKeys(old, 2, allLevels, uniqueKey), d.new.itemKeys(new, 2, allLevels, uniqueKey))
	for i, j := range partner {
		// A digest says nothing of where the nils in a key are, or of its types.
		if j != none && len(old.Items[2*i].Items) > 0 && d.probe(&old.Items[2*i], &new.Items[2*j]) {
			partner[i] = none
		}
	}
	if old.Type.Kind == wire.Event { // listeners are called in order, so one that has moved is a change
		partner = keepInOrder(partner)
	}
	d.paired(partner, len(new.Items)/2, func(isOld bool, at int) (step, *wire.Value) {
		items := either(isOld, old, new).Items
		return step{key: &items[2*at], in: either(isOld, d.old, d.new).Document}, &items[2*at+1]
	})
}

// keepInOrder unpairs the fewest elements that leave the others in order.
func keepInOrder(partner []int) []int {
	kept := slices.Repeat([]int{none}, len(partner))
	for _, i := range align.InOrder(partner) {
		kept[i] = partner[i]
	}
	return kept
}

// elements compares two lists, so that one element put in the middle is one change.
func (d *differ) elements(old, new *wire.Value) {
	if len(old.Data) > 0 && isSameKind(old.Type.Elem, new.Type.Elem) && bytes.Equal(old.Data, new.Data) {
		return
	}
	var oldScratch, newScratch wire.Value
	i, j := 0, 0
	// advance pairs elements in turn up to these indices, and reports those that are left over.
	advance := func(oldEnd, newEnd int) {
		for i < oldEnd || j < newEnd {
			var before, after *wire.Value
			if i < oldEnd {
				before = element(old, i, &oldScratch)
			}
			if j < newEnd {
				after = element(new, j, &newScratch)
			}
			// An object that came or went replaces no other.
			if before != nil && d.old.isUnmatched(before) && (after == nil || !after.Nil) {
				after = nil
			} else if after != nil && d.new.isUnmatched(after) && (before == nil || !before.Nil) {
				before = nil
			}
			index := j
			if after == nil {
				index = i
			}
			d.part(step{index: index, in: d.new.Document}, before, after)
			if before != nil {
				i++
			}
			if after != nil {
				j++
			}
		}
	}
	if length(old) > 0 && length(new) > 0 && old.Type.Kind != wire.Array {
		partner := align.PairElements(d.old.itemKeys(old, 1, keyLevels, uniqueKey), d.new.itemKeys(new, 1, keyLevels, uniqueKey))
		for _, anchor := range align.InOrder(partner) {
			advance(anchor, partner[anchor])
			advance(anchor+1, partner[anchor]+1)
		}
	}
	advance(length(old), length(new))
}

// isUnmatched reports whether v refers to an object that only this file has.
func (s *side) isUnmatched(v *wire.Value) bool {
	i := target(v)
	return i != none && s.partner[i] == none
}
