package yamltree

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/marrow/marrow/internal/text"
)

var (
	conflictMark = regexp.MustCompile(`(?m)^<{7,}( |$)`)
	// Text that is pasted from a web page has these where YAML needs a space.
	noBreakSpace = regexp.MustCompile(`(?m)^ *(\w+:|-)?\x{A0}`)
)

// syntaxMistake words the library's error for someone who may be new to YAML.
func (f *File) syntaxMistake(err error) *Mistake {
	if at := conflictMark.FindStringIndex(f.source); at != nil {
		return &Mistake{f.Name, f.lineAt(at[0]), errors.New("a merge left a conflict here; keep one side, and remove the marks")}
	}
	cause, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return &Mistake{f.Name, 1, errors.New(text.Safe(err.Error()))}
	}
	line, message := cause.Mark.Line, text.Safe(cause.Message)
	if line == 0 {
		line = f.lineAt(max(strings.IndexFunc(f.source, isControl), 0))
	}
	lines := strings.Split(strings.TrimSuffix(f.source, "\n"), "\n")
	line = min(line, len(lines))
	switch hardSpace := noBreakSpace.FindStringIndex(f.source); {
	case hardSpace != nil && f.lineAt(hardSpace[0]) <= line:
		line, message = f.lineAt(hardSpace[0]), "there is a no-break space (U+00A0) here; type a plain space"
	case strings.HasPrefix(strings.TrimLeft(lines[line-1], " "), "\t"):
		message = "the line is indented with a tab; use spaces"
	case strings.Contains(message, "mapping values are not allowed"):
		message += `; check the indent, or put text that has ": " in it in quotes`
	case strings.Contains(message, "cannot start any token"):
		message = "a key or a value can't begin with `, @ or %; remove that, or put the text in quotes"
	case strings.Contains(message, "unknown anchor"):
		message = "anchors and aliases are not allowed; put text that begins with * in quotes"
	case strings.Contains(message, "could not find expected ':'"):
		line, message = cause.ContextMark.Line, `want a key and ": " before a value`
	case cause.ContextMark.Line > 0 && cause.ContextMark.Line < line:
		message += fmt.Sprintf(" (%s that begins at line %d)", cause.ContextMsg, cause.ContextMark.Line)
	}
	return &Mistake{f.Name, line, errors.New(message)}
}

func (f *File) lineAt(offset int) int { return strings.Count(f.source[:offset], "\n") + 1 }

func isControl(r rune) bool {
	return r < ' ' && r != '\n' && r != '\t' || r >= 0x7f && r < 0xa0 && r != 0x85
}
