package document

import (
	"slices"
	"sort"
)

// pairEqual returns, for each of the keys in before, the index of an equal one
// in after, or none. No index is used twice, and order counts only among equals.
func pairEqual(before, after []digest) []int {
	partner, taken := slices.Repeat([]int{none}, len(before)), make([]bool, len(after))
	low, highBefore, highAfter := 0, len(before), len(after)
	for ; low < min(highBefore, highAfter) && before[low] == after[low]; low++ {
		partner[low] = low
	}
	for low < min(highBefore, highAfter) && before[highBefore-1] == after[highAfter-1] {
		highBefore, highAfter = highBefore-1, highAfter-1
		partner[highBefore] = highAfter
	}
	// Among many alike, those that kept their place stay together.
	for i := low; i < highBefore && highBefore == highAfter; i++ {
		if before[i] == after[i] {
			partner[i], taken[i] = i, true
		}
	}
	first, next := make(map[digest]int, highAfter-low), make([]int, len(after)) // 1 + an index
	for j := highAfter - 1; j >= low; j-- {
		if !taken[j] {
			next[j], first[after[j]] = first[after[j]], j+1
		}
	}
	for i := low; i < highBefore; i++ {
		if j := first[before[i]] - 1; partner[i] == none && j >= 0 {
			partner[i], first[before[i]] = j, next[j]
		}
	}
	return partner
}

// pairElements is pairEqual for two lists. If edits in place explain the
// difference as well as moves do, it pairs only what has kept its place.
func pairElements(before, after []digest) []int {
	partner := pairEqual(before, after)
	if len(before) != len(after) {
		return partner
	}
	displaced, single := 0, 0
	for i, j := range partner {
		if j != i {
			displaced++
		}
		if j == none {
			single++
		}
	}
	for i := 0; i < len(partner) && 2*single >= displaced; i++ {
		if partner[i] != i {
			partner[i] = none
		}
	}
	return partner
}

// inOrder returns the longest list of indices whose partners rise.
func inOrder(partner []int) []int {
	var ends []int // of the best list of each length
	previous := make([]int, len(partner))
	for i, j := range partner {
		if j == none {
			continue
		}
		at := len(ends)
		if at > 0 && partner[ends[at-1]] > j {
			at = sort.Search(at, func(at int) bool { return partner[ends[at]] > j })
			ends[at] = i
		} else {
			ends = append(ends, i)
		}
		if at > 0 {
			previous[i] = ends[at-1]
		}
	}
	for at := len(ends) - 1; at > 0; at-- {
		ends[at-1] = previous[ends[at]]
	}
	return ends
}

// unpaired returns the indices of each side that partner leaves out. The second side has n.
func unpaired(partner []int, n int) (before, after []int) {
	taken := make([]bool, n)
	for i, j := range partner {
		if j == none {
			before = append(before, i)
		} else {
			taken[j] = true
		}
	}
	for j := range taken {
		if !taken[j] {
			after = append(after, j)
		}
	}
	return before, after
}

// eachGap visits the unpaired indices of both sides that lie between the same two pairs. The second side has n.
func eachGap(partner []int, n int, visit func(before, after []int)) {
	before, after := unpaired(partner, n)
	gap := func(oldEnd, newEnd int) {
		i, j := 0, 0
		for i < len(before) && before[i] < oldEnd {
			i++
		}
		for j < len(after) && after[j] < newEnd {
			j++
		}
		if i > 0 && j > 0 {
			visit(before[:i], after[:j])
		}
		before, after = before[i:], after[j:]
	}
	if len(before) == 0 || len(after) == 0 {
		return
	}
	for _, anchor := range inOrder(partner) {
		gap(anchor, partner[anchor])
	}
	gap(len(partner), n)
}

// pairKeys is pairEqual for lists of names.
func pairKeys(before, after []string) []int {
	index, partner := indexOfKeys(after), make([]int, len(before))
	for i, key := range before {
		if j, found := index[key]; found {
			partner[i] = j
		} else {
			partner[i] = none
		}
	}
	return partner
}
