package yamltree

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/marrow/marrow/internal/wire"
)

const (
	// flowWidth is the longest that a new list or mapping gets on one line.
	flowWidth = 64
	// maxIndent is where blocks give way to brackets, so that deep values don't take quadratic space.
	maxIndent = 120
	// maxImplicitKey is within YAML's limit for a key that has no "?" before it.
	maxImplicitKey = 1000
)

// Print returns the file with root in place of its own. What comes from a
// file that was parsed to edit is written as it was, and so are the file's
// encoding and line ends. The result is checked to read back as root.
func (f *File) Print(root *Node, limits wire.Limits) ([]byte, error) {
	if root == f.Root && f.data != nil {
		return f.data, nil
	}
	var err error
	for _, tidy := range []bool{false, true} {
		out := f.print(root, &printer{tidy: tidy})
		var back *File
		back, err = Parse(f.Name, out, limits)
		if err == nil && Equal(back.Root, root) {
			return f.encode(out)
		}
	}
	return nil, cmp.Or(err, errors.New("the text would not read back as it was written"))
}

// PrintConflicts is [File.Print] for the result of a merge that has conflicts. Their marks have markSize characters.
func (f *File) PrintConflicts(root *Node, markSize int) ([]byte, error) {
	return f.encode(f.print(root, &printer{markSize: markSize}))
}

func (f *File) print(root *Node, p *printer) []byte {
	p.step = cmp.Or(f.step, 2)
	p.out.Grow(len(f.source))
	if p.tidy {
		p.comments(f.head, 0)
		p.block(root, 0, false)
		p.out.WriteByte('\n')
		p.comments(f.tail, 0)
		return p.out.Bytes()
	}
	p.out.WriteString(f.head)
	if p.isBlock(root, 0) {
		p.block(root, deeper(root, 0), false)
	} else {
		p.inline(root, 0, false)
	}
	p.out.WriteString(cmp.Or(f.tail, "\n"))
	return p.out.Bytes()
}

func (f *File) encode(out []byte) ([]byte, error) {
	if f.crlf {
		out = bytes.ReplaceAll(out, []byte("\n"), []byte("\r\n"))
	}
	switch {
	case bytes.HasPrefix(f.data, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM.NewEncoder().Bytes(out)
	case bytes.HasPrefix(f.data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(out)
	case bytes.HasPrefix(f.data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().Bytes(out)
	}
	return out, nil
}

type printer struct {
	out  bytes.Buffer
	step int
	// tidy lays everything out anew, and keeps only comments. It is for the
	// rare layouts that can't be kept. canonical drops comments and needless quotes too.
	tidy, canonical bool
	markSize        int
}

func (p *printer) keepsLayout() bool { return !p.tidy && !p.canonical }

func (p *printer) indent(column int) {
	for range column {
		p.out.WriteByte(' ')
	}
}

// shifted writes text with its lines after the first moved sideways.
func (p *printer) shifted(text string, by int) {
	if by == 0 {
		p.out.WriteString(text)
		return
	}
	first := true
	for line := range strings.Lines(text) {
		if !first && line != "\n" {
			spaces := len(line) - len(strings.TrimLeft(line, " "))
			p.indent(spaces + by)
			line = line[spaces:]
		}
		p.out.WriteString(line)
		first = false
	}
}

// comments writes the comments in text, each on a line of its own.
func (p *printer) comments(text string, column int) {
	for line := range strings.Lines(text) {
		if comment := strings.TrimSpace(line); strings.HasPrefix(comment, "#") {
			p.indent(column)
			p.out.WriteString(comment + "\n")
		}
	}
}

// deeper returns how far to the right of its parent's entries a block's own stand.
func deeper(n *Node, step int) int {
	if n.written != nil && !n.written.isFlow && n.written.deeper >= 0 {
		return n.written.deeper
	}
	return step
}

// isBlock reports whether n, in a block at column, gets a line for each entry.
func (p *printer) isBlock(n *Node, column int) bool {
	switch {
	case len(n.Entries) == 0:
		return false
	case p.markSize > 0 && hasConflict(n), p.tidy && column < maxIndent:
		return true
	case n.written != nil && len(n.written.original.Entries) > 0 && !p.tidy:
		return !n.written.isFlow
	}
	return column < maxIndent && (n.Spread || roomAfter(n, flowWidth) < 0)
}

// roomAfter returns what is left of room once n is written in brackets. It stops counting below 0.
func roomAfter(n *Node, room int) int {
	if n == nil {
		return room
	}
	if n.Spread || strings.Contains(n.Value, "\n") && !n.Binary {
		return -1
	}
	room -= len(n.Value) + len(", ")
	for _, e := range n.Entries {
		if room < 0 {
			break
		}
		room = roomAfter(e.Value, roomAfter(e.Key, room))
	}
	return room
}

// block writes the entries of n at column, and no line break after the last.
// If continues is set, the first goes on the line that has been begun.
func (p *printer) block(n *Node, column int, continues bool) {
	for i, e := range n.Entries {
		if i > 0 {
			p.out.WriteByte('\n')
		}
		if e.IsConflict() {
			p.conflict(e.written.conflict, column)
			continue
		}
		if i > 0 || !continues {
			p.above(e, column)
			p.indent(column)
		}
		p.blockEntry(e, column)
	}
}

func (p *printer) above(e Entry, column int) {
	switch w := e.written; {
	case w == nil:
	case p.keepsLayout() && !w.inFlow && w.column == column:
		p.out.WriteString(w.above)
	default:
		p.comments(w.above, column)
	}
}

// isAsWritten reports whether the entry's text can stand for it.
func (p *printer) isAsWritten(e Entry, inFlow bool) bool {
	w := e.written
	return w != nil && p.keepsLayout() && w.inFlow == inFlow && w.key == e.Key && w.value == e.Value
}

func (p *printer) blockEntry(e Entry, column int) {
	if p.isAsWritten(e, false) {
		p.shifted(e.written.text, column-e.written.column)
		return
	}
	mark, beside := "-", ""
	if e.written != nil {
		beside = e.written.beside
		if isNew(e.Value) || !p.keepsLayout() {
			beside += e.written.afterBar // or else the value's own text has it
		}
	}
	if e.Key != nil {
		mark = ":"
		if p.key(e.Key, column, false) {
			p.out.WriteByte('\n')
			p.indent(column)
		}
	}
	switch {
	case p.isBlock(e.Value, column):
		p.out.WriteString(mark)
		p.nestedBlock(e, column, beside)
	case p.keepsLayout() && isNew(e.Value) && fitsLiteral(e.Value):
		p.out.WriteString(mark)
		p.literal(e.Value.Value, column+p.step, beside)
	case e.Value.IsWord(""):
		p.out.WriteString(mark + beside)
	default:
		p.gap(e, mark+" ", false)
		p.inline(e.Value, column, false)
		p.out.WriteString(beside)
	}
}

func isNew(n *Node) bool { return n.written == nil }

func (p *printer) nestedBlock(e Entry, column int, beside string) {
	step := p.step
	if e.Key == nil {
		step = len("- ")
	}
	if kept := deeper(e.Value, step); p.keepsLayout() && (kept > 0 || e.Key != nil && e.Value.Kind == List) {
		step = kept
	}
	first := e.Value.Entries[0]
	hasComments := beside != "" || first.written != nil && strings.Contains(first.written.above, "#")
	continues := e.Key == nil && step > 1 && !hasComments && !first.IsConflict()
	if continues {
		p.indent(step - 1)
	} else {
		p.out.WriteString(beside + "\n")
	}
	p.block(e.Value, column+step, continues)
}

// key writes a key, and reports whether it is so long that it needed a "?".
func (p *printer) key(key *Node, column int, inFlow bool) (explicit bool) {
	start := p.out.Len()
	p.inline(key, column, inFlow)
	if p.out.Len()-start <= maxImplicitKey {
		return false
	}
	written := string(p.out.Bytes()[start:])
	p.out.Truncate(start)
	p.out.WriteString("? " + written)
	return true
}

// gap writes what stands before a value on the same line.
func (p *printer) gap(e Entry, usual string, inFlow bool) {
	w := e.written
	if w != nil && p.keepsLayout() && w.inFlow == inFlow && strings.HasSuffix(w.gap, " ") {
		usual = w.gap
	}
	p.out.WriteString(usual)
}

// fitsLiteral reports whether a scalar reads best, and safely, as lines below a "|".
func fitsLiteral(n *Node) bool {
	body := strings.TrimSuffix(n.Value, "\n")
	if n.Binary || !strings.Contains(body, "\n") || body != strings.TrimSpace(body) || strings.Contains(body, " \n") {
		return false
	}
	return !strings.ContainsFunc(body, func(r rune) bool { return r != '\n' && !strconv.IsPrint(r) })
}

func (p *printer) literal(value string, column int, beside string) {
	body, endsInBreak := strings.CutSuffix(value, "\n")
	p.out.WriteString(" |")
	if !endsInBreak {
		p.out.WriteByte('-')
	}
	p.out.WriteString(beside)
	p.shifted("\n"+body, column)
}

// inline writes a scalar, or a list or a mapping in brackets. column is that of the block entry that it is in.
func (p *printer) inline(n *Node, column int, inFlow bool) {
	w := n.written
	fits := w != nil && (w.isFlow || n.Kind == Scalar && (w.inFlow || !inFlow))
	switch {
	case fits && w.original == n && p.keepsLayout():
		p.shifted(w.text, column-w.indent)
	case n.Kind == Scalar:
		p.scalar(n)
	default:
		p.flow(n, column)
	}
}

func (p *printer) scalar(n *Node) {
	quoted := n.Quoted && (!p.canonical || isSpecialWord(n.Value))
	switch {
	case n.Binary && !p.canonical:
		fmt.Fprintf(&p.out, "!!binary %q", base64.StdEncoding.EncodeToString([]byte(n.Value)))
	case !quoted && (n.Value == "" || needsNoQuotes(n.Value)):
		p.out.WriteString(n.Value)
	default:
		// YAML has all of Go's escapes.
		p.out.Write(strconv.AppendQuote(p.out.AvailableBuffer(), n.Value))
	}
}

func (p *printer) flow(n *Node, column int) {
	brackets := "[]"
	if n.Kind == Mapping {
		brackets = "{}"
	}
	var w writtenNode
	if n.written != nil && n.written.isFlow && p.keepsLayout() && len(n.Entries) > 0 {
		w = *n.written
	}
	p.out.WriteByte(brackets[0])
	inComment := false
	for i, e := range n.Entries {
		p.flowSpace(w.spaceBefore(e, i), column, column-w.indent, inComment)
		p.flowEntry(e, column)
		if i < len(n.Entries)-1 || w.lastComma {
			p.out.WriteByte(',')
		}
		inComment = p.keepsLayout() && e.written != nil && strings.Contains(e.written.beside, "#")
		if inComment {
			p.out.WriteString(e.written.beside)
		}
	}
	p.flowSpace(w.beforeClose, column, column-w.indent, inComment)
	p.out.WriteByte(brackets[1])
}

// spaceBefore returns what goes before e, as entry i of a flow that was written as w.
func (w *writtenNode) spaceBefore(e Entry, i int) string {
	switch {
	case w.original == nil || len(w.original.Entries) == 0:
		return " "[:min(i, 1)]
	case e.written != nil && e.written.inFlow && strings.Contains(e.written.above, "\n"):
		return e.written.above
	}
	// Any other entry is spaced like the one that had its place, or the last.
	model := min(i, len(w.original.Entries)-1)
	space := w.original.Entries[model].written.above
	if at := strings.LastIndexByte(space, '\n'); at >= 0 {
		if i < len(w.original.Entries) && e.written != nil && e.written.inFlow {
			return " "[:min(i, 1)]
		}
		return space[at:]
	}
	if model == 0 && i > 0 {
		return " "
	}
	return space
}

func (p *printer) flowSpace(space string, column, shift int, inComment bool) {
	if inComment && !strings.HasPrefix(space, "\n") {
		p.out.WriteByte('\n')
		p.indent(column + p.step)
		return
	}
	p.shifted(space, shift)
}

func (p *printer) flowEntry(e Entry, column int) {
	if p.isAsWritten(e, true) {
		p.shifted(e.written.text, column-e.written.column)
		return
	}
	if e.Key != nil {
		p.key(e.Key, column, true)
		p.gap(e, ": ", true)
	}
	p.inline(e.Value, column, true)
}

func (p *printer) conflict(c *conflict, column int) {
	side := func(mark, label string, entries []Entry) {
		p.out.WriteString(strings.Repeat(mark, p.markSize) + label + "\n")
		if len(entries) > 0 {
			p.block(&Node{Entries: entries}, column, false)
			p.out.WriteByte('\n')
		}
	}
	side("<", " ours", c.ours)
	side("=", "", c.theirs)
	p.out.WriteString(strings.Repeat(">", p.markSize) + " theirs")
}
