package override

import (
	"math"
	"slices"
	"sort"

	"github.com/marrow/marrow/internal/wire"
)

// A symbol stands for an element of a list: its value, and how many equal ones come before it.
type symbol = int32

// An alphabet gives out the symbols of the versions of one list.
type alphabet struct {
	stride int // items to an element: an event has a listener and a function
	// A level's list has many thousands of objects, whose numbers lie close together.
	lowest   int64
	byNumber []symbol
	others   map[identity]symbol
	// next has, for each symbol, that of the next equal element, or 0 if no list has one.
	next     []symbol
	repeated []bool
}

type identity struct {
	isNil  bool
	number int64
	text   string
}

// spell returns the symbols of each version.
func spell(versions ...*wire.Value) (*alphabet, [][]symbol) {
	a, lengths := &alphabet{stride: 1}, make([]int, len(versions))
	if versions[0].Type.Kind == wire.Event {
		a.stride = 2
	}
	for i, v := range versions {
		lengths[i] = len(v.Items) / a.stride
	}
	return a, a.spellAll(lengths, func(version, i int) identity { return a.identify(versions[version].Items[i*a.stride:]) })
}

// spellAll is given the length of each version, and a way to read its elements.
func (a *alphabet) spellAll(lengths []int, element func(version, i int) identity) [][]symbol {
	a.lowest, a.others = math.MaxInt32, map[identity]symbol{}
	highest, count := int64(math.MinInt32), 0
	for version, length := range lengths {
		count += length
		for i := range length {
			number := element(version, i).number
			a.lowest, highest = min(a.lowest, number), max(highest, number)
		}
	}
	if span := highest - a.lowest + 1; span > 0 && span < 16*int64(count) {
		a.byNumber = make([]symbol, span)
	}
	a.next, a.repeated = make([]symbol, 1, count+1), make([]bool, 1, count+1)
	words := make([][]symbol, len(lengths))
	for version, length := range lengths {
		words[version] = a.spell(length, func(i int) identity { return element(version, i) })
	}
	return words
}

func (a *alphabet) identify(element []wire.Value) identity {
	v := &element[0]
	if v.Type.Kind == wire.Interface && !v.Nil {
		v = &v.Items[0]
	}
	return identity{v.Nil, int64(v.Number), string(element[a.stride-1].Data)}
}

func (a *alphabet) newSymbol() symbol {
	a.next, a.repeated = append(a.next, 0), append(a.repeated, false)
	return symbol(len(a.next) - 1)
}

// first returns the symbol of the first element with a value.
func (a *alphabet) first(id identity) symbol {
	if a.byNumber == nil || id.isNil || id.text != "" {
		if a.others[id] == 0 {
			a.others[id] = a.newSymbol()
		}
		return a.others[id]
	}
	known := &a.byNumber[id.number-a.lowest]
	if *known == 0 {
		*known = a.newSymbol()
	}
	return *known
}

func (a *alphabet) spell(length int, element func(i int) identity) []symbol {
	word := make([]symbol, length)
	last := make([]symbol, len(a.next)+len(word)) // by first symbol
	for i := range word {
		first := a.first(element(i))
		word[i] = first
		if previous := last[first]; previous != 0 {
			if a.next[previous] == 0 {
				added := a.newSymbol()
				a.next[previous], a.repeated[previous], a.repeated[added] = added, true, true
			}
			word[i] = a.next[previous]
		}
		last[first] = word[i]
	}
	return word
}

// positions returns, by symbol, 1 + its index in a word, or 0.
func (a *alphabet) positions(word []symbol) []int32 {
	at := make([]int32, len(a.next))
	for i, s := range word {
		at[s] = int32(i) + 1
	}
	return at
}

// anchors marks, by symbol, a longest run that base and saved have in the same order.
func (a *alphabet) anchors(base, saved []symbol) []bool {
	inBase := a.positions(base)
	before := make([]symbol, len(a.next))
	ends := make([]symbol, 0, len(saved)) // of the best run of each length
	for _, s := range saved {
		if inBase[s] == 0 {
			continue
		}
		length := len(ends)
		if length > 0 && inBase[ends[length-1]] > inBase[s] {
			length = sort.Search(length, func(i int) bool { return inBase[ends[i]] > inBase[s] })
		}
		if length > 0 {
			before[s] = ends[length-1]
		}
		ends = ends[:max(len(ends), length+1)]
		ends[length] = s
	}
	isAnchor := make([]bool, len(a.next))
	if len(ends) > 0 {
		for s := ends[len(ends)-1]; s != 0; s = before[s] {
			isAnchor[s] = true
		}
	}
	return isAnchor
}

// edit returns today with the edits that lead from base to saved.
func (a *alphabet) edit(today, base, saved []symbol) []symbol {
	isAnchor := a.anchors(base, saved)
	inToday, inBase, inSaved := a.positions(today), a.positions(base), a.positions(saved)
	var waiting []symbol
	inserted := map[symbol][]symbol{} // before each anchor
	for _, s := range saved {
		switch {
		case inBase[s] != 0 && inToday[s] == 0: // the prefab has removed it
		case !isAnchor[s]:
			waiting = append(waiting, s)
		case waiting != nil:
			inserted[s], waiting = waiting, nil
		}
	}
	merged := make([]symbol, 0, len(today)+len(saved))
	for _, s := range today {
		if isAnchor[s] {
			merged = append(append(merged, inserted[s]...), s)
		} else if inBase[s] == 0 && inSaved[s] == 0 {
			merged = append(merged, s)
		}
	}
	return append(merged, waiting...)
}

func mergeList(today, base, saved *wire.Value) []wire.Value {
	a, words := spell(today, base, saved)
	merged := a.edit(words[0], words[1], words[2])
	inToday, inSaved := a.positions(words[0]), a.positions(words[2])
	items := make([]wire.Value, 0, len(merged)*a.stride)
	for _, s := range merged {
		from, at := today, int(inToday[s])
		if at == 0 {
			from, at = saved, int(inSaved[s])
		}
		items = append(items, from.Items[(at-1)*a.stride:at*a.stride]...)
	}
	return items
}

// trimList leaves in base and saved only the edits, and their anchors.
func trimList(base, saved *wire.Value) {
	a, words := spell(base, saved)
	if keep := a.needed(words); keep != nil {
		base.Items, saved.Items = filter(base.Items, a.stride, words[0], keep), filter(saved.Items, a.stride, words[1], keep)
	}
}

// NilReference stands for nil in the lists of [TrimReferences].
const NilReference = math.MinInt32

// TrimReferences trims a slice of references that is given as bare numbers, which for a long one is much quicker.
func TrimReferences(base, saved []int32) (trimmedBase, trimmedSaved []int32) {
	a, versions := &alphabet{stride: 1}, [2][]int32{base, saved}
	words := a.spellAll([]int{len(base), len(saved)}, func(version, i int) identity {
		if ref := versions[version][i]; ref != NilReference {
			return identity{number: int64(ref)}
		}
		return identity{isNil: true}
	})
	if keep := a.needed(words); keep != nil {
		return filter(base, 1, words[0], keep), filter(saved, 1, words[1], keep)
	}
	return base, saved
}

// needed marks, by symbol, the edits from one word to another, and as few anchors as give the second back exactly. It returns nil for all.
func (a *alphabet) needed(words [][]symbol) []bool {
	isAnchor := a.anchors(words[0], words[1])
	for _, context := range []int{1, 4, 32} {
		keep := slices.Clone(a.repeated) // or the others of their value would be known by other symbols
		for _, word := range words {
			wanted := 0
			for _, s := range word {
				if !isAnchor[s] {
					keep[s], wanted = true, context
				} else if wanted > 0 {
					keep[s], wanted = true, wanted-1
				}
			}
		}
		kept := func(word []symbol) []symbol {
			return filter(word, 1, word, keep)
		}
		if slices.Equal(a.edit(words[0], kept(words[0]), kept(words[1])), words[1]) {
			return keep
		}
	}
	return nil
}

func filter[T any](items []T, stride int, word []symbol, keep []bool) (kept []T) {
	for i, s := range word {
		if keep[s] {
			kept = append(kept, items[i*stride:(i+1)*stride]...)
		}
	}
	return kept
}

// Only returns the items of the elements that a list has and all the others lack.
func Only(list *wire.Value, others ...*wire.Value) []wire.Value {
	a, words := spell(append([]*wire.Value{list}, others...)...)
	keep := slices.Repeat([]bool{true}, len(a.next))
	for _, s := range slices.Concat(words[1:]...) {
		keep[s] = false
	}
	return filter(list.Items, a.stride, words[0], keep)
}
