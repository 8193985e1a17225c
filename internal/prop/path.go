package prop

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

// MaxPathLength is the longest property path, in bytes.
const MaxPathLength = 10_000

// Path leads from an object to a value: Stats.Rolls[2], Target.Bag["rope"].
type Path []Step

// Step is one part of a [Path]: a property if Name is set, else a map's entry
// if KeyType is, and else an element.
type Step struct {
	Name    string
	Index   int
	KeyType *core.Type
	Key     mem.Addr

	// written is what stood in the brackets of a parsed step, with any quotes.
	// What it means depends on the value that it is applied to.
	written string
}

// ParsePath reads a path. Spaces around its parts don't count. With an error, it
// returns the steps before the mistake.
func ParsePath(source string) (Path, error) {
	if len(source) > MaxPathLength {
		return nil, fmt.Errorf("a path of %d bytes is over the limit of %d", len(source), MaxPathLength)
	}
	path := make(Path, 0, 1+strings.Count(source, ".")+strings.Count(source, "["))
	for rest := "." + strings.TrimSpace(source); rest != ""; {
		cut := cutName
		if rest[0] == '[' {
			cut = cutBrackets
		}
		step, after, err := cut(rest)
		if err != nil {
			return path, err
		}
		path, rest = append(path, step), after
	}
	return path, nil
}

func cutName(source string) (step Step, rest string, err error) {
	end := 1 + strings.IndexAny(source[1:], ".[")
	if end == 0 {
		end = len(source)
	}
	name := strings.TrimSpace(source[1:end])
	if source[0] != '.' || name == "" {
		return Step{}, "", fmt.Errorf("want a property's name at %q", source)
	}
	return Step{Name: name}, source[end:], nil
}

func cutBrackets(source string) (step Step, rest string, err error) {
	inside := strings.TrimSpace(source[1:])
	quoted, _ := strconv.QuotedPrefix(inside)
	bare, rest, closed := strings.Cut(inside[len(quoted):], "]")
	bare = strings.TrimSpace(bare)
	if !closed || quoted != "" && bare != "" {
		return Step{}, "", fmt.Errorf("want an index or key in brackets at %q", source)
	}
	return Step{written: cmp.Or(quoted, bare, `""`)}, strings.TrimSpace(rest), nil
}

// unquoted returns the text of a parsed step.
func (s Step) unquoted() string {
	if text, err := strconv.Unquote(s.written); err == nil {
		return text
	}
	return s.written
}

// AsIndex returns the step as an index, or -1 if it is none.
func (s Step) AsIndex() int {
	if s.written == "" {
		return s.Index
	}
	if i, err := strconv.Atoi(s.unquoted()); err == nil {
		return i
	}
	return -1
}

// Bounds reads a step that is written as [2:5].
func (s Step) Bounds() (from, to int, ok bool) {
	before, after, _ := strings.Cut(s.written, ":")
	from, fromErr := strconv.Atoi(strings.TrimSpace(before))
	to, toErr := strconv.Atoi(strings.TrimSpace(after))
	return from, to, fromErr == nil && toErr == nil
}

// Text spells the path so that [ParsePath] reads it. Its keys may name objects of the heap.
func (p Path) Text(heap *core.Heap) string {
	return strings.TrimPrefix(p.spell(func(s Step) string { return KeyText(heap, s.KeyType, s.Key) }), ".")
}

// Brief is [Path.Text] as a person would type it: Bag[rope], and enums by name.
func (p Path) Brief(heap *core.Heap) string {
	return strings.TrimPrefix(p.spell(func(s Step) string { return briefKey(heap, s.KeyType, s.Key) }), ".")
}

// Tail spells the rest of a path, for an error.
func (p Path) Tail() string {
	return p.spell(func(s Step) string { return KeyText(nil, s.KeyType, s.Key) })
}

func (p Path) spell(keyText func(Step) string) string {
	var b strings.Builder
	for _, s := range p {
		switch {
		case s.Name != "":
			b.WriteString("." + s.Name)
		case s.KeyType != nil:
			b.WriteString("[" + keyText(s) + "]")
		case s.written != "":
			b.WriteString("[" + s.written + "]")
		default:
			b.WriteString("[" + strconv.Itoa(s.Index) + "]")
		}
	}
	return b.String()
}
