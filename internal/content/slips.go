package content

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/internal/yamltree"
)

// An unknown name is a slip, or else is about something that has been removed.
// What can only be a slip is a mistake. The rest is in the load's report, and
// stops a save that would drop its line.

// maxHints bounds the searches through all of a text's or a prefab's objects.
const maxHints = 20

func (r *reader) mayHint() bool {
	r.hints++
	return r.hints <= maxHints
}

// addNote keeps the first place of each name.
func (r *reader) addNote(at *node, name, hint string) {
	if !r.noted[name] {
		r.noted[name] = true
		r.Notes = append(r.Notes, Note{Name: name, Place: r.place(at) + hint})
	}
}

func (r *reader) noteImport(path *node) {
	note := Note{Name: r.Config.Redirects.Path(path.Value), Property: r.property}
	if !r.seenNotes[note] {
		r.seenNotes[note] = true
		note.Place = r.place(path)
		r.Notes = append(r.Notes, note)
	}
}

// doubt keeps the first place of each property of each class.
func (r *reader) doubt(at *node, property string) {
	note := Note{Name: r.owner, Property: property}
	if !r.seenNotes[note] {
		r.seenNotes[note] = true
		note.Place = r.place(at)
		r.Doubts = append(r.Doubts, note)
	}
}

func (r *reader) place(at *node) string { return fmt.Sprintf("%s:%d", text.Safe(r.file.Name), at.Line) }

// skip records the first line that a load passes over.
func (r *reader) skip(at *node, format string, args ...any) {
	if r.Skipped == "" && !r.Config.KeepUnknown {
		r.Skipped = r.place(at) + ": " + fmt.Sprintf(format, args...)
	}
}

// noteNeedless reports the removal of something that its holder lacks. The holder
// may have dropped it, so that is a loss only with a hint, which makes it a likely slip.
func (r *reader) noteNeedless(at *node, holder, hint string) {
	if r.mayMigrate || r.Config.KeepUnknown {
		return
	}
	detail := fmt.Sprintf("%s has no %s to remove", text.Short(holder), text.Short(at.String()))
	if first, isKnown := r.needless[detail]; isKnown {
		r.Needless[first].Count++
		return
	}
	change := codec.Converted
	if hint != "" {
		change = codec.Lost
	}
	r.needless[detail] = len(r.Needless)
	r.Needless = append(r.Needless, codec.Entry{Change: change, Field: codec.Join(r.property, at.String()), Count: 1, Detail: detail + ", at " + r.place(at) + hint})
}

// suggestKey returns a hint for a key that a map lacks.
func (r *reader) suggestKey(key *node, m wire.Value) string {
	if !isScalar(m.Type.Key) || m.Type.Key.IsNumber() || !r.mayHint() {
		return ""
	}
	var keys []string
	for pair := range slices.Chunk(m.Items, 2) {
		keys = append(keys, scalarNode(pair[0]).Value)
	}
	return text.Suggest(key.Value, keys)
}

// unknownName refuses a key that is nearly one of the unused names, or that no property could have.
func (r *reader) unknownName(key *node, owner string, unused []string) {
	name, hint := key.Value, text.Suggest(key.Value, unused)
	switch outer, field, isPath := strings.Cut(name, "."); {
	case key.Kind != yamltree.Scalar || name == "" || len(name) > wire.MaxName:
		r.fail(key, "want a property's name, and there is %s", describe(key))
	case strings.Contains(name, ":"):
		r.fail(key, "%s has no property %s; put a space after the colon", owner, text.Short(name))
	case strings.ContainsRune(name, '\u00a0'):
		r.fail(key, "there is a no-break space (U+00A0) here; type a plain space")
	case isPath:
		r.fail(key, "%s has no property %s; write a field as %s: {%s: ...}", owner, text.Short(name), text.Short(outer), text.Short(field))
	case hint != "" && !r.mayMigrate, strings.ContainsFunc(name, unicode.IsSpace), strings.Contains(name, "["):
		r.fail(key, "%s has no property %s%s", owner, text.Short(name), hint)
	}
	r.addNote(key, name, hint)
	if r.mayMigrate {
		r.doubt(key, cmp.Or(r.property, name))
	} else {
		r.skip(key, "%s has no property %s", owner, text.Short(name))
	}
}

// checkMisplaced refuses an unknown key of an object that seems to belong elsewhere.
func (r *reader) checkMisplaced(obj *object, class *classInfo, e entry) {
	isObject := func(e entry) bool { return e.Value.Get(keyClass) != nil || e.Value.Get(keyPrefab) != nil }
	fail := func(format string, args ...any) {
		r.fail(e.Key, "%s has no property %s; %s", class.class.Name, text.Short(e.Key.Value), fmt.Sprintf(format, args...))
	}
	above := obj.emptyKeyAbove(e)
	switch {
	case strings.EqualFold(e.Key.Value, keyInner) && e.Value.Kind == yamltree.Mapping && !r.mayMigrate:
		fail("did you mean %s?", keyInner)
	case strings.ContainsRune(e.Key.Value, '\u00a0'): // which has its own message
	case above != nil && !r.mayMigrate:
		fail("indent it if it belongs to %s", text.Short(above.Value))
	case isObject(e) || slices.ContainsFunc(e.Value.Entries, isObject):
		fail("an object goes under %s", keyInner)
	}
}

// emptyKeyAbove returns the key just before e, if that has no value.
func (o *object) emptyKeyAbove(e entry) *node {
	entries := o.Value.Entries
	if len(entries) > maxInferredFields { // the search is made for each unknown key
		return nil
	}
	at := slices.Index(entries, e)
	if at > 0 && entries[at-1].Value.IsWord("") {
		return entries[at-1].Key
	}
	return nil
}

// loneKeyMistake explains a key in braces that has no value.
func loneKeyMistake(key *node) string {
	if strings.Contains(key.Value, ":") {
		return describe(key) + " has no value; put a space after the colon"
	}
	return describe(key) + " has no value; in braces, put text that has a comma in quotes, and write numbers without one"
}

// unknownClassName refuses a name that is one slip from a class's. It may be a mod's if the load keeps what is unknown.
func (r *reader) unknownClassName(name *node) {
	current := r.Config.Redirects.Class(name.Value)
	if r.noted[current] {
		return
	}
	known := r.classNames()
	hint := text.Suggest(current, known)
	isSlipOf := func(class string) bool { return text.Slips(current, class) <= 1 }
	// Short names, such as Rat and Bat, are alike by chance.
	isShort := len(current)-strings.LastIndexByte(current, '.') <= len(".Rat")
	if !isShort && !r.mayMigrate && !r.Config.KeepUnknown && slices.ContainsFunc(known, isSlipOf) {
		r.fail(name, "there is no class %s%s", text.Short(current), hint)
	}
	r.addNote(name, current, hint)
}

func (s *schema) classNames() []string {
	var names []string
	for name, class := range s.Heap.Classes {
		if class.Placeholder == nil {
			names = append(names, name)
		}
	}
	for _, class := range core.Classes() {
		names = append(names, class.Name)
	}
	return names
}

// suggestObject returns a hint for a path that leads to no object.
func (r *reader) suggestObject(path string) string {
	if !r.mayHint() {
		return ""
	}
	paths := make([]string, len(r.objects))
	for i, obj := range r.objects {
		paths[i] = obj.path
	}
	if hint := text.Suggest(path, paths); hint != "" {
		return hint
	}
	for _, obj := range r.objects {
		if in := r.instances[obj.index]; in != nil && in.bySpelling[path] != nil {
			return "; a path begins at the top of the file, as in " + text.Short(joinPath(obj.path, path))
		}
	}
	return "; another asset's path begins with /"
}

// suggestMember returns a hint for an object that a prefab lacks.
func (r *reader) suggestMember(in *instance, spelling string) string {
	if in.members == nil || !r.mayHint() {
		return ""
	}
	var spellings []string
	for _, m := range in.members[1:] {
		if m.Name == spelling {
			return "; the prefab's " + text.Short(m.Name) + " goes by its id, " + text.Short(spell(m.ID))
		}
		spellings = append(spellings, spell(m.ID))
	}
	return text.Suggest(spelling, spellings)
}

// noteClash gives a place to the report that an object of the text has taken the name of one of a prefab's.
func (r *reader) noteClash(obj *object) {
	holder := obj.outer.instance
	if obj.outer.prefab != nil {
		holder = obj.outer
	}
	if holder == nil {
		return
	}
	if in := r.instances[holder.index]; in != nil && in.bySpelling[within(holder.path, obj.path)] != nil {
		r.addNote(obj.Key, obj.Key.Value, "; to change the prefab's object, leave out class and prefab")
	}
}
