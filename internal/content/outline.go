package content

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/internal/yamltree"
)

// Extension ends the name of a text asset's file.
const Extension = ".marrow.yaml"

// The keys of an object that are no properties.
const (
	keyID       = "id"
	keyClass    = "class"
	keyPrefab   = "prefab"
	keyName     = "name"
	keyOuter    = "outer"
	keyMigrated = "migrated"
	keyVersions = "versions"
	keyMetadata = "metadata"
	keyValues   = "values"
	keyInner    = "inner"
)

var ownKeys = []string{keyID, keyClass, keyPrefab, keyName, keyOuter, keyMigrated, keyVersions, keyMetadata, keyValues, keyInner}

type (
	node  = yamltree.Node
	entry = yamltree.Entry
)

// Outline is a text's objects, with their properties still unread.
type Outline struct {
	file *yamltree.File
	// objects has the root first, and each other after its outer, in the order of the text.
	objects []*object
	byPath  map[string]*object
	byID    map[string]*object
	mistakes
}

// An object is the root, or an entry under an "inner".
type object struct {
	entry
	outer *object
	// path is its keys from the root, joined by dots. The root's is empty.
	path, id      string
	class, prefab *node
	// instance is set for one of a prefab's objects, which has no class, prefab or id of its own.
	instance *object
	index    int // in Outline.objects
}

func (o *object) isRemoved() bool { return o.Value.IsWord(yamltree.Removed) }

// isUnnamed reports whether a key stands for an automatic name, as "Monster#k3f9a2" does.
func isUnnamed(key string) bool { return strings.Contains(key, "#") }

// joinPath keeps a key that begins with a slash from looking like an asset's path.
func joinPath(outer, key string) string {
	if outer == "" && !strings.HasPrefix(key, "/") {
		return key
	}
	return outer + "." + key
}

// impliedID returns the id of an object that gives none.
func impliedID(path, key string) string {
	if isUnnamed(key) {
		return key
	}
	return path
}

// maxMistakes is the most that one error lists.
const maxMistakes = 100

// mistakes gathers what is wrong with a text, so that one error can name it all.
type mistakes struct{ found []error }

func (m *mistakes) add(err error) {
	if len(m.found) < maxMistakes {
		m.found = append(m.found, err)
	}
}

func (m *mistakes) err() error {
	line := func(err error) int {
		if mistake, ok := errors.AsType[*yamltree.Mistake](err); ok {
			return mistake.Line
		}
		return 0
	}
	slices.SortStableFunc(m.found, func(a, b error) int { return cmp.Compare(line(a), line(b)) })
	return errors.Join(m.found...)
}

func (o *Outline) note(at *node, format string, args ...any) {
	o.add(o.file.Mistake(at, format, args...))
}

// Parse reads a text as far as that can be done without classes. The name is
// for errors, which give it with the line of each mistake.
func Parse(name string, data []byte, limits wire.Limits) (*Outline, error) {
	file, err := yamltree.Parse(name, data, limits)
	if err != nil {
		return nil, err
	}
	o := outline(file, limits)
	return o, o.err()
}

// ParseToEdit is [Parse] for a text that [Env.Write] is to change.
func ParseToEdit(name string, data []byte, limits wire.Limits) (*Outline, error) {
	file, err := yamltree.ParseToEdit(name, data, limits)
	if err != nil {
		return nil, err
	}
	o := outline(file, limits)
	return o, o.err()
}

func outline(file *yamltree.File, limits wire.Limits) *Outline {
	o := &Outline{file: file}
	if file.Root == nil || file.Root.Kind != yamltree.Mapping {
		o.note(cmp.Or(file.Root, &node{}), `want an object, which begins like "class: game.Item" or "prefab: /Items/Sword"`)
		return o
	}
	expected := 1
	if inner := file.Root.Get(keyInner); inner != nil {
		expected += len(inner.Entries)
	}
	o.byPath, o.byID = make(map[string]*object, expected), map[string]*object{}
	o.objects = make([]*object, 0, expected)
	o.addObject(&object{entry: entry{Value: file.Root}})
	o.checkIDs()
	if limit := limits.OrDefaults().Objects; len(o.objects) > limit {
		o.note(o.objects[limit].Key, "%w", wire.TooMany(limit))
	}
	return o
}

func (o *Outline) addObject(obj *object) {
	obj.index = len(o.objects)
	o.objects = append(o.objects, obj)
	o.byPath[obj.path] = obj
	var inner, id *node
	for _, e := range obj.Value.Entries {
		switch e.Key.Value {
		case keyClass:
			obj.class = o.word(e)
		case keyPrefab:
			obj.prefab = o.word(e)
		case keyID:
			id = o.word(e)
		case keyInner:
			inner = e.Value
		}
	}
	o.checkKeys(obj.Value)
	o.identify(obj, id)
	if inner == nil || inner.IsNull() {
		return
	}
	if inner.Kind != yamltree.Mapping {
		o.note(inner, `inner wants objects by name, such as "Guard: {class: game.Monster}"`)
		return
	}
	for _, e := range inner.Entries {
		o.addInner(obj, e)
	}
}

// word returns the value of one of our keys that takes a word.
func (o *Outline) word(e entry) *node {
	if e.Value.Kind != yamltree.Scalar || e.Value.Value == "" {
		o.note(e.Key, "%s wants one word", e.Key.Value)
		return &node{Value: "?", Line: e.Key.Line}
	}
	return e.Value
}

func (o *Outline) addInner(outer *object, e entry) {
	key := e.Key.Value
	obj := &object{entry: e, outer: outer, path: joinPath(outer.path, key)}
	other := o.byPath[obj.path]
	switch {
	case key == "":
		o.note(e.Key, "an object needs a name")
	case len(obj.path) > wire.MaxID:
		o.note(e.Key, "%w: an object's path has at most %d bytes", wire.ErrLimit, wire.MaxID)
	case other != nil:
		o.note(e.Key, "%s is here twice, also at line %d; give one another name", text.Short(key), other.Key.Line)
	case e.Value.Kind != yamltree.Mapping && !e.Value.IsNull() && !obj.isRemoved():
		o.note(e.Key, `%s wants a class or a prefab and its properties, or the word "removed"%s`, text.Short(key), text.Suggest(e.Value.Value, []string{yamltree.Removed}))
	default:
		o.addObject(obj)
	}
}

// identify decides whether obj is the text's own or a prefab's, and gives it its id.
func (o *Outline) identify(obj *object, id *node) {
	at := cmp.Or(obj.Key, obj.Value)
	isOwn := obj.class != nil || obj.prefab != nil
	if !isOwn && obj.outer != nil {
		obj.instance = obj.outer.instance
		if obj.outer.prefab != nil {
			obj.instance = obj.outer
		}
	}
	switch {
	case obj.class != nil && obj.prefab != nil:
		o.note(obj.prefab, "an object has a class or a prefab, not both")
	case obj.isRemoved() && obj.instance == nil:
		o.note(at, "only one of a prefab's objects can be removed; delete this line")
	case !isOwn && obj.instance == nil:
		o.note(at, "%s needs a class or a prefab%s", cmp.Or(text.Short(obj.path), "the root"), misspeltKey(obj.Value))
	case id != nil && (!isOwn || obj.outer == nil):
		o.note(id, "only an inner object with a class or a prefab has an id")
	case obj.prefab != nil && !strings.HasPrefix(obj.prefab.Value, "/"):
		o.note(obj.prefab, `a prefab is an asset's path, such as /Monsters/Goblin`)
	case isOwn && obj.outer != nil:
		o.checkName(obj.Key)
		obj.id = impliedID(obj.path, obj.Key.Value)
		if id != nil {
			obj.id = id.Value
		}
	}
}

// misspeltKey returns a hint if a key of body is nearly "class" or "prefab".
func misspeltKey(body *node) string {
	for _, e := range body.Entries {
		if hint := text.Suggest(e.Key.Value, []string{keyClass, keyPrefab}); hint != "" {
			return ", and has " + text.Short(e.Key.Value) + hint
		}
	}
	return ""
}

func (o *Outline) checkName(key *node) {
	if err := core.CheckName(strings.ReplaceAll(key.Value, "#", "_")); err != nil {
		o.note(key, "%v", err)
	}
}

// checkIDs indexes only the ids that are not paths, since byPath has the rest.
func (o *Outline) checkIDs() {
	for _, obj := range o.objects {
		if obj.id == "" || obj.id == obj.path {
			continue
		}
		other := o.withID(obj.id)
		switch {
		case other != nil:
			o.note(obj.Key, "%s has the id %s, and so has %s at line %d; give one another id",
				text.Short(obj.path), text.Short(obj.id), text.Short(other.path), other.Key.Line)
		case len(obj.id) > wire.MaxID:
			o.note(obj.Key, "an id has at most %d bytes", wire.MaxID)
		}
		o.byID[obj.id] = obj
	}
}

// withID returns the text's own object that has an id, or nil. o may be nil.
func (o *Outline) withID(id string) *object {
	if o == nil {
		return nil
	}
	if obj := o.byPath[id]; obj != nil && obj.id == id {
		return obj
	}
	return o.byID[id]
}

func (o *Outline) checkKeys(mapping *node) {
	if mistake := o.keyMistake(mapping); mistake != nil {
		o.add(mistake)
	}
}

// keyMistake finds a key that a mapping has twice, or with no value in braces. It returns nil if there is none.
func (o *Outline) keyMistake(mapping *node) *yamltree.Mistake {
	for _, e := range mapping.Entries {
		if e.Value.Missing {
			return o.file.Mistake(e.Key, "%s", loneKeyMistake(e.Key))
		}
	}
	if first, second := repeatedKey(mapping); second != nil {
		return o.file.Mistake(second, "%s is here twice, also at line %d", text.Short(second.String()), first.Line)
	}
	return nil
}

func repeatedKey(mapping *node) (first, second *node) {
	if len(mapping.Entries) <= 16 {
		for i, e := range mapping.Entries {
			for _, earlier := range mapping.Entries[:i] {
				if earlier.Key.Value == e.Key.Value && yamltree.Equal(earlier.Key, e.Key) {
					return earlier.Key, e.Key
				}
			}
		}
		return nil, nil
	}
	seen := make(map[string]*node, len(mapping.Entries))
	for _, e := range mapping.Entries {
		if earlier := seen[e.Key.String()]; earlier != nil {
			return earlier, e.Key
		}
		seen[e.Key.String()] = e.Key
	}
	return nil, nil
}

// isProperty reports whether a key of an object is none of ours.
func isProperty(key *node) bool { return hasCapital(key) || !slices.Contains(ownKeys, key.Value) }

func hasCapital(key *node) bool { return key.Value != "" && key.Value[0] >= 'A' && key.Value[0] <= 'Z' }

// holder returns the object at a path, or else the innermost instance that the path leads into, or nil.
func (o *Outline) holder(path string) *object {
	if path == rootPath {
		return o.objects[0]
	}
	if obj := o.byPath[path]; obj != nil && path != "" {
		return obj
	}
	if obj := o.byID[path]; obj != nil {
		return obj
	}
	outer := o.objects[0]
	for end := range len(path) {
		if path[end] != '.' || end == 0 {
			continue
		}
		inner := o.byPath[path[:end]]
		if inner == nil {
			break
		}
		outer = inner
	}
	switch {
	case path == "":
		return nil
	case outer.prefab != nil:
		return outer
	}
	return outer.instance
}

// rootPath is how a reference names the root.
const rootPath = "."

// Check finds what else is wrong without classes: the versions, and keys that are repeated within values.
func (o *Outline) Check() error {
	if len(o.found) > 0 {
		return o.err()
	}
	var visit func(n *node)
	visit = func(n *node) {
		if n.Kind == yamltree.Mapping {
			o.checkKeys(n)
		}
		for _, e := range n.Entries {
			visit(e.Value)
		}
	}
	visit(o.file.Root)
	if _, err := o.header(nil); err != nil {
		o.add(err)
	}
	return o.err()
}

func (o *Outline) fail(at *node, format string, args ...any) {
	wire.Fail(o.file.Mistake(at, format, args...))
}

// describe words a node for a message.
func describe(n *node) string {
	switch {
	case n.Kind == yamltree.List:
		return "a list"
	case n.Kind == yamltree.Mapping:
		return "a mapping"
	case n.IsWord(""):
		return "nothing"
	}
	return fmt.Sprintf("%.60q", n.Value)
}
