package content

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/marrow/marrow/internal/override"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/internal/yamltree"
)

// isScalar reports whether a t is one word that needs nothing else to be read.
func isScalar(t *wire.Type) bool {
	return t.IsNumber() || t.Kind == wire.Bool || t.Kind == wire.String || t.Kind == wire.Text || t.Kind == wire.Enum
}

// parseScalar reads a word by its type, whatever YAML would take it for.
func parseScalar(n *node, t *wire.Type) (v wire.Value, err error) {
	v.Type = t
	if n.Kind != yamltree.Scalar {
		return v, misfit(n, t)
	}
	switch t.Kind {
	case wire.Bool:
		v.Number, err = parseBool(n.Value)
	case wire.Int, wire.Uint:
		v.Number, err = parseInteger(n.Value, t)
	case wire.Float:
		v.Number, err = parseFloat(n.Value, t.Bits)
	case wire.Enum:
		return parseEnum(n, t)
	default:
		v.Data = []byte(n.Value)
	}
	if errors.Is(err, strconv.ErrRange) {
		return v, fmt.Errorf("%s does not fit %s", describe(n), text.A(t))
	}
	if err != nil {
		return v, misfit(n, t)
	}
	return v, nil
}

func parseDuration(n *node, t *wire.Type) (wire.Value, error) {
	d, err := time.ParseDuration(n.Value)
	if err != nil {
		return wire.Value{}, fmt.Errorf("want a duration such as 1.5s or 2m30s, and there is %s", describe(n))
	}
	return wire.Value{Type: t, Number: uint64(d)}, nil
}

// asDuration writes a number with a unit, if the old text did. Otherwise it returns nil.
func asDuration(v wire.Value, old *node) *node {
	if old == nil || v.Type.Kind != wire.Int || v.Type.Bits != 64 || old.Value == "0" {
		return nil
	}
	had, err := parseDuration(old, v.Type)
	switch {
	case err != nil:
		return nil
	case had.Number == v.Number:
		return old
	}
	return yamltree.Word(time.Duration(v.Number).String())
}

func misfit(n *node, t *wire.Type) error {
	hint := ""
	switch {
	case t.Kind == wire.String:
		hint = "; put text that begins with a bracket, or has a colon, in quotes"
	case t.Kind == wire.Float && strings.Contains(n.Value, ","):
		hint = "; write a point, not a comma"
	}
	return fmt.Errorf("want %s, and there is %s%s", wanted(t), describe(n), hint)
}

func wanted(t *wire.Type) string {
	switch t.Kind {
	case wire.Bool:
		return "true or false"
	case wire.Int, wire.Uint:
		return "a whole number"
	case wire.Float:
		return "a number"
	case wire.String, wire.Text, wire.Binary:
		return "text"
	case wire.Enum:
		return "a member of " + t.Name
	case wire.Array, wire.Slice:
		return "a list such as [a, b]"
	case wire.Map:
		return "keys and values such as {a: 1}"
	case wire.Struct:
		return "fields such as {" + append(fieldNames(t), "Name")[0] + ": ...}"
	case wire.Class:
		return "a class's name"
	case wire.Event:
		return "a list such as [{to: Door, call: Open}]"
	}
	return "an object's path"
}

func fieldNames(t *wire.Type) []string {
	names := make([]string, len(t.Fields))
	for i, f := range t.Fields {
		names[i] = f.Name
	}
	return names
}

func parseBool(word string) (uint64, error) {
	switch strings.ToLower(word) {
	case "true", "yes", "on":
		return 1, nil
	case "false", "no", "off":
		return 0, nil
	}
	return 0, strconv.ErrSyntax
}

// parseInteger reads 010 as ten, as YAML 1.2 does. It takes 0x10, 1_000, 5.0 and 1e3 too.
func parseInteger(word string, t *wire.Type) (uint64, error) {
	if n, err := strconv.ParseInt(word, 10, 64); err == nil && (n >= 0 || t.Kind == wire.Int) && t.Holds(uint64(n)) {
		return uint64(n), nil
	}
	const maxLength = 100
	if len(word) > maxLength {
		return 0, strconv.ErrSyntax
	}
	f, _, err := big.ParseFloat(word, 0, 4*maxLength, big.ToZero)
	if err != nil || !f.IsInt() {
		return 0, strconv.ErrSyntax
	}
	n, accuracy := f.Uint64()
	if t.Kind == wire.Int {
		var signed int64
		signed, accuracy = f.Int64()
		n = uint64(signed)
	}
	if accuracy != big.Exact || !t.Holds(n) {
		return 0, strconv.ErrRange
	}
	return n, nil
}

func parseFloat(word string, bits int) (uint64, error) {
	if strings.ContainsAny(word, "nN_") { // .inf and .nan, or 1_000
		word = strings.NewReplacer(".i", "i", ".I", "I", ".n", "n", ".N", "N", "_", "").Replace(word)
	}
	f, err := strconv.ParseFloat(word, bits)
	if bits == 32 {
		return uint64(math.Float32bits(float32(f))), err
	}
	return math.Float64bits(f), err
}

func parseEnum(n *node, t *wire.Type) (wire.Value, error) {
	if at := memberIndex(t, n.Value); at >= 0 {
		return wire.EnumValue(t, t.Members[at].Value), nil
	}
	if number, err := parseInteger(n.Value, t.Elem); err == nil {
		return wire.EnumValue(t, int64(number)), nil
	}
	names := make([]string, len(t.Members))
	for i, m := range t.Members {
		names[i] = m.Name
	}
	hint := text.Suggest(n.Value, names)
	if hint == "" {
		hint = "; it has " + text.Short(strings.Join(names, ", "))
	}
	return wire.Value{}, fmt.Errorf("%s has no member %s%s", t.Name, describe(n), hint)
}

func memberIndex(t *wire.Type, name string) int {
	return slices.IndexFunc(t.Members, func(m wire.Member) bool { return m.Name == name })
}

// scalarNode writes a value that [isScalar], the same on every machine.
func scalarNode(v wire.Value) *node {
	switch t := v.Type; t.Kind {
	case wire.Bool:
		return yamltree.Word(strconv.FormatBool(v.Number != 0))
	case wire.Int:
		return yamltree.Word(strconv.FormatInt(int64(v.Number), 10))
	case wire.Uint:
		return yamltree.Word(strconv.FormatUint(v.Number, 10))
	case wire.Float:
		return yamltree.Word(formatFloat(floatOf(v), t.Bits))
	case wire.Enum:
		if v.Items == nil {
			return yamltree.Text(t.Members[v.Number].Name)
		}
		n := scalarNode(wire.Value{Type: t.Elem, Number: v.Items[0].Number})
		if memberIndex(t, n.Value) >= 0 {
			n.Value += ".0" // a member is named like the number
		}
		return n
	}
	return yamltree.Text(string(v.Data))
}

func floatOf(v wire.Value) float64 {
	if v.Type.Bits == 32 {
		return float64(math.Float32frombits(uint32(v.Number)))
	}
	return math.Float64frombits(v.Number)
}

func formatFloat(f float64, bits int) string {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return ".nan"
	case math.IsInf(f, 1):
		return ".inf"
	case math.IsInf(f, -1):
		return "-.inf"
	case size != 0 && (size < 1e-6 || size >= 1e15):
		return strconv.FormatFloat(f, 'e', -1, bits)
	}
	return strconv.FormatFloat(f, 'f', -1, bits)
}

func equal(a, b wire.Value) bool { return override.Equal(&a, &b) }

// spells reports whether a word that was written before stands for v. old may be nil.
func spells(old *node, v wire.Value) bool {
	if old == nil {
		return false
	}
	had, err := parseScalar(old, v.Type)
	return err == nil && (equal(had, v) || v.Type.Kind == wire.Float && math.IsNaN(floatOf(had)) && math.IsNaN(floatOf(v)))
}
