package prop

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

func cutName(path string) (name, rest string, err error) {
	end := 1 + strings.IndexAny(path[1:], ".[")
	if end == 0 {
		end = len(path)
	}
	if name = strings.TrimSpace(path[1:end]); path[0] != '.' || name == "" {
		return "", "", fmt.Errorf("want a property's name at %q", path)
	}
	return name, path[end:], nil
}

func cutKey(path string) (key, rest string, err error) {
	inside, opened := strings.CutPrefix(path, "[")
	inside = strings.TrimSpace(inside)
	if quoted, err := strconv.QuotedPrefix(inside); opened && err == nil {
		key, _ = strconv.Unquote(quoted)
		if rest, closed := strings.CutPrefix(strings.TrimSpace(inside[len(quoted):]), "]"); closed {
			return key, strings.TrimSpace(rest), nil
		}
	} else if key, rest, closed := strings.Cut(inside, "]"); opened && closed {
		return strings.TrimSpace(key), strings.TrimSpace(rest), nil
	}
	return "", "", fmt.Errorf("want an index or key in brackets at %q", path)
}

// parseKey reads a map's key: text, a number, a bool, an enum's member, an
// object's path, or a struct or array of numbers as JSON.
func parseKey(heap *core.Heap, t *core.Type, key string) (mem.Addr, error) {
	if t.Flat && (t.Kind == core.Struct || t.Kind == core.Array) && !t.Marshaled() {
		return parseJSONKey(t, key)
	}
	var value any = key
	if t.Kind == core.Object || t.Kind == core.WeakRef || t.Kind == core.Interface {
		if heap == nil || heap.Find(nil, key) == nil {
			return mem.Addr{}, errors.New("no object has that path")
		}
		value = heap.Find(nil, key).Self()
	} else if truth, err := strconv.ParseBool(key); err == nil && t.Kind == core.Bool {
		value = truth
	} else if n, err := strconv.ParseInt(key, 10, 64); err == nil && t.IsNumber() {
		value = n
	} else if n, err := strconv.ParseUint(key, 10, 64); err == nil && t.IsNumber() {
		value = n
	} else if n, err := strconv.ParseFloat(key, 64); err == nil && t.Kind == core.Float && !math.IsNaN(n) {
		value = n
	}
	return Convert(heap, t, value)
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
