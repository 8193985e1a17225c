package inspect

import (
	"math"
	"strconv"
	"time"

	"github.com/marrow/marrow/internal/core"
)

// propertyInfo is what a property's declaration says.
type propertyInfo struct {
	Name  string   `json:"name"`
	Type  string   `json:"type"`
	Owner string   `json:"owner,omitzero"`
	Flags []string `json:"flags,omitzero"`
	Min   string   `json:"min,omitzero"`
	Max   string   `json:"max,omitzero"`
}

var flagNames = []struct {
	flag core.FieldFlags
	name string
}{
	{core.ReadOnly, "readonly"}, {core.Transient, "transient"}, {core.Untraced, "untraced"}, {core.Traced, "traced"},
	{core.Shared, "shared"}, {core.Deprecated, "deprecated"}, {core.SaveGame, "savegame"},
}

func describeProperty(f *core.Field) propertyInfo {
	low, high := f.Bounds()
	info := propertyInfo{Name: f.Name, Type: typeName(f.Type), Min: boundText(f.Type, low), Max: boundText(f.Type, high)}
	if f.Owner != nil {
		info.Owner = f.Owner.Name
	}
	for _, known := range flagNames {
		if f.Flags&known.flag != 0 {
			info.Flags = append(info.Flags, known.name)
		}
	}
	return info
}

// typeName spells t as its source does. Go's name for a script's event has lost the argument.
func typeName(t *core.Type) string {
	isUnnamed := t.Go.Name() == ""
	switch {
	case t.Kind == core.EventList && t.Elem.Go.String() == "struct {}":
		return "Event"
	case t.Kind == core.EventList:
		return "Event[" + typeName(t.Elem) + "]"
	case t.Kind == core.ClassRef:
		return "Class"
	case t.Kind == core.Slice && isUnnamed:
		return "[]" + typeName(t.Elem)
	case t.Kind == core.Array && isUnnamed:
		return "[" + strconv.Itoa(t.Len) + "]" + typeName(t.Elem)
	case t.Kind == core.Pointer && isUnnamed:
		return "*" + typeName(t.Elem)
	case t.Kind == core.Map && isUnnamed:
		return "map[" + typeName(t.Key) + "]" + typeName(t.Elem)
	case t.Go.String() == "interface {}":
		return "any"
	}
	return t.String()
}

// boundText spells one end of the range of the numbers in a t. An open end is empty.
func boundText(t *core.Type, bound float64) string {
	switch {
	case math.IsInf(bound, 0):
		return ""
	case math.Abs(bound) < math.MaxInt64 && holdsDurations(t):
		return time.Duration(bound).String()
	}
	return strconv.FormatFloat(bound, 'f', -1, 64)
}

func holdsDurations(t *core.Type) bool {
	for i := 0; i < maxPointers && t.Elem != nil; i++ {
		t = t.Elem
	}
	return isDuration(t)
}
