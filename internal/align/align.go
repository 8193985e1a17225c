// Package align finds which elements of two versions of a list are the same.
package align

import (
	"slices"
	"sort"
)

// None is the partner of an element that has none.
const None = -1

// PairEqual returns, for each of the keys in before, the index of an equal one
// in after, or None. No index is used twice, and order counts only among equals.
func PairEqual[K comparable](before, after []K) []int {
	partner, taken := slices.Repeat([]int{None}, len(before)), make([]bool, len(after))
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
	first, next := make(map[K]int, highAfter-low), make([]int, len(after)) // 1 + an index
	for j := highAfter - 1; j >= low; j-- {
		if !taken[j] {
			next[j], first[after[j]] = first[after[j]], j+1
		}
	}
	for i := low; i < highBefore; i++ {
		if j := first[before[i]] - 1; partner[i] == None && j >= 0 {
			partner[i], first[before[i]] = j, next[j]
		}
	}
	return partner
}

// PairElements is PairEqual for two lists. If edits in place explain the
// difference as well as moves do, it pairs only what has kept its place.
func PairElements[K comparable](before, after []K) []int {
	partner := PairEqual(before, after)
	if len(before) != len(after) {
		return partner
	}
	displaced, single := 0, 0
	for i, j := range partner {
		if j != i {
			displaced++
		}
		if j == None {
			single++
		}
	}
	for i := 0; i < len(partner) && 2*single >= displaced; i++ {
		if partner[i] != i {
			partner[i] = None
		}
	}
	return partner
}

// InOrder returns the longest list of indices whose partners rise.
func InOrder(partner []int) []int {
	var ends []int // of the best list of each length
	previous := make([]int, len(partner))
	for i, j := range partner {
		if j == None {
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

// Unpaired returns the indices of each side that partner leaves out. The second side has n.
func Unpaired(partner []int, n int) (before, after []int) {
	taken := make([]bool, n)
	for i, j := range partner {
		if j == None {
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

// EachGap visits the unpaired indices of both sides that lie between the same two pairs. The second side has n.
func EachGap(partner []int, n int, visit func(before, after []int)) {
	before, after := Unpaired(partner, n)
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
	for _, anchor := range InOrder(partner) {
		gap(anchor, partner[anchor])
	}
	gap(len(partner), n)
}
