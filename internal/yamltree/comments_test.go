package yamltree

import (
	"strings"
	"testing"

	"github.com/marrow/marrow/internal/wire"
)

func TestCommentsFollowWhatTheyAreAbout(t *testing.T) {
	for _, c := range [][2]string{
		{"a: | # why\n  x\n  y\nb: 1\n", "a: z # why\nb: 1\n"},
		{"a: | # why\n  x\n  y\n", "a: z # why\n"},
		{"a: >-  # why\n  x\n", "a: |  # why\n  x\n  z\n"},
		{"m:\n  # one\n  a: 1\n  # two\n  b: 2\n", "m:\n  # two\n  b: 2\n"},
		{"l:\n  # one\n  - a\n  # two\n  - b\n", "l:\n  # two\n  - b\n"},
		{"l:\n  # all\n\n  # one\n  - a\n  # two\n  - b\n", "l:\n  # all\n\n  # two\n  - b\n"},
		{"l:\n  # all\n  - a\n  - b\n", "l:\n  # all\n  - b\n"},
	} {
		f := mustParse(t, c[0])
		if got := mustPrint(t, f, Update(f.Root, bare(mustParse(t, c[1]).Root))); got != c[1] {
			t.Errorf("%q became %q, want %q", c[0], got, c[1])
		}
	}
}

func TestAMarkNeverSwallowsAValue(t *testing.T) {
	for _, source := range []string{"a: 1\nb: !", "a: 1\nb: ! x", "a: 1\nb: [! ]", "a: 1\nb: #ff0000\nc: 1", "a: 1\nb: #\n"} {
		_, err := Parse("f", []byte(source), wire.Limits{})
		if err == nil || !strings.HasPrefix(err.Error(), "f:2: ") || !strings.Contains(err.Error(), "in quotes") {
			t.Errorf("%q: got %v", source, err)
		}
	}
	mustParse(t, "a: # none yet\nb: #list\n  - 1\nc: 1 #one\nd:\n#e:1\n")
}
