package versioning

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/textfile"
)

// A field binds a key that Marrow knows to the variable that holds its value:
// a *uint16, *uint32 (a changelist), *bool, *string or *map[string]string.
type field struct {
	key      string
	variable any
	presence presence
}

type presence uint8

const (
	required presence = iota // a file without it is refused
	usual                    // always in a new file
	optional                 // in a new file unless it is empty
)

// A layout remembers a file's keys in order, and the values of the unknown
// ones. It is a JSON object, held as a string so that Build stays comparable.
type layout string

// A member is a key and value of a JSON object.
type member struct {
	key    string
	value  string // as JSON
	offset int    // of the value
}

func findField(fields []field, key string) int {
	return slices.IndexFunc(fields, func(f field) bool { return strings.EqualFold(f.key, strings.TrimSpace(key)) })
}

// decodeObject fills the fields' variables from a file.
func decodeObject(file []byte, fields []field) (layout, error) {
	data, err := textfile.Decode(file)
	if err != nil {
		return "", err
	}
	if err := checkSyntax(data); err != nil {
		return "", err
	}
	members, err := splitObject(data)
	if err != nil {
		return "", faultAt(data, len(data)-len(bytes.TrimLeft(data, " \t\r\n")), err)
	}
	seen := make([]bool, len(fields))
	for i, m := range members {
		at := findField(fields, m.key)
		if at < 0 {
			members[i].value = strings.ReplaceAll(m.value, "\r", "")
			continue
		}
		f := fields[at]
		if seen[at] {
			return "", faultAt(data, m.offset, fmt.Errorf("%s is given twice; remove one", f.key))
		}
		seen[at] = true
		if err := f.decode(m.value); err != nil {
			shown := fmt.Sprintf("%.40s", strings.Join(strings.Fields(m.value), " "))
			return "", faultAt(data, m.offset, fmt.Errorf("%s is %s; %w", f.key, text.Safe(shown), err))
		}
		members[i] = member{key: f.key, value: "null"}
	}
	for at, f := range fields {
		if f.presence == required && !seen[at] {
			return "", fmt.Errorf("the key %s is missing", f.key)
		}
	}
	return layout(joinObject(members, "")), nil
}

// encodeObject writes the keys of kept, then the fields that it lacks.
func encodeObject(kept layout, fields []field) ([]byte, error) {
	var members []member
	var err error
	if kept != "" {
		if members, err = splitObject([]byte(kept)); err != nil {
			return nil, err
		}
	}
	for _, f := range fields {
		value, err := f.encode()
		if err != nil {
			return nil, fmt.Errorf("%s %w", f.key, err)
		}
		at := slices.IndexFunc(members, func(m member) bool { return m.key == f.key })
		switch {
		case at >= 0:
			members[at].value = value
		case value != "0" && value != `""` && value != "{}", kept == "" && f.presence != optional:
			members = append(members, member{key: f.key, value: value})
		}
	}
	return []byte(joinObject(members, "") + "\n"), nil
}

func (f field) decode(value string) error {
	switch variable := f.variable.(type) {
	case *uint16:
		n, err := parseNumber(value, math.MaxUint16)
		*variable = uint16(n)
		return err
	case *uint32:
		n, err := parseNumber(value, maxChangelist)
		*variable = uint32(n)
		return err
	case *bool:
		*variable = value == "1" || value == "true"
		if !*variable && value != "0" && value != "false" {
			return errors.New("want 0 or 1")
		}
	case *string:
		if strings.Trim(value, "0123456789") == "" {
			*variable = value // an ID that is a number, typed without quotes
		} else if json.Unmarshal([]byte(value), variable) != nil {
			return errors.New("want a string in double quotes")
		}
	case *map[string]string:
		if value != "null" && json.Unmarshal([]byte(value), variable) != nil {
			return errors.New(`want {"Name": "file", ...}`)
		}
	}
	return nil
}

func (f field) encode() (string, error) {
	switch variable := f.variable.(type) {
	case *uint16:
		return strconv.Itoa(int(*variable)), nil
	case *uint32:
		if *variable > maxChangelist {
			return "", fmt.Errorf("is %d; want at most %d", *variable, maxChangelist)
		}
		return strconv.Itoa(int(*variable)), nil
	case *bool:
		return strconv.Itoa(bit(*variable)), nil
	case *string:
		return quote(*variable), checkUTF8(*variable)
	}
	values := *f.variable.(*map[string]string)
	var members []member
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if err := checkUTF8(key + ": " + values[key]); err != nil {
			return "", err
		}
		members = append(members, member{key: key, value: quote(values[key])})
	}
	return joinObject(members, "\t"), nil
}

// checkUTF8 refuses what encoding/json would change without a word.
func checkUTF8(s string) error {
	if !utf8.ValidString(s) {
		return fmt.Errorf("holds %.80q, which is not UTF-8", s)
	}
	return nil
}

func checkSyntax(data []byte) error {
	if len(bytes.TrimSpace(data)) == 0 {
		return errors.New("the file is empty")
	}
	for offset := 0; offset < len(data); {
		r, size := utf8.DecodeRune(data[offset:])
		if r == 0 || r == utf8.RuneError && size == 1 {
			return faultAt(data, offset, errors.New("not UTF-8 text; save the file as UTF-8"))
		}
		offset += size
	}
	err := json.Unmarshal(data, new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return faultAt(data, int(syntax.Offset)-1, fmt.Errorf("not JSON: %w", err))
	}
	return err
}

func faultAt(data []byte, offset int, cause error) error {
	line, column := text.Position(data, offset)
	return fmt.Errorf("line %d, column %d: %w", line, column, cause)
}

func splitObject(data []byte) ([]member, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return nil, errors.New("want one JSON object, in braces")
	}
	var members []member
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return nil, err
		}
		members = append(members, member{key.(string), string(value), int(decoder.InputOffset()) - len(value)})
	}
	return members, nil
}

func joinObject(members []member, indent string) string {
	if len(members) == 0 {
		return "{}"
	}
	lines := make([]string, len(members))
	for i, m := range members {
		lines[i] = indent + "\t" + quote(m.key) + ": " + m.value
	}
	return "{\n" + strings.Join(lines, ",\n") + "\n" + indent + "}"
}

func quote(s string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string into memory can't fail
	return strings.TrimSuffix(quoted.String(), "\n")
}
