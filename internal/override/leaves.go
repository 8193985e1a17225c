package override

import "github.com/marrow/marrow/internal/wire"

// Leaf is a value that is overridden as a whole.
type Leaf struct {
	Path string
	// Edited marks a list or a map that takes edits, which a pin of Path would put an end to.
	Edited bool
}

// Differences lists the leaves in which two records differ.
func (r *Rules) Differences(base, saved Record) []Leaf {
	var l lister
	l.record(r.top(true), base, saved)
	return l.leaves
}

// Leaves lists all the leaves that either record has at a path, or inside it.
func (r *Rules) Leaves(base, saved Record, path string) []Leaf {
	l := lister{within: path}
	l.record(r.top(true), base, saved)
	return l.leaves
}

type lister struct {
	within string // if set, equal leaves count too
	leaves []Leaf
}

func (l *lister) record(top place, base, saved Record) {
	for tag := range base.Props {
		was, is := &base.Props[tag].Value, &saved.Props[tag].Value
		if name := base.Props[tag].Name; IsWithin(l.within, name) || l.within == "" && !Equal(was, is) {
			l.value(top.field(name), was, is)
		}
	}
	l.named(top, base.Named, saved.Named)
}

func (l *lister) named(at place, base, saved []wire.Entry) {
	for _, e := range alignNamed(base, saved) {
		l.leaf(at.field(e.name), !isSame(e.values[0], e.values[1]), false)
	}
}

func (l *lister) leaf(at place, differs, edited bool) {
	if l.within == "" && differs || l.within != "" && IsWithin(at.path, l.within) {
		l.leaves = append(l.leaves, Leaf{at.path, edited})
	}
}

func (l *lister) value(at place, base, saved *wire.Value) {
	switch base.Type.Kind {
	case wire.Struct:
		for i, f := range base.Type.Fields {
			l.value(at.field(f.Name), &base.Items[i], &saved.Items[i])
		}
		l.named(at, base.Named, saved.Named)
	case wire.Array:
		was, is := base.Elements(), saved.Elements()
		for i := range was {
			l.value(at.index(i), &was[i], &is[i])
		}
	case wire.Map:
		l.entries(at, base, saved)
	default:
		l.leaf(at, !Equal(base, saved), TakesEdits(base, saved))
	}
}

func (l *lister) entries(at place, base, saved *wire.Value) {
	entries := alignEntries(base, saved)
	// The map stands for what has no path of its own: being nil, and the entries of such keys.
	isLeaf, differs := len(entries) == 0, len(entries) == 0 && base.Nil != saved.Nil
	for _, e := range entries {
		switch inner, hasPath := at.key(e.key); {
		case !hasPath:
			isLeaf, differs = true, differs || !isSame(e.values[0], e.values[1])
		case e.values[0] == nil || e.values[1] == nil:
			l.leaf(inner, true, false)
		default:
			l.value(inner, e.values[0], e.values[1])
		}
	}
	if isLeaf {
		l.leaf(at, differs, true)
	}
}
