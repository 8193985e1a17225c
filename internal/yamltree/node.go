package yamltree

import (
	"encoding/base64"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Kind is the shape of a [Node].
type Kind uint8

// The kinds of node.
const (
	Scalar Kind = iota
	List
	Mapping
)

// Node is one value. A scalar is text, whatever it looks like.
type Node struct {
	Kind Kind
	// Quoted marks a scalar that is sure to be text, and so is no word such as null.
	Quoted bool
	// Binary marks a scalar that is written in base64. Value is decoded.
	Binary bool
	// Spread asks for a new mapping to have a line for each entry, however short they are.
	Spread bool
	// Missing marks the value of a key that stands alone in braces, as b does in {a: 1, b}.
	Missing bool
	// Line is 0 for a node that comes from no file.
	Line    int32
	Value   string
	Entries []Entry

	written *writtenNode
}

// Entry is a key and its value, or with no key an element of a list.
type Entry struct {
	Key, Value *Node

	written *writtenEntry
}

// Word returns a scalar that is written without quotes if it can be.
func Word(value string) *Node { return &Node{Value: value} }

// Null returns the word null.
func Null() *Node { return Word("null") }

// Text returns a scalar that every reader of YAML takes for that string.
func Text(value string) *Node {
	if !utf8.ValidString(value) {
		return Bytes([]byte(value))
	}
	return &Node{Value: value, Quoted: !isPlainText(value)}
}

// Bytes returns a scalar that is written in base64.
func Bytes(data []byte) *Node { return &Node{Value: string(data), Binary: true, Quoted: true} }

// NewList returns a list of the nodes.
func NewList(elements ...*Node) *Node {
	list := &Node{Kind: List, Entries: make([]Entry, len(elements))}
	for i, element := range elements {
		list.Entries[i].Value = element
	}
	return list
}

// NewMapping returns a mapping of the entries.
func NewMapping(entries ...Entry) *Node { return &Node{Kind: Mapping, Entries: entries} }

// Pair returns an entry whose key is a [Word].
func Pair(key string, value *Node) Entry { return Entry{Key: Word(key), Value: value} }

// With returns n with other entries, laid out as n is.
func (n *Node) With(entries []Entry) *Node {
	if slices.Equal(n.Entries, entries) {
		return n
	}
	changed := *n
	changed.Entries = entries
	return &changed
}

// With returns e with another key or value, and the same comments.
func (e Entry) With(key, value *Node) Entry {
	e.Key, e.Value = key, value
	return e
}

// IsWord reports whether n is the scalar word, without quotes. n may be nil.
func (n *Node) IsWord(word string) bool {
	return n != nil && n.Kind == Scalar && !n.Quoted && n.Value == word
}

// IsNull reports whether n is empty, or one of YAML's words for nothing.
func (n *Node) IsNull() bool {
	return n.IsWord("") || n.IsWord("null") || n.IsWord("~") || n.IsWord("Null") || n.IsWord("NULL")
}

// Find returns the entry of a mapping that has a scalar key, or else a zero one. n may be nil.
func (n *Node) Find(key string) Entry {
	if n != nil && n.Kind == Mapping {
		for _, e := range n.Entries {
			if e.Key.Value == key && e.Key.Kind == Scalar {
				return e
			}
		}
	}
	return Entry{}
}

// Get returns the value of what [Node.Find] finds, or nil.
func (n *Node) Get(key string) *Node { return n.Find(key).Value }

// Scalars calls visit for each scalar in n, keys included.
func (n *Node) Scalars(visit func(*Node)) {
	if n.Kind == Scalar {
		visit(n)
	}
	for _, e := range n.Entries {
		if e.Key != nil {
			e.Key.Scalars(visit)
		}
		e.Value.Scalars(visit)
	}
}

// Equal reports whether a and b say the same in the same order, however they are laid out.
func Equal(a, b *Node) bool {
	switch {
	case a == b:
		return true
	case a == nil || b == nil || a.Kind != b.Kind:
		return false
	case a.Kind == Scalar:
		return a.Value == b.Value && (a.Quoted == b.Quoted || !isSpecialWord(a.Value))
	}
	return slices.EqualFunc(a.Entries, b.Entries, func(x, y Entry) bool { return Equal(x.Key, y.Key) && Equal(x.Value, y.Value) })
}

// Removed is the word that stands for what is taken away from a base.
const Removed = "removed"

// isSpecialWord reports whether quotes may change what a scalar means to Marrow.
func isSpecialWord(value string) bool { return value == Removed || Word(value).IsNull() }

// String returns n on one line. Nodes that are [Equal] give the same.
func (n *Node) String() string {
	if n.Kind == Scalar && isPlainText(n.Value) {
		return n.Value
	}
	p := printer{canonical: true}
	p.inline(n, 0, true)
	return p.out.String()
}

// isPlainText reports whether value, without quotes, is a string to any reader and in any place.
func isPlainText(value string) bool {
	first, _ := utf8.DecodeRuneInString(value)
	if !unicode.IsLetter(first) && first != '/' && first != '_' {
		return false
	}
	if len(value) <= len(Removed) {
		switch strings.ToLower(value) {
		case "true", "false", "yes", "no", "on", "off", "y", "n", "null", Removed:
			return false
		}
	}
	return needsNoQuotes(value)
}

// needsNoQuotes reports whether value can be a plain scalar in any place.
func needsNoQuotes(value string) bool {
	if value == "" || value == "-" || strings.IndexByte(" #'!", value[0]) >= 0 || value[len(value)-1] == ' ' {
		return false
	}
	for _, mark := range [...]string{"- ", "---", "..."} {
		if strings.HasPrefix(value, mark) {
			return false
		}
	}
	return !strings.Contains(value, " #") && !strings.ContainsFunc(value, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(" _-+./#()'!~", r)
	})
}

func decodeBase64(text string) ([]byte, error) {
	return base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), ""))
}

// Source returns n on one line, as [Parse] reads it back.
func (n *Node) Source() string {
	p := printer{tidy: true}
	p.inline(n, 0, true)
	return p.out.String()
}
