package yamltree

import (
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// A writtenNode is how a node stood in its file.
type writtenNode struct {
	original *Node  // text is of this one, and not of a changed copy
	text     string // from its first character to its last
	// inFlow says that it stood within brackets, and isFlow that it has its own.
	inFlow, isFlow bool
	// indent is the column of the block entry that it stood in.
	indent int
	// deeper is how far a block's entries stood to the right of that.
	deeper int
	// lastComma and beforeClose are what a flow had after its last entry.
	lastComma   bool
	beforeClose string
}

// A writtenEntry is how an entry stood in its file.
type writtenEntry struct {
	key, value *Node  // text and gap are of these
	text       string // to the end of its last line in a block, and of its value in a flow
	inFlow     bool
	column     int
	// above is the blank and comment lines before it. In a flow it is all
	// that comes after the previous entry's comma and comment.
	above string
	// gap is what stood between the key and a value on the same line, colon included.
	gap string
	// beside is the rest of its line: spaces and a comment.
	beside string
	// afterBar is the comment on the line that begins a text of several lines.
	afterBar string
	// conflict, if set, is printed in its place. The entry's key and value are those of either side.
	conflict *conflict
}

// A layout finds where nodes end, and what stands between them. The library
// says only where they begin. Text that it misjudges costs a file its layout
// and never a value, since [File.Print] checks its result.
type layout struct {
	source string
	// The last position that was asked for. Nodes are visited in order, so finding all is linear.
	line, column, offset int
	step                 int
}

func (f *File) keepLayout(root *yaml.Node) {
	if !strings.HasSuffix(f.source, "\n") && f.source != "" {
		f.source += "\n"
	}
	if root == nil {
		f.head = f.source
		return
	}
	l := &layout{source: f.source, line: 1, column: 1}
	start := l.start(root)
	if f.Root.Kind != Scalar && !isFlow(root) {
		start = l.lineStart(start)
	}
	end := l.node(f.Root, root, within{from: start})
	f.head, f.tail, f.step = l.slice(0, start), l.slice(end, len(l.source)), l.step
}

// within describes the place of a node.
type within struct {
	flow   bool
	indent int
	from   int // where the comments above a block's first entry may begin
}

func isFlow(n *yaml.Node) bool { return n.Style&yaml.FlowStyle != 0 }

func isBlock(n *yaml.Node) bool { return n.Kind != yaml.ScalarNode && !isFlow(n) }

func isLines(n *yaml.Node) bool { return n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 }

func isEmpty(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Value == "" && n.Style == 0 }

func (l *layout) slice(from, to int) string {
	to = min(to, len(l.source))
	return l.source[min(from, to):to]
}

func (l *layout) at(offset int) byte {
	if offset >= len(l.source) {
		return 0
	}
	return l.source[offset]
}

func (l *layout) start(n *yaml.Node) int {
	for l.offset < len(l.source) && (l.line < n.Line || l.line == n.Line && l.column < n.Column) {
		r, size := utf8.DecodeRuneInString(l.source[l.offset:])
		l.offset += size
		l.column++
		if r == '\n' || r == '\u0085' || r == '\u2028' || r == '\u2029' {
			l.line, l.column = l.line+1, 1
		}
	}
	return l.offset
}

func (l *layout) lineStart(offset int) int {
	return strings.LastIndexByte(l.slice(0, offset), '\n') + 1
}

// skip passes over any of the characters.
func (l *layout) skip(offset int, characters string) int {
	for offset < len(l.source) && strings.IndexByte(characters, l.source[offset]) >= 0 {
		offset++
	}
	return offset
}

// skipTo stops at the first of the characters.
func (l *layout) skipTo(offset int, characters string) int {
	if at := strings.IndexAny(l.slice(offset, len(l.source)), characters); at >= 0 {
		return offset + at
	}
	return len(l.source)
}

// skipBlank passes over spaces, line breaks and comments.
func (l *layout) skipBlank(offset int) int {
	offset = l.skip(offset, " \t\n")
	for l.at(offset) == '#' {
		offset = l.skip(l.skipTo(offset, "\n"), " \t\n")
	}
	return offset
}

// node records how n was written, and returns where it ends. For a block that is the end of a line.
func (l *layout) node(n *Node, from *yaml.Node, in within) (end int) {
	start := l.start(from)
	content := start
	if l.at(start) == '!' && !isBlock(from) {
		content = l.skipBlank(l.skipTo(start, " \t\n"))
	}
	n.written = &writtenNode{original: n, inFlow: in.flow, isFlow: isFlow(from), indent: in.indent}
	switch {
	case n.Kind == Scalar:
		end = l.scalarEnd(from, content)
	case isFlow(from):
		end = l.flow(n, from, content, in.indent)
	default:
		end = l.block(n, from, in)
	}
	n.written.text = l.slice(start, end)
	return end
}

func (l *layout) scalarEnd(n *yaml.Node, at int) int {
	switch {
	case n.Style&yaml.DoubleQuotedStyle != 0:
		at = l.skipTo(at+1, `\"`)
		for l.at(at) == '\\' {
			at = l.skipTo(at+2, `\"`)
		}
		return at + 1
	case n.Style&yaml.SingleQuotedStyle != 0:
		at = l.skipTo(at+1, "'")
		for l.at(at+1) == '\'' {
			at = l.skipTo(at+2, "'")
		}
		return at + 1
	case isLines(n):
		at = l.skipTo(at, "\n")
	}
	// What is left has no escapes, so its words stand in the file as they are.
	for word := range strings.FieldsFuncSeq(n.Value, func(r rune) bool { return r == ' ' || r == '\t' || r == '\n' }) {
		at = l.skip(at, " \t\n") + len(word)
	}
	if isLines(n) {
		return l.skipTo(at, "\n")
	}
	return at
}

// parts returns the library's nodes for entry i. The key is nil in a list.
func parts(from *yaml.Node, i int) (key, value *yaml.Node) {
	if from.Kind == yaml.SequenceNode {
		return nil, from.Content[i]
	}
	return from.Content[2*i], from.Content[2*i+1]
}

func (l *layout) block(n *Node, from *yaml.Node, in within) (end int) {
	next := in.from
	for i := range n.Entries {
		e := &n.Entries[i]
		key, value := parts(from, i)
		start := l.skipBlank(next)
		if i == 0 && l.at(start) == '!' && from.Style&yaml.TaggedStyle != 0 {
			start = l.skipBlank(l.skipTo(start, " \t\n"))
		}
		lineStart := l.lineStart(start)
		w := &writtenEntry{key: e.Key, value: e.Value, column: start - lineStart, above: l.slice(next, lineStart)}
		end = l.blockEntry(e, w, key, value, start)
		w.text, e.written, next = l.slice(start, end), w, end+1
	}
	n.written.deeper = n.Entries[0].written.column - in.indent
	if l.step == 0 && n.Kind == Mapping && in.from == l.lineStart(in.from) {
		l.step = max(n.written.deeper, 0)
	}
	return end
}

func (l *layout) blockEntry(e *Entry, w *writtenEntry, key, value *yaml.Node, start int) (end int) {
	keyEnd, afterMark := start, start+len("-")
	if key != nil {
		keyEnd = l.node(e.Key, key, within{indent: w.column, from: start + len("?")})
		afterMark = l.afterColon(keyEnd)
	}
	in := within{indent: w.column, from: afterMark}
	sameLine := l.skipBlank(afterMark) < l.skipTo(afterMark, "\n")
	if !sameLine {
		lineEnd := l.skipTo(afterMark, "\n")
		w.beside, in.from = l.slice(afterMark, lineEnd), lineEnd+1
		if isEmpty(value) {
			return lineEnd
		}
	} else if !isBlock(value) {
		w.gap = l.slice(keyEnd, l.skipBlank(afterMark))
	}
	if isLines(value) {
		w.afterBar = l.commentAfter(l.skipBlank(afterMark))
	}
	valueEnd := l.node(e.Value, value, in)
	end = l.skipTo(valueEnd, "\n")
	if !isBlock(value) {
		w.beside += l.slice(valueEnd, end)
	}
	return end
}

// commentAfter returns the comment, with the spaces before it, on a line that has no quotes.
func (l *layout) commentAfter(offset int) string {
	line := l.slice(offset, l.skipTo(offset, "\n"))
	before, _, hasComment := strings.Cut(line, "#")
	if !hasComment {
		return ""
	}
	return line[len(strings.TrimRight(before, " \t")):]
}

// afterColon returns keyEnd for a key that has no colon, and so no value.
func (l *layout) afterColon(keyEnd int) int {
	if colon := l.skipBlank(keyEnd); l.at(colon) == ':' {
		return colon + 1
	}
	return keyEnd
}

func (l *layout) flow(n *Node, from *yaml.Node, open, indent int) (end int) {
	// A mapping of one pair in a list needs no braces.
	bare := n.Kind == Mapping && len(n.Entries) > 0 && l.at(open) != '{'
	next := open + 1
	if bare {
		next = open
	}
	for i := range n.Entries {
		e := &n.Entries[i]
		key, value := parts(from, i)
		start := l.skipBlank(next)
		w := &writtenEntry{key: e.Key, value: e.Value, inFlow: true, column: indent, above: l.slice(next, start)}
		end = l.flowEntry(e, w, key, value, start)
		w.text, e.written = l.slice(start, end), w
		if bare {
			return end
		}
		next = end
		comma := l.skipBlank(end)
		n.written.lastComma = l.at(comma) == ','
		if n.written.lastComma {
			next = comma + 1
		}
		if comment := l.skip(next, " \t"); l.at(comment) == '#' {
			w.beside = l.slice(next, l.skipTo(comment, "\n"))
			next += len(w.beside)
		}
	}
	closing := l.skipBlank(next)
	n.written.beforeClose = l.slice(next, closing)
	return closing + 1
}

func (l *layout) flowEntry(e *Entry, w *writtenEntry, key, value *yaml.Node, start int) (end int) {
	in := within{flow: true, indent: w.column}
	end = start
	if key != nil {
		keyEnd := l.node(e.Key, key, in)
		end = l.afterColon(keyEnd)
		if !isEmpty(value) {
			w.gap = l.slice(keyEnd, l.skipBlank(end))
		}
	}
	if isEmpty(value) {
		return end
	}
	return l.node(e.Value, value, in)
}
