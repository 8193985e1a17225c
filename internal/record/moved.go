package record

import "slices"

// A game that sorts or rotates a slice leaves its length alone. A leaf that has
// another value than was left there has then either been changed in place, and
// may go back, or belongs to another element now, and must not.

// maxSearches bounds how many leaves of one swap are looked for, since each costs a pass through its slice.
const maxSearches = 8

// haveMoved reports whether a leaf that is to be swapped is now in another element.
func (c *changes) haveMoved(root spot, swapped bool) bool {
	searches := 0
	for i := 0; i < len(c.leaves) && searches < maxSearches; i++ {
		l := &c.leaves[i]
		if l.swapped == swapped || !l.route.entersSlice() || l.isLeftAt(root, l.route) {
			continue
		}
		if l.isElsewhere(root) {
			return true
		}
		searches++
	}
	return false
}

func (l *leaf) isLeftAt(root spot, r route) (found bool) {
	root.write = false
	_ = root.follow(r, func(s *spot) error { // what is not there does not have it
		found = l.patch.isLeftAt(s)
		return nil
	})
	return found
}

func (l *leaf) isElsewhere(root spot) bool {
	for k, h := range l.route {
		other := slices.Clone(l.route)
		isAt := func(i int) bool {
			other[k].index = i
			return l.isLeftAt(root, other)
		}
		if h.inSlice && isAtOneOf(h.length, isAt) {
			return true
		}
	}
	return false
}

func (r route) entersSlice() bool {
	return slices.ContainsFunc(r, func(h hop) bool { return h.inSlice })
}

// isAtOneOf reports whether exactly one of n elements has a value. One that
// several have, such as a zero, marks no element.
func isAtOneOf(n int, isAt func(int) bool) bool {
	count := 0
	for i := 0; i < n && count < 2; i++ {
		if isAt(i) {
			count++
		}
	}
	return count == 1
}
