package content

import (
	"bytes"
	"maps"
	"slices"
	"strconv"

	"github.com/google/uuid"

	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/internal/yamltree"
	"github.com/marrow/marrow/versioning"
)

// The keys under "versions", and under each of its custom versions.
const (
	keyObject        = "object"
	keyLicensee      = "licensee"
	keyCustom        = "custom"
	keyEngine        = "engine"
	keyCompatible    = "compatible"
	keyLicenseeBuild = "licenseeBuild"

	keyVersion = "version"
	keyUsed    = "used"
)

var engineKeys = []string{keyEngine, keyCompatible, keyLicenseeBuild}

// Header returns a text's versions and metadata. A text that gives no versions has the program's.
func (o *Outline) Header(program versioning.Stamp) (wire.Header, error) { return o.header(&program) }

// header checks only the form if program is nil.
func (o *Outline) header(program *versioning.Stamp) (h wire.Header, err error) {
	defer wire.Catch(&err)
	if versions := o.file.Root.Get(keyVersions); versions != nil {
		h.Versions = o.readVersions(versions, program)
	} else if program != nil {
		h.Versions = *program
	}
	for _, e := range o.entriesOf(o.file.Root.Get(keyMetadata), keyMetadata) {
		if e.Key.Kind != yamltree.Scalar || e.Value.Kind != yamltree.Scalar {
			o.fail(e.Key, "metadata wants text by name")
		}
		if h.Metadata == nil {
			h.Metadata = map[string][]byte{}
		}
		h.Metadata[e.Key.Value] = []byte(e.Value.Value)
	}
	return h, nil
}

// entriesOf returns those of a mapping, which may be missing or empty.
func (o *Outline) entriesOf(n *node, what string) []entry {
	if n == nil || n.IsNull() {
		return nil
	}
	if n.Kind != yamltree.Mapping {
		o.fail(n, "%s wants keys and values, and has %s", what, describe(n))
	}
	if mistake := o.keyMistake(n); mistake != nil {
		wire.Fail(mistake)
	}
	return n.Entries
}

// allowKeys refuses any other key in a mapping.
func (o *Outline) allowKeys(n *node, what string, keys ...string) {
	for _, e := range o.entriesOf(n, what) {
		if !slices.Contains(keys, e.Key.Value) {
			o.fail(e.Key, "%s has no key %s%s", what, text.Short(e.Key.String()), text.Suggest(e.Key.Value, keys))
		}
	}
}

var (
	boolType   = &wire.Type{Kind: wire.Bool}
	int32Type  = &wire.Type{Kind: wire.Int, Bits: 32}
	int64Type  = &wire.Type{Kind: wire.Int, Bits: 64}
	floatType  = &wire.Type{Kind: wire.Float, Bits: 64}
	stringType = &wire.Type{Kind: wire.String}
	softType   = &wire.Type{Kind: wire.Soft}
)

// setting reads a number or a bool, which is 0 if it is missing.
func (o *Outline) setting(n *node, t *wire.Type) int {
	if n == nil {
		return 0
	}
	v, err := parseScalar(n, t)
	if err != nil {
		o.fail(n, "%v", err)
	}
	return int(int64(v.Number))
}

func (o *Outline) readVersions(n *node, program *versioning.Stamp) (s versioning.Stamp) {
	o.allowKeys(n, keyVersions, append([]string{keyObject, keyLicensee, keyCustom}, engineKeys...)...)
	s.Object, s.Licensee = o.setting(n.Get(keyObject), int32Type), o.setting(n.Get(keyLicensee), int32Type)
	s.SavedBy = o.readEngine(n.Get(keyEngine), versioning.Engine{})
	s.CompatibleWith = o.readEngine(n.Get(keyCompatible), s.SavedBy)
	s.SavedBy.Licensee = o.setting(n.Get(keyLicenseeBuild), boolType) != 0
	s.CompatibleWith.Licensee = s.SavedBy.Licensee
	seen := map[uuid.UUID]bool{}
	for _, e := range o.entriesOf(n.Get(keyCustom), keyCustom) {
		custom := o.readCustom(e, program)
		if seen[custom.ID] && custom.ID != uuid.Nil {
			o.fail(e.Key, "the custom version %s is here twice", custom.ID)
		}
		seen[custom.ID] = true
		s.Customs = append(s.Customs, custom)
	}
	slices.SortFunc(s.Customs, func(a, b versioning.CustomStamp) int { return bytes.Compare(a.ID[:], b.ID[:]) })
	return s
}

func (o *Outline) readEngine(n *node, unset versioning.Engine) versioning.Engine {
	if n == nil {
		return unset
	}
	engine, err := versioning.ParseEngine(n.Value)
	if err != nil {
		o.fail(n, "%v", err)
	}
	return engine
}

// readCustom takes "Name: 3" for one of the program's, or "Name: {id: ..., version: 3, used: true}".
func (o *Outline) readCustom(e entry, program *versioning.Stamp) versioning.CustomStamp {
	custom := versioning.CustomStamp{Name: e.Key.Value, Used: true}
	if e.Value.Kind == yamltree.Mapping {
		o.allowKeys(e.Value, "a custom version", keyID, keyVersion, keyUsed)
		id, err := uuid.Parse(valueOf(e.Value.Get(keyID)))
		if err != nil {
			o.fail(e.Key, "the id of a custom version is a GUID")
		}
		custom.ID, custom.Version = id, o.setting(e.Value.Get(keyVersion), int32Type)
		custom.Used = o.setting(e.Value.Get(keyUsed), boolType) != 0
		return custom
	}
	custom.Version = o.setting(e.Value, int32Type)
	if program == nil {
		return custom
	}
	var names []string
	for _, known := range program.Customs {
		if known.Name == custom.Name {
			custom.ID = known.ID
			return custom
		}
		names = append(names, known.Name)
	}
	// The tool has none of the game's. Such a version can't make a file too new.
	if hint := text.Suggest(custom.Name, names); hint != "" {
		o.fail(e.Key, "the program has no custom version %s%s", text.Short(custom.Name), hint)
	}
	custom.ID = uuid.NewSHA1(uuid.Nil, []byte(custom.Name))
	return custom
}

// valueOf returns "" for a node that is missing.
func valueOf(n *node) string {
	if n == nil {
		return ""
	}
	return n.Value
}

func number(n int) *node { return yamltree.Word(strconv.Itoa(n)) }

// versionsNode writes what is not zero, and what old has. With keepEngine, old's engine stands.
func versionsNode(s versioning.Stamp, old *node, keepEngine bool) *node {
	var entries []entry
	add := func(key string, value *node, isSet bool) {
		if keepEngine && slices.Contains(engineKeys, key) {
			value, isSet = old.Get(key), false
		}
		if isSet || old.Get(key) != nil {
			entries = append(entries, yamltree.Pair(key, value))
		}
	}
	add(keyEngine, yamltree.Word(s.SavedBy.String()), s.SavedBy != versioning.Engine{})
	add(keyCompatible, yamltree.Word(s.CompatibleWith.String()), s.CompatibleWith != s.SavedBy)
	add(keyLicenseeBuild, yamltree.Word(strconv.FormatBool(s.SavedBy.Licensee)), s.SavedBy.Licensee)
	add(keyObject, number(s.Object), s.Object != 0)
	add(keyLicensee, number(s.Licensee), s.Licensee != 0)
	add(keyCustom, customsNode(s.Customs, old.Get(keyCustom)), len(s.Customs) > 0)
	if len(entries) == 0 && old != nil && old.IsNull() {
		return old
	}
	return yamltree.Update(old, yamltree.NewMapping(entries...))
}

func customsNode(customs []versioning.CustomStamp, old *node) *node {
	all := &node{Kind: yamltree.Mapping, Spread: len(customs) > 0}
	for _, c := range customs {
		name := c.Name
		if all.Get(name) != nil {
			name += " " + c.ID.String()
		}
		value := yamltree.NewMapping(yamltree.Pair(keyVersion, number(c.Version)), yamltree.Pair(keyID, yamltree.Word(c.ID.String())))
		if c.Used {
			value.Entries = append(value.Entries, yamltree.Pair(keyUsed, yamltree.Word("true")))
		}
		if had := old.Get(name); had != nil && had.Kind == yamltree.Scalar {
			value = number(c.Version)
		}
		all.Entries = append(all.Entries, entry{Key: yamltree.Text(name), Value: value})
	}
	return all
}

func metadataNode(metadata map[string][]byte) *node {
	all := yamltree.NewMapping()
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		all.Entries = append(all.Entries, entry{Key: yamltree.Text(key), Value: yamltree.Text(string(metadata[key]))})
	}
	return all
}

// isOlder reports whether a file may need migrating.
func isOlder(file, program versioning.Stamp) bool {
	return file.Object < program.Object || file.Licensee < program.Licensee ||
		slices.ContainsFunc(program.Customs, func(c versioning.CustomStamp) bool {
			return !slices.ContainsFunc(file.Customs, func(saved versioning.CustomStamp) bool { return saved.ID == c.ID && saved.Version >= c.Version })
		})
}
