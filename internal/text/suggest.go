package text

import "strings"

// maxSuggested bounds the work per candidate: longer names, in bytes, get and
// give no suggestion.
const maxSuggested = 128

// Suggest returns "; did you mean X?", to end an error about name, or "" if
// no candidate other than name itself is close. Letter case counts for
// nothing, and the order of the candidates does not matter. A name may have
// left out all up to a candidate's last dot: Bat suggests cave.Bat.
func Suggest(name string, candidates []string) string {
	if name == "" || len(name) > maxSuggested {
		return ""
	}
	whole, wholeSlips := closest(name, candidates, func(candidate string) string { return candidate })
	best, slips := closest(name, candidates, func(candidate string) string {
		return candidate[strings.LastIndexByte(candidate, '.')+1:]
	})
	if whole != "" && wholeSlips <= slips {
		best = whole
	}
	if best == "" {
		return ""
	}
	return "; did you mean " + Safe(best) + "?"
}

// closest returns the candidate whose part is nearest to name, if any is near, and the distance.
func closest(name string, candidates []string, part func(string) string) (string, int) {
	typed := []rune(strings.ToLower(name))
	// One slip in three letters, and never so many that nothing is left.
	best, limit := "", min((len(typed)+1)/3, 3)
	for _, candidate := range candidates {
		if candidate == name || candidate == "" || len(candidate) > maxSuggested {
			continue
		}
		meant := []rune(strings.ToLower(part(candidate)))
		if max(len(meant)-len(typed), len(typed)-len(meant)) > limit {
			continue
		}
		if d := distance(typed, meant); d < limit || d == limit && (best == "" || candidate < best) {
			best, limit = candidate, d
		}
	}
	return best, limit
}

// Slips counts the typing mistakes that turn a into b, but for letter case. Both must be short.
func Slips(a, b string) int {
	if max(len(a), len(b)) > maxSuggested {
		return maxSuggested
	}
	return distance([]rune(strings.ToLower(a)), []rune(strings.ToLower(b)))
}

// distance counts the insertions, deletions, replacements and swaps of
// neighbours that turn a into b.
func distance(a, b []rune) int {
	var rows [3][maxSuggested + 1]int
	twoBack, previous, row := &rows[0], &rows[1], &rows[2]
	for j := range len(b) + 1 {
		previous[j] = j
	}
	for i := 1; i <= len(a); i++ {
		row[0] = i
		for j := 1; j <= len(b); j++ {
			replace := previous[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			row[j] = min(replace, previous[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], twoBack[j-2]+1)
			}
		}
		twoBack, previous, row = previous, row, twoBack
	}
	return previous[len(b)]
}
