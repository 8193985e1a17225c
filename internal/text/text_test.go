package text

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestSafe(t *testing.T) {
	for in, want := range map[string]string{
		"":           "",
		`Épée "1" \`: `Épée "1" \`,
		"a\x1b[2J":   `"a\x1b[2J"`,
		"a\nb":       `"a\nb"`,
		"a\u202eb":   `"a\u202eb"`,
		"\x9b":       `"\x9b"`,
	} {
		if got := Safe(in); got != want {
			t.Errorf("Safe(%q) = %s, want %s", in, got, want)
		}
	}
}

func TestPosition(t *testing.T) {
	data := []byte("ab\r\néx\n")
	for offset, want := range map[int][2]int{-1: {1, 1}, 1: {1, 2}, 4: {2, 1}, 6: {2, 2}, 99: {3, 1}} {
		if line, column := Position(data, offset); [2]int{line, column} != want {
			t.Errorf("offset %d is at %d:%d, want %v", offset, line, column, want)
		}
	}
}

func TestSuggest(t *testing.T) {
	long := strings.Repeat("a", maxSuggested)
	candidates := []string{"Health", "Wealth", "Speed", "X", "min", "max", "Größe", "bad\x1b", long}
	for name, want := range map[string]string{
		"Helth": "Health", "HEALTH": "Health", "Haelht": "Health", "Zealth": "Health", "Welth": "Wealth",
		"x": "X", "mni": "min", "größ": "Größe", "bad": `"bad\x1b"`, long[1:] + "b": long,
		"Y": "", "Armour": "", "Speed": "", "": "", long + "a": "",
	} {
		if want != "" {
			want = "; did you mean " + want + "?"
		}
		for range 2 {
			if got := Suggest(name, candidates); got != want {
				t.Errorf("Suggest(%q) = %q, want %q", name, got, want)
			}
			slices.Reverse(candidates)
		}
	}
}

func FuzzMessages(f *testing.F) {
	f.Add("Helth", "Health")
	f.Add("a\x1b\xff", "a\x1b\xffb")
	f.Fuzz(func(t *testing.T, name, candidate string) {
		message := Safe(name) + Suggest(name, []string{candidate})
		if !utf8.ValidString(message) || strings.ContainsFunc(message, func(r rune) bool { return !strconv.IsPrint(r) }) {
			t.Errorf("%q is not printable", message)
		}
	})
}

func ExampleSuggest() {
	fmt.Println("no property Helth" + Suggest("Helth", []string{"Speed", "Health"}))
	// Output: no property Helth; did you mean Health?
}

func TestSuggestTriesTheLastPart(t *testing.T) {
	for typed, want := range map[string]string{"Bat": "g.Bat", "actr": "keep.Actor", "Cat": "cat", "Dog": ""} {
		if got := Suggest(typed, []string{"g.Bat", "keep.Actor", "a.Cat", "cat"}); strings.Trim(strings.TrimPrefix(got, "; did you mean "), "?") != want {
			t.Errorf("%s: got %q, want %s", typed, got, want)
		}
	}
}
