package document

import (
	"slices"

	"github.com/marrow/marrow/internal/align"
	"github.com/marrow/marrow/internal/wire"
)

// lists matches elements, or with a stride of 2 a map's entries: first those that are alike
// with all that they lead to, then those that are alike themselves, then those between the same neighbours.
func (m *matcher) lists(old, new *wire.Value, stride int, pair func(before, after []digest) []int) {
	if stride == 1 && old.Type.Elem.IsScalar() {
		return
	}
	visit := func(i, j, grade int) {
		for part := range stride {
			m.values(&old.Items[i*stride+part], &new.Items[j*stride+part], grade)
		}
	}
	partner := pair(m.old.itemKeys(old, stride, keyLevels, byTree), m.new.itemKeys(new, stride, keyLevels, byTree))
	oldRest, newRest := align.Unpaired(partner, len(new.Items)/stride)
	if len(oldRest) > 0 && len(newRest) > 0 {
		oldKeys, newKeys := m.old.itemKeys(old, stride, keyLevels, byContent), m.new.itemKeys(new, stride, keyLevels, byContent)
		for i, j := range pair(pick(oldKeys, oldRest), pick(newKeys, newRest)) {
			if j != none {
				partner[oldRest[i]] = newRest[j]
			}
		}
		oldRest, newRest = align.Unpaired(partner, len(newKeys))
	}
	for i, j := range partner {
		if j != none {
			visit(i, j, alikeInList)
		}
	}
	if stride == 1 {
		align.EachGap(partner, len(new.Items), func(before, after []int) {
			if m.pairByLikeness(old, new, before, after) {
				return
			}
			for at := range min(len(before), len(after)) {
				visit(before[at], after[at], editedInList)
			}
		})
	} else if target(&old.Items[0]) != none { // plain keys that differ are other entries
		for at := range min(len(oldRest), len(newRest)) {
			visit(oldRest[at], newRest[at], editedInPlace)
		}
	}
}

// pairByLikeness settles a small gap where objects were both edited and added
// or removed: those with the most properties in common are tried first.
func (m *matcher) pairByLikeness(old, new *wire.Value, before, after []int) bool {
	if len(before) == len(after) || max(len(before), len(after)) > maxSpliced || target(&old.Items[before[0]]) == none {
		return false
	}
	type candidate struct {
		couple
		shared int
	}
	var candidates []candidate
	newProps := make([]map[digest]bool, len(after))
	for at, j := range after {
		newProps[at] = m.new.propDigests(target(&new.Items[j]))
	}
	for _, i := range before {
		propDigests := m.old.propDigests(target(&old.Items[i]))
		for at, j := range after {
			c := candidate{couple: couple{target(&old.Items[i]), target(&new.Items[j])}}
			for prop := range propDigests {
				if newProps[at][prop] {
					c.shared++
				}
			}
			candidates = append(candidates, c)
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return b.shared - a.shared })
	for _, c := range candidates {
		m.guesses[editedInList] = append(m.guesses[editedInList], c.couple)
	}
	return true
}

// propDigests returns a digest for each property of an object that has no counterpart yet.
func (s *side) propDigests(i int32) map[digest]bool {
	if i == none || s.partner[i] != none {
		return nil
	}
	if s.knownProps[i] == nil {
		s.knownProps[i] = map[digest]bool{}
		content := func(ref int32) digest { return s.objects[max(ref, 0)].content }
		for _, e := range s.record(s.valuesRow(i)) {
			s.knownProps[i][digestOf(&e.Value, keyLevels, content).text(e.Name)] = true
		}
	}
	return s.knownProps[i]
}

func pick[T any](keys []T, indices []int) []T {
	picked := make([]T, len(indices))
	for at, i := range indices {
		picked[at] = keys[i]
	}
	return picked
}
