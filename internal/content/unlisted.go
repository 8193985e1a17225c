package content

import (
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/wire"
)

// A save takes a prefab's object that nothing refers to for removed. But a text
// that replaces or edits a list has not removed the objects which it leaves out.

// spareUnlisted takes those out of the objects that an instance lacks.
func (w *writer) spareUnlisted(in *wire.Instance) {
	root := w.draft(in.Root)
	if len(in.Gone) == 0 || root.old == nil || root.old.prefab == nil {
		return
	}
	unlisted, cut := w.lostReferences(in)
	if len(unlisted) == 0 {
		return
	}
	var spared []member
	for _, id := range in.Gone {
		m := member{in, id}
		at := m
		for w.gone[at] && !w.wasRemoved(at) && !cut[at] && !unlisted[at] {
			at = w.outerOf(at)
		}
		// If the game has cut none loose, the others too were reached only through the unlisted.
		if unlisted[at] || len(cut) == 0 && !w.gone[at] {
			spared = append(spared, m)
		}
	}
	for _, m := range spared {
		w.keepOldLines(m)
	}
	for _, m := range spared {
		delete(w.gone, m)
		w.unlisted[w.ids[in.Root]] = append(w.unlisted[w.ids[in.Root]], m.id)
	}
}

// lostReferences sorts the objects that an instance newly lacks by who took the
// reference away: the old text, or the game since. It leaves out those that only other such objects referred to.
func (w *writer) lostReferences(in *wire.Instance) (unlisted, cut map[member]bool) {
	unlisted, cut = map[member]bool{}, map[member]bool{}
	for _, change := range in.Changes {
		old, class := w.draft(change.Object).oldBody(), &w.file.Classes[w.file.Table[change.Base].Class]
		for _, e := range w.records[change.Base] {
			had := old.Get(keyValues)
			if e.Prop != wire.NamedValue {
				had = w.oldProperty(old, w.class(class.Name()), class.Props[e.Prop].Name).Value
			}
			leftOut := leftOutBy(had)
			e.Relink(func(ref int32) int32 {
				switch m := w.members[ref]; {
				case m.Instance != in || !w.gone[m] || w.wasRemoved(m):
				case leftOut(w.oldPath(m)):
					unlisted[m] = true
				default:
					cut[m] = true
				}
				return ref
			})
		}
	}
	for _, id := range in.Gone {
		switch m := (member{in, id}); {
		case w.oldReferences()[w.oldPath(m)]:
			cut[m] = true
			delete(unlisted, m)
		case unlisted[m]:
			delete(cut, m)
		}
	}
	return unlisted, cut
}

// leftOutBy returns the test for whether an override, which may be nil, takes away the prefab's reference to a path.
func leftOutBy(override *node) func(path string) bool {
	if !isEdits(override) {
		return func(string) bool { return override != nil }
	}
	named := map[string]bool{}
	override.Scalars(func(n *node) { named[n.Value] = true })
	return func(path string) bool { return named[path] }
}

// oldReferences returns the old text's values, but for those that edits take
// out of lists, and those of the prefabs' objects that the saved file lacks.
func (w *writer) oldReferences() map[string]bool {
	if w.mentioned != nil {
		return w.mentioned
	}
	w.mentioned = map[string]bool{}
	isSaved := map[*object]bool{}
	for _, d := range w.byPath {
		isSaved[d.old] = d.change != nil
	}
	var visit func(n *node)
	visit = func(n *node) {
		w.mentioned[n.Value] = true
		for _, e := range n.Entries {
			if key := valueOf(e.Key); key != keyRemove && key != keyWas && key != keyInner {
				visit(e.Value)
			}
		}
	}
	for _, obj := range w.old.objects {
		if obj.instance == nil || isSaved[obj] {
			visit(obj.Value)
		}
	}
	return w.mentioned
}

func (w *writer) oldPath(m member) string {
	return joinPath(w.draft(m.Root).old.path, strings.Join(w.memberKeys(m), "."))
}

// wasRemoved reports whether the old text removes m by name, with either of its keys.
func (w *writer) wasRemoved(m member) bool {
	paths := []string{w.oldPath(m), joinPath(w.draft(m.Root).old.path, exactID+m.id)}
	return slices.ContainsFunc(paths, func(path string) bool { return w.old.byPath[path] != nil && w.old.byPath[path].isRemoved() })
}

// keepOldLines has keepUnreached keep what the old text says of m, which the collector may have taken.
func (w *writer) keepOldLines(m member) {
	old, outer := w.old.byPath[w.oldPath(m)], w.outerOf(m)
	if old == nil || old.instance == nil {
		return
	}
	w.spared[old] = true
	if outer.Instance != nil && !w.gone[outer] {
		w.draftMember(outer)
	}
}
