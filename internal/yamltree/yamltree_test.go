package yamltree

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/marrow/marrow/internal/wire"
)

type fataler interface{ Fatalf(string, ...any) }

func mustParse(t fataler, source string) *File {
	f, err := ParseToEdit("f", []byte(source), wire.Limits{})
	if err != nil {
		t.Fatalf("%v in\n%s", err, source)
	}
	return f
}

func mustPrint(t fataler, f *File, root *Node) string {
	out, err := f.Print(root, wire.Limits{})
	if err != nil {
		t.Fatalf("%v for %s", err, root)
	}
	return string(out)
}

// bare returns n as if it came from no file.
func bare(n *Node) *Node {
	if n == nil {
		return nil
	}
	fresh := &Node{Kind: n.Kind, Quoted: n.Quoted, Binary: n.Binary, Value: n.Value}
	for _, e := range n.Entries {
		fresh.Entries = append(fresh.Entries, Entry{Key: bare(e.Key), Value: bare(e.Value)})
	}
	return fresh
}

const sample = `# The head.
---
name:   'it''s'   # aligned
é: "a \" b"

# A heading.
empty:
flow: { a: 1, b: [x,y] }  # after
list:
- one # first
# Between.
- k: 1
  l: 2
-   - deep
    - deeper
lines: [
    p, # about p
    q,
]
text: |
    some # lines

    here
long: one
    two
nested:    # a block
    inner:
        x: -1
    # A foot.
bin: !!binary aGk=
# The tail.
`

func TestAChangeTouchesOnlyItsOwnText(t *testing.T) {
	for _, c := range [][2]string{
		{"'it''s'", "other"}, {`"a \" b"`, "1"}, {"empty:", "empty: 5"}, {"a: 1,", "a: 2,"}, {"[x,y]", "[x,y,z]"}, {"[x,y]", "[y]"},
		{"a: 1, ", ""}, {"[x,y] }", "[x,y], c: 3 }"}, {"- one", "- uno"}, {"l: 2", "l: 3"}, {"  l: 2\n", "  l: 2\n  m: [1, 2]\n"},
		{"- deep\n", "- shallow\n"}, {"- deeper\n", "- deeper\n- last\n"}, {"    q,\n", "    q,\n    r,\n"}, {"    q,\n", ""}, {"p,", "o,"},
		{"    p, # about p\n", ""}, {"here", "there"}, {"one\n    two", "three"}, {"x: -1", "x: -2"}, {"x: -1\n", "x: -1\n        z: 0\n"},
		{"empty:\n", ""}, {"é: \"a \\\" b\"\n", ""}, {"- one # first\n", ""}, {"aGk=\n", "aGk=\nnew:\n    k: |-\n        a\n        b\n"},
	} {
		want := strings.Replace(sample, c[0], c[1], 1)
		f := mustParse(t, sample)
		if got := mustPrint(t, f, Update(f.Root, bare(mustParse(t, want).Root))); got != want {
			t.Errorf("changing %q to %q gave\n%s", c[0], c[1], got)
		}
	}
}

func TestEncodingAndLineEndsStay(t *testing.T) {
	utf16 := func(s string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
		return encoded
	}
	crlf := func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }
	for _, as := range []func(string) string{crlf, utf16, func(s string) string { return "\uFEFF" + crlf(s) }} {
		want := as(strings.Replace(sample, "l: 2", "l: 3", 1))
		f := mustParse(t, as(sample))
		if !Equal(f.Root, mustParse(t, sample).Root) {
			t.Errorf("read %s", f.Root)
		}
		if got := mustPrint(t, f, Update(f.Root, bare(mustParse(t, want).Root))); got != want {
			t.Errorf("got %q", got)
		}
	}
}

func TestMistakes(t *testing.T) {
	for source, want := range map[string]string{
		"a: 1\nb: &x 2":                  "f:2: anchors and aliases",
		"a: 1\nb: *x":                    "f:2: anchors and aliases",
		"a:\n\tb: 1":                     "f:2: the line is indented with a tab",
		"a: 1\nb: c: d":                  "f:2: mapping values",
		"a: 1\nb:2\nc: 3":                `f:2: want a key and ": "`,
		"a: [1,\nb: 2\n":                 "that begins at line 1",
		"a: 1\nb: caf\xe9":               "f:2: this is not UTF-8",
		"a: 1\nb: \x01":                  "f:2: ",
		"a: 1\n---\nb: 2":                "f:2: a second document",
		"a:\u00a01\nb: 2":                "f:1: there is a no-break space",
		"```yaml\na: 1":                  "f:1: a key or a value can't begin with",
		"a: !shout x":                    "f:1: the tag !shout",
		"a: !!binary x":                  "f:1: what follows !!binary",
		"a: 1\n<<<<<<< ours\nb: 1\n====": "f:2: a merge left a conflict",
	} {
		_, err := Parse("f", []byte(source), wire.Limits{})
		if !errors.Is(err, wire.ErrCorrupt) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", source, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	for source, limits := range map[string]wire.Limits{
		strings.Repeat("[", 1e6):                {},
		strings.Repeat("- ", 1e5):               {},
		"a: [[[[1]]]]":                          {Nesting: 3},
		"a: 12345":                              {Size: 7},
		"[" + strings.Repeat("1,", 1000) + "1]": {Memory: 100_000},
	} {
		if _, err := Parse("f", []byte(source), limits); !errors.Is(err, wire.ErrLimit) || errors.Is(err, wire.ErrCorrupt) {
			t.Errorf("%.20q: got %v", source, err)
		}
	}
}

func trees(depth int) *rapid.Generator[*Node] {
	awkward := rapid.SampledFrom([]string{"", "no", "~", "010", "a: b", "a #b", "x\ny", "x\ny\n", " x", "- a", "\xff", "\u2028", "removed", "a,b", strings.Repeat("k", 1100)})
	scalars := rapid.Map(rapid.OneOf(awkward, rapid.StringN(0, 5, -1)), Text)
	if depth == 0 {
		return scalars
	}
	inner := trees(depth - 1)
	return rapid.OneOf(scalars, rapid.Custom(func(t *rapid.T) *Node {
		if rapid.Bool().Draw(t, "list") {
			return NewList(rapid.SliceOfN(inner, 0, 4).Draw(t, "elements")...)
		}
		n := &Node{Kind: Mapping, Spread: rapid.Bool().Draw(t, "spread")}
		for _, key := range rapid.SliceOfNDistinct(trees(min(depth-1, 1)), 0, 4, (*Node).String).Draw(t, "keys") {
			n.Entries = append(n.Entries, Entry{Key: key, Value: inner.Draw(t, "value")})
		}
		return n
	}))
}

func TestAnyTreeComesBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := &File{}
		for range 3 {
			want := NewMapping(Pair("root", trees(3).Draw(t, "tree")))
			f = mustParse(t, mustPrint(t, f, Update(f.Root, want)))
			if !sameValue(f.Root, want) {
				t.Fatalf("got %s, want %s", f.Root, want)
			}
		}
	})
}

func FuzzEdit(f *testing.F) {
	f.Add(sample, "name: x\nlist: [one, {k: 2}]\nlines: [q]")
	f.Add("? [a]\n: !!map\n  b: [c: d, {e}]\n", "{[a]: {b: [{c: 1}]}}")
	f.Fuzz(func(t *testing.T, a, b string) {
		old, errOld := ParseToEdit("a", []byte(a), wire.Limits{Nesting: 50})
		fresh, errFresh := ParseToEdit("b", []byte(b), wire.Limits{Nesting: 50})
		if errOld != nil || errFresh != nil || !isWritable(old.Root) || !isWritable(fresh.Root) {
			return
		}
		mustPrint(t, old, Update(old.Root, bare(fresh.Root)))
		m := &Merger{Identity: func(Entry) string { return "" }, IsReference: func(n *Node) bool { return n.Kind == Scalar }}
		file, root := m.Merge(old, old, fresh)
		if m.Conflicts > 0 || !sameValue(root, fresh.Root) {
			t.Fatalf("merging one side's changes gave %s", root)
		}
		mustPrint(t, file, root)
	})
}

// isWritable reports whether root is a mapping with no key that is empty or repeated.
func isWritable(root *Node) bool {
	var sound func(n *Node) bool
	sound = func(n *Node) bool {
		keys := map[string]bool{"": true}
		for _, e := range n.Entries {
			if !sound(e.Value) || e.Key != nil && (keys[e.Key.String()] || e.Key.Kind != Scalar) {
				return false
			}
			if e.Key != nil {
				keys[e.Key.String()] = true
			}
		}
		return true
	}
	return root != nil && root.Kind == Mapping && len(root.Entries) > 0 && sound(root)
}
