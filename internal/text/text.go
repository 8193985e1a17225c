package text

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Safe returns s if all of it is printable, and otherwise s as a quoted Go
// string, so that it can't move a terminal's cursor or forge a line.
func Safe(s string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return s
	}
	return strconv.Quote(s)
}

// Short is [Safe] for a path or a name that may be too long for a message.
func Short(s string) string {
	if len(s) > 200 {
		s = strings.ToValidUTF8(s[:200], "") + "..."
	}
	return Safe(s)
}

// Position returns the line and column, both counted from 1, of the character
// at a byte offset. An offset outside data stands for the nearest end.
func Position(data []byte, offset int) (line, column int) {
	before := data[:min(max(offset, 0), len(data))]
	lineStart := bytes.LastIndexByte(before, '\n') + 1
	return bytes.Count(before, []byte("\n")) + 1, utf8.RuneCount(before[lineStart:]) + 1
}
