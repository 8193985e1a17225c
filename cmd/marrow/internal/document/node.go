package document

import (
	"encoding/base64"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
)

// fail raises an error about n.
func (s *scanner) fail(n *node, format string, args ...any) {
	if n.key != "" {
		format = "%.80s: " + format
		args = append([]any{text.Safe(n.key)}, args...)
	}
	s.failAt(n.at, format, args...)
}

func (s *scanner) want(n *node, kind nodeKind) *node {
	if n.kind != kind {
		s.fail(n, "want %v, not %s", kind, n.describe())
	}
	return n
}

func (n *node) describe() string {
	switch n.kind {
	case jsonString:
		return fmt.Sprintf("%.40q", n.text)
	case jsonList, jsonObject:
		return n.kind.String()
	}
	return fmt.Sprintf("%.40s", n.text)
}

// entries returns the members of an object, in which no key may come twice.
func (s *scanner) entries(n *node) []node {
	items := s.want(n, jsonObject).items
	var seen map[string]bool
	if len(items) > 16 {
		seen = make(map[string]bool, len(items))
	}
	for i := range items {
		key := items[i].key
		if seen[key] || seen == nil && slices.ContainsFunc(items[:i], func(n node) bool { return n.key == key }) {
			s.fail(&items[i], "the key is given twice; remove one")
		} else if seen != nil {
			seen[key] = true
		}
	}
	return items
}

// fields checks that n is an object with no other keys than these.
func (s *scanner) fields(n *node, keys ...string) {
	for i := range s.entries(n) {
		s.checkKey(&n.items[i], keys)
	}
}

func (s *scanner) checkKey(member *node, keys []string) {
	if slices.Contains(keys, member.key) {
		return
	}
	hint := text.Suggest(member.key, keys)
	if hint == "" && len(keys) > 0 {
		hint = "; there are " + strings.Join(keys, ", ")
	}
	s.fail(member, "no such key here%s", hint)
}

// find returns the member of that key, or nil.
func (n *node) find(key string) *node {
	for i := range n.items {
		if n.items[i].key == key {
			return &n.items[i]
		}
	}
	return nil
}

func (s *scanner) need(n *node, key string) *node {
	item := s.want(n, jsonObject).find(key)
	if item == nil {
		s.fail(n, "the key %q is missing", key)
	}
	return item
}

// lookUp returns what key stands for among the things that what names.
func lookUp[T any](s *scanner, n *node, key string, among map[string]T, what, owner string) T {
	found, known := among[key]
	if !known {
		if owner != "" {
			what += " of " + text.Safe(owner)
		}
		s.failAt(n.at, "%.80q is no %s%s", key, what, text.Suggest(key, slices.Collect(maps.Keys(among))))
	}
	return found
}

func (s *scanner) bool(n *node) bool { return s.want(n, jsonBool).text == "true" }

// text reads what printer.text wrote.
func (s *scanner) text(n *node) string {
	if n.kind == jsonObject {
		s.fields(n, "base64")
		return string(s.base64(s.need(n, "base64")))
	}
	return s.want(n, jsonString).text
}

// texts reads a list of strings. A nil node is an empty list.
func (s *scanner) texts(n *node) (list []string) {
	if n == nil {
		return nil
	}
	for i := range s.want(n, jsonList).items {
		list = append(list, s.text(&n.items[i]))
	}
	return list
}

func (s *scanner) base64(n *node) []byte {
	data, err := base64.StdEncoding.DecodeString(s.want(n, jsonString).text)
	if err != nil {
		s.fail(n, "%v", err)
	}
	return data
}

// number returns the Int, Uint or Float t as wire.Value holds it.
func (s *scanner) number(n *node, t *wire.Type) (bits uint64) {
	var err error
	switch {
	case n.kind != jsonString && n.kind != jsonNumber:
		s.want(n, jsonNumber)
	case t.Kind == wire.Float:
		return s.float(n, t.Bits)
	case t.Kind == wire.Int:
		var signed int64
		signed, err = strconv.ParseInt(n.text, 10, t.Bits)
		bits = uint64(signed)
	default:
		bits, err = strconv.ParseUint(n.text, 10, t.Bits)
	}
	if most := uint64(math.MaxUint64) >> (64 - t.Bits); err != nil && t.Kind == wire.Int {
		s.fail(n, "want a whole number from -%d to %d (%s), not %s", most/2+1, most/2, t, n.describe())
	} else if err != nil {
		s.fail(n, "want a whole number from 0 to %d (%s), not %s", most, t, n.describe())
	}
	return bits
}

func (s *scanner) float(n *node, width int) uint64 {
	if payload, given := strings.CutPrefix(n.text, "NaN:"); given {
		bits, err := strconv.ParseUint(payload, 16, width)
		if err != nil || !math.IsNaN(floatOf(bits, width)) {
			s.fail(n, "%s does not give the bits of a float%d NaN", n.describe(), width)
		}
		return bits
	}
	f, err := strconv.ParseFloat(n.text, width)
	switch {
	case err != nil:
		s.fail(n, "want a number that fits a float%d, not %s", width, n.describe())
	case math.IsNaN(f):
		return usualNaN(width)
	case width == 32:
		return uint64(math.Float32bits(float32(f)))
	}
	return math.Float64bits(f)
}

// count reads a number from 0 to most.
func (s *scanner) count(n *node, most uint64) uint64 {
	count, err := strconv.ParseUint(s.want(n, jsonNumber).text, 10, 64)
	if err != nil || count > most {
		s.fail(n, "want a whole number from 0 to %d, not %s", most, n.describe())
	}
	return count
}

func (s *scanner) int(n *node) int {
	return int(s.number(n, &wire.Type{Kind: wire.Int, Bits: strconv.IntSize}))
}
