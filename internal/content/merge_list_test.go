package content

import (
	"fmt"
	"strings"
	"testing"
)

func TestAMergeMovesNoChangeToAnotherPlace(t *testing.T) {
	const conflict = ""
	file := func(list string) string { return "class: a.B\nL: " + list + "\n" }
	for _, c := range [][4]string{
		{"[1, 2, 3]", "[2, 3, 4]", "[1, 9, 3]", conflict},
		{"[0, 0, 5]", "[0, 5, 0]", "[0, 0, 7]", conflict},
		{"[a, b, c]", "[b, c, d]", "[a, x, c]", conflict},
		{"[{X: 1}, {X: 2}]", "[{X: 2}, {X: 1}]", "[{X: 1}, {X: 2, Y: 1}]", conflict},
		{"[[1, 2], [3, 4]]", "[[2, 3], [3, 4]]", "[[1, 9], [3, 4]]", conflict},
		{"[1, 2, 3]", "[0, 1, 2, 3]", "[1, 9, 3]", conflict},
		{"[1, 2, 3]", "[1, 2]", "[1, 2, 3, 4]", conflict},
		{"[1, 2, 3]", "[2, 3]", "[1, 2, 9]", conflict},
		{"[1, 2, 3]", "[2, 1, 3]", "[1, 2, 9]", "[2, 1, 9]"},
		{"[1, 2, 3]", "[1, 2, 3, 4]", "[9, 2, 3]", "[9, 2, 3, 4]"},
		{"[a, b, c]", "[x, a, b, c]", "[a, y, c]", "[x, a, y, c]"},
	} {
		for _, sides := range [][2]string{{c[1], c[2]}, {c[2], c[1]}} {
			got := mergeOf(t, file(c[0]), file(sides[0]), file(sides[1]))
			if (got.Conflicts > 0) != (c[3] == conflict) || got.Conflicts == 0 && string(got.Data) != file(c[3]) {
				t.Errorf("%s, %s and %s gave\n%s", c[0], sides[0], sides[1], got.Data)
			}
		}
	}
}

func TestEveryCleanMergeOfAnArrayGoesByIndex(t *testing.T) {
	file := func(digits string) string {
		return "class: a.B\nL: [" + strings.Join(strings.Split(digits, ""), ", ") + "]\n"
	}
	var arrays []string
	for i := range 27 {
		arrays = append(arrays, fmt.Sprintf("%d%d%d", i/9, i/3%3, i%3))
	}
	for _, base := range []string{"012", "001", "010"} {
		for _, ours := range arrays {
			for _, theirs := range arrays {
				want, clash := []byte(ours), false
				for i := range want {
					if ours[i] == base[i] {
						want[i] = theirs[i]
					}
					clash = clash || theirs[i] != base[i] && theirs[i] != want[i]
				}
				got := mergeOf(t, file(base), file(ours), file(theirs))
				if (got.Conflicts > 0) != clash || !clash && string(got.Data) != file(string(want)) {
					t.Fatalf("%s, %s and %s gave\n%s", base, ours, theirs, got.Data)
				}
			}
		}
	}
}

func TestAMergeTakesTheBlockThatTheirCommentsNeed(t *testing.T) {
	got := mergeOf(t, "class: a.B\nS: {H: 7, A: 1}\n", "class: a.B\nS: {H: 8, A: 1}\n", "class: a.B\nS:\n  H: 7 # hp\n  A: 4 # ar\n")
	if want := "class: a.B\nS:\n  H: 8 # hp\n  A: 4 # ar\n"; string(got.Data) != want {
		t.Errorf("got\n%s", got.Data)
	}
}
