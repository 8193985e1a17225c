package core

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/marrow/marrow/internal/text"
)

var flagsByName = map[string]FieldFlags{
	"-": Hidden, "transient": Transient, "deprecated": Deprecated,
	"savegame": SaveGame, "readonly": ReadOnly, "untraced": Untraced | Transient,
	"traced": Traced, "shared": Shared | Transient,
}

var flagNames = []string{"transient", "deprecated", "savegame", "readonly", "untraced", "traced", "shared", "was=", "min=", "max="}

func (f *Field) parseTag(declared reflect.StructField) {
	f.Min, f.Max = math.Inf(-1), math.Inf(1)
	f.Tag = declared.Tag
	tag, tagged := declared.Tag.Lookup("uprop")
	if !tagged && strings.Contains(string(declared.Tag), "uprop:") {
		f.mistake = "its tag is malformed; write it as `uprop:\"flag,flag\"`"
	}
	for flag := range strings.SplitSeq(tag, ",") {
		if mistake := f.applyFlag(strings.TrimSpace(flag)); mistake != "" {
			f.mistake = mistake
		}
	}
	switch {
	case f.mistake != "":
	case f.Min > f.Max:
		f.mistake = fmt.Sprintf("min=%v is above max=%v; swap them", f.Min, f.Max)
	case f.Flags&Traced != 0 && f.Flags&(Untraced|Shared) != 0:
		f.mistake = "it is traced, but untraced and shared keep the collector out; remove one"
	case f.Flags&SaveGame != 0 && !f.Saves():
		f.mistake = "it is savegame, but its other flags keep it out of every file; remove one"
	case f.Was != nil && !f.Loads():
		f.mistake = "it has was=, but is never loaded; tag it deprecated to load it and not save it"
	case !declared.IsExported() && (f.Was != nil || f.Flags&^(Hidden|Transient|Untraced|Traced|Shared) != 0):
		f.mistake = "it is unexported, so it is no property and its flags do nothing; export it"
	}
	if !declared.IsExported() {
		f.Flags |= Hidden
	}
}

func (f *Field) applyFlag(flag string) (mistake string) {
	name, value, hasValue := strings.Cut(flag, "=")
	name, value = strings.TrimSpace(name), strings.TrimSpace(value)
	switch {
	case flag == "":
	case !hasValue && flagsByName[name] != 0:
		f.Flags |= flagsByName[name]
	case name == "was":
		for old := range strings.SplitSeq(value, "|") {
			old = strings.TrimSpace(old)
			if old == "" {
				return "was= lacks a name; write was=Old or was=Old|Older"
			}
			f.Was = append(f.Was, old)
		}
	case name == "min" || name == "max":
		bound, err := strconv.ParseFloat(value, 64)
		if err != nil || math.IsNaN(bound) {
			return fmt.Sprintf("%q is no bound; write %s= and a number", flag, name)
		}
		f.Flags |= Ranged
		if name == "min" {
			f.Min = bound
		} else {
			f.Max = bound
		}
	default:
		return fmt.Sprintf("unknown uprop flag %q (the flags are -, %s)%s",
			flag, strings.Join(flagNames, ", "), text.Suggest(name, flagNames))
	}
	return ""
}

// Bounds returns the field's range. An end without a bound is infinite.
func (f *Field) Bounds() (low, high float64) {
	if f.Flags&Ranged == 0 {
		return math.Inf(-1), math.Inf(1)
	}
	return f.Min, f.Max
}
