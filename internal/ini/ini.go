package ini

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/textfile"
)

// File is a parsed ini file.
type File struct {
	name    string
	entries []Entry
}

// Entry is one value of a key. Its strings are spelt as in the file, without
// the key's prefix or the spaces around them.
type Entry struct {
	Section, Key, Value string
	Line                int
}

// A list has the indexes of one key's entries, by their comparable value.
type list map[string][]int

// A listName is a section and a key, in lower case.
type listName struct{ section, key string }

// Parse reads an ini file in UTF-8, or in UTF-16 with a byte order mark. The
// name is for errors, which start with "name:line".
func Parse(name string, data []byte) (*File, error) {
	f := &File{name: text.Safe(name)}
	data, err := textfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.name, err)
	}
	lists := map[listName]list{}
	section, foldedSection, number := "", "", 0
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))) {
		number++
		// Files that were joined together have byte order marks inside.
		line = strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF"))
		switch {
		case strings.Contains(line, "\x00"):
			return nil, fmt.Errorf("%s: not UTF-8 text; save the file as UTF-8", f.Place(number))
		case line == "" || IsComment(line):
		case line[0] == '[':
			inside, _, closed := strings.Cut(line[1:], "]")
			if !closed {
				return nil, fmt.Errorf("%s: the section's name has no closing ]", f.Place(number))
			}
			section = strings.TrimSpace(inside)
			foldedSection = strings.ToLower(section)
		default:
			prefix := byte('.')
			if strings.IndexByte("+.-!", line[0]) >= 0 {
				prefix, line = line[0], line[1:]
			}
			key, value, _ := strings.Cut(line, "=")
			entry := Entry{section, strings.TrimSpace(key), strings.TrimSpace(value), number}
			id := listName{foldedSection, strings.ToLower(entry.Key)}
			if lists[id] == nil {
				lists[id] = list{}
			}
			f.apply(prefix, entry, lists[id])
		}
	}
	f.entries = slices.DeleteFunc(f.entries, func(e Entry) bool { return e == Entry{} })
	return f, nil
}

// apply edits a key's list. A removed entry is zeroed, so that indexes hold.
func (f *File) apply(prefix byte, entry Entry, values list) {
	value := comparableValue(entry.Value)
	same := values[value]
	switch {
	case prefix == '.', prefix == '+' && len(same) == 0:
		values[value] = append(same, len(f.entries))
		f.entries = append(f.entries, entry)
	case prefix == '-' && len(same) > 0:
		f.entries[same[len(same)-1]] = Entry{}
		values[value] = same[:len(same)-1]
	case prefix == '!':
		for value, indexes := range values {
			for _, i := range indexes {
				f.entries[i] = Entry{}
			}
			delete(values, value)
		}
	}
}

// comparableValue drops what doesn't change a value in parentheses: spaces,
// the case of its keys, quotes, and whatever follows its end.
func comparableValue(value string) string {
	if !strings.HasPrefix(value, "(") {
		return value
	}
	var out, word strings.Builder
	depth, quoted := 0, false
	for _, r := range value {
		switch {
		case r == '"':
			quoted = !quoted
		case !quoted && unicode.IsSpace(r):
		case quoted || !strings.ContainsRune("(),=", r):
			word.WriteRune(r)
		case r == '=':
			out.WriteString(strings.ToLower(word.String()) + "=")
			word.Reset()
		default:
			out.WriteString(word.String() + string(r))
			word.Reset()
			if r == '(' {
				depth++
			} else if r == ')' {
				depth--
				if depth == 0 {
					return out.String()
				}
			}
		}
	}
	return value
}

// Entries returns the values that the file's prefixes leave, in file order.
func (f *File) Entries() []Entry { return slices.Clone(f.entries) }

// Place returns "name:line", fit for a message.
func (f *File) Place(line int) string { return fmt.Sprintf("%s:%d", f.name, line) }

// Value returns the last value of a key, and whether it has one.
func (f *File) Value(section, key string) (Entry, bool) {
	for _, e := range slices.Backward(f.entries) {
		if strings.EqualFold(e.Key, key) && strings.EqualFold(e.Section, section) {
			return e, true
		}
	}
	return Entry{}, false
}

// Bool returns a setting as [ParseBool] reads it, or unset if the file lacks it.
func (f *File) Bool(section, key string, unset bool) (bool, error) {
	e, ok := f.Value(section, key)
	if !ok {
		return unset, nil
	}
	on, err := ParseBool(e.Value)
	if err != nil {
		return unset, fmt.Errorf("%s: %s: %w", f.Place(e.Line), key, err)
	}
	return on, nil
}

// ParseBool reads True, Yes, On or 1, or False, No, Off or 0, in any letter
// case, with or without quotes and a comment after it.
func ParseBool(value string) (bool, error) {
	word := value
	if comment := strings.IndexAny(value, ";#/"); comment >= 0 && IsComment(value[comment:]) {
		word = value[:comment]
	}
	switch strings.ToLower(strings.Trim(word, "\" \t")) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return false, fmt.Errorf("%.40q is neither True nor False", value)
}

// IsComment reports whether s starts with a comment's mark.
func IsComment(s string) bool {
	return strings.HasPrefix(s, ";") || strings.HasPrefix(s, "#") || strings.HasPrefix(s, "//")
}
