package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/marrow/marrow/internal/text"
)

// warn prints each line of err.
func (t *tool) warn(err error) {
	t.stdout.Flush() // keeps the two streams in order; run reports a failure
	for line := range strings.Lines(err.Error()) {
		line = strings.TrimSpace(line)
		if line != "" {
			fmt.Fprintln(t.stderr, "marrow:", text.Safe(line))
		}
	}
}

// printf prints a result. Strings in args may come from files, so they are made safe.
func (t *tool) printf(format string, args ...any) { safef(t.stdout, format, args...) }

func safef(w io.Writer, format string, args ...any) {
	for i, arg := range args {
		if s, isText := arg.(string); isText {
			args[i] = text.Safe(s)
		}
	}
	fmt.Fprintf(w, format, args...)
}

func (t *tool) printJSON(result any) error {
	data, err := json.MarshalIndent(result, "", "  ")
	if err == nil {
		fmt.Fprintf(t.stdout, "%s\n", safeJSON(data))
	}
	return err
}

// safeJSON escapes what encoding/json leaves for a terminal to act on, such as U+009B and U+202E.
func safeJSON(data []byte) (safe []byte) {
	for _, r := range string(data) {
		if r == '\n' || strconv.IsPrint(r) {
			safe = utf8.AppendRune(safe, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			safe = fmt.Appendf(safe, `\u%04x`, unit)
		}
	}
	return safe
}

// orEmpty keeps a nil list from being null in JSON.
func orEmpty[T any](list []T) []T { return append([]T{}, list...) }

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
