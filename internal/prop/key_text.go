package prop

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/text"
)

// Unspellable stands for a key that no path names: a plain pointer, or a struct or array that holds a reference.
const Unspellable = "…"

// KeyText spells a map's key for the brackets of a path. A struct or an array
// looks like JSON. An object is its path, if it is of the heap.
func KeyText(heap *core.Heap, t *core.Type, a mem.Addr) string {
	text := spellKey(heap, t, a)
	if text[0] != '"' && strings.Contains(text, "]") {
		return strconv.Quote(text)
	}
	return text
}

func spellKey(heap *core.Heap, t *core.Type, a mem.Addr) string {
	if marshaler, ok := t.Pointer(a).(encoding.TextMarshaler); ok && t.Marshaled() && !t.IsNumber() {
		if text, err := marshaler.MarshalText(); err == nil {
			return strconv.Quote(string(text))
		}
	}
	if hasReferencesInside(t) {
		return Unspellable
	}
	switch t.Kind {
	case core.Bool:
		return strconv.FormatBool(*mem.At[bool](a))
	case core.Int:
		return strconv.FormatInt(t.Int(a), 10)
	case core.Uint:
		return strconv.FormatUint(t.Uint(a), 10)
	case core.Float:
		return strconv.FormatFloat(t.Float(a), 'g', -1, 8*int(t.Size))
	case core.String, core.SoftRef:
		return strconv.Quote(*mem.At[string](a))
	case core.ClassRef:
		return strconv.Quote(className(a))
	case core.Object:
		return spellObject(heap, t.Held(a))
	case core.WeakRef:
		if weak := mem.At[core.Weak](a); weak.In(heap) || *weak == (core.Weak{}) {
			return spellObject(heap, weak.Get())
		}
	case core.Interface:
		if held := t.Dynamic(a); held != nil {
			return spellKey(heap, held, held.Box(t.Value(a).Elem()))
		}
		return "null"
	case core.Array:
		parts := make([]string, t.Len)
		for i := range parts {
			parts[i] = spellKey(heap, t.Elem, t.Elem.Index(a, i))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case core.Struct:
		parts := make([]string, len(t.Fields))
		for i, f := range t.Fields {
			parts[i] = strconv.Quote(f.Name) + ":" + spellKey(heap, f.Type, a.Add(f.Offset))
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
	return Unspellable
}

func hasReferencesInside(t *core.Type) bool {
	isReference := func(t *core.Type) bool {
		return t.Kind == core.Object || t.Kind == core.Pointer || t.Kind == core.WeakRef
	}
	return !t.Flat && t.HoldsPartsInPlace() && t.Reaches(core.AnyField, isReference)
}

func spellObject(heap *core.Heap, h *core.Header) string {
	switch {
	case h == nil:
		return "null"
	case heap == nil || h.Owner() != heap: // another heap may be running
		return Unspellable
	}
	return strconv.Quote(h.Path())
}

// briefKey leaves out the quotes where a parser would not miss them.
func briefKey(heap *core.Heap, t *core.Type, a mem.Addr) string {
	text := KeyText(heap, t, a)
	if e := t.Enum(); e != nil {
		if i, found := e.IndexOf(t.Bits(a)); found {
			text = strconv.Quote(e.Members[i].Name)
		}
	}
	isOdd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./#", r)
	}
	bare := strings.TrimSuffix(strings.TrimPrefix(text, `"`), `"`)
	if bare == "" || strings.ContainsFunc(bare, isOdd) || t.Kind == core.Interface || t.Kind == core.ClassRef {
		return text
	}
	return bare
}

// KeyOf returns the key that a step names in the map of type t at a.
func (s Step) KeyOf(heap *core.Heap, t *core.Type, a mem.Addr) (mem.Addr, error) {
	if s.KeyType != nil && s.KeyType.Go == t.Key.Go {
		return s.Key, nil
	}
	if s.written == "" {
		return mem.Addr{}, fmt.Errorf("want %s", text.A(t.Key))
	}
	key, err := ParseKey(heap, t.Key, s.unquoted())
	if strings.Contains(s.written, Unspellable) || err == nil && !mayHaveTwin(t, a, key) {
		return key, err
	}
	// Some keys can be spelled but not built, such as a struct with unexported fields.
	candidate := t.Key.New()
	for entries := t.Value(a).MapRange(); entries.Next(); {
		t.Key.Value(candidate).SetIterKey(entries)
		if KeyText(heap, t.Key, candidate) == s.written || briefKey(heap, t.Key, candidate) == s.written {
			return candidate, nil
		}
	}
	return key, err
}

// mayHaveTwin reports whether the map at a lacks a key, but may have another that
// is spelled alike, as two times are that differ only in their pointers to a zone.
func mayHaveTwin(t *core.Type, a, key mem.Addr) bool {
	return t.Key.Marshaled() && hasReferencesInside(t.Key) && !t.Value(a).MapIndex(t.Key.Value(key)).IsValid()
}

// ParseKey reads text, a number, a bool, an enum's member, an object's path,
// or a struct or array of numbers as JSON.
func ParseKey(heap *core.Heap, t *core.Type, key string) (mem.Addr, error) {
	switch {
	case t.Flat && t.HoldsPartsInPlace() && !t.Marshaled():
		return parseJSONKey(t, key)
	case t.HoldsObject():
		if heap == nil || heap.Find(nil, key) == nil {
			return mem.Addr{}, errors.New("no object has that path")
		}
		return Convert(heap, t, heap.Find(nil, key).Self())
	}
	return Convert(heap, t, parseScalar(t, key))
}

// parseScalar returns key as a bool or a number if t is one, and otherwise as it is.
func parseScalar(t *core.Type, key string) any {
	if truth, err := strconv.ParseBool(key); err == nil && t.Kind == core.Bool {
		return truth
	}
	if n, err := strconv.ParseInt(key, 10, 64); err == nil && t.IsNumber() {
		return n
	}
	if n, err := strconv.ParseUint(key, 10, 64); err == nil && t.IsNumber() {
		return n
	}
	if n, err := strconv.ParseFloat(key, 64); err == nil && t.Kind == core.Float && !math.IsNaN(n) {
		return n
	}
	return key
}

// parseJSONKey refuses what a decoder alone would take for some other key:
// null, text after the value, and a list that it would pad or cut.
func parseJSONKey(t *core.Type, key string) (mem.Addr, error) {
	var shape any
	if err := json.Unmarshal([]byte(key), &shape); err != nil {
		return mem.Addr{}, err
	}
	if list, _ := shape.([]any); shape == nil || t.Kind == core.Array && len(list) != t.Len {
		return mem.Addr{}, fmt.Errorf("want a whole %s", t)
	}
	a, decoder := t.New(), json.NewDecoder(strings.NewReader(key))
	decoder.DisallowUnknownFields()
	return a, decoder.Decode(t.Pointer(a))
}
