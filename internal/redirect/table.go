package redirect

import (
	"slices"
	"strings"
)

// Table answers what an old name is called today. It never changes, so any
// goroutine may use it. A nil *Table renames nothing.
//
// Each method returns its input if no rule applies, or if the rules loop in a
// way that [New] can't see, such as between a class and its parent.
type Table struct {
	whole      map[place]*rename
	partial    map[scope][]*rename
	skipped    []string
	movesPaths bool
}

// A scope is a set of names that rules apply to. Its owner is "" for types,
// for packages, and for the properties or functions of any owner.
type scope struct {
	kind  Kind
	owner string
}

type place struct {
	scope
	name string
}

// MovesPaths reports whether [Table.Path] may change any path.
func (t *Table) MovesPaths() bool { return t != nil && t.movesPaths }

// Skipped returns the place and the reason for each line that is not followed.
func (t *Table) Skipped() []string {
	if t == nil {
		return nil
	}
	return slices.Clone(t.skipped)
}

// Class returns today's name for a class such as "game.Old". Redirects of the
// package /Script/game apply too.
func (t *Table) Class(name string) string { return t.typeName(Class, name) }

// Struct is [Table.Class] for a struct.
func (t *Table) Struct(name string) string { return t.typeName(Struct, name) }

// Enum is [Table.Class] for an enum.
func (t *Table) Enum(name string) string { return t.typeName(Enum, name) }

// Member returns today's name for a member of an enum, given the enum's stored
// and current names. A rule may name either, or any name between.
func (t *Table) Member(enums []string, name string) string { return t.partName(member, enums, name) }

// Property returns today's bare name for a property. The owners are the stored
// and current names of its class and that class's ancestors, or of its struct.
// A rule may name any of them or a name between; an earlier owner's rule wins.
func (t *Table) Property(owners []string, name string) string {
	return t.partName(Property, owners, name)
}

// Function is [Table.Property] for a function.
func (t *Table) Function(owners []string, name string) string {
	return t.partName(Function, owners, name)
}

// Path applies package redirects to a path such as "/Items/Old" or
// "/Items/Old.Inner". What follows the first dot is kept.
func (t *Table) Path(path string) string {
	if t.isEmpty() {
		return path
	}
	pkg, _, _ := strings.Cut(path, ".")
	links, _ := follow(Package, pkg, t.stepPackage)
	if len(links) == 0 {
		return path
	}
	return links.end(pkg) + path[len(pkg):]
}

// isEmpty spares most stores the search, which a load makes for each property.
func (t *Table) isEmpty() bool { return t == nil || len(t.whole)+len(t.partial) == 0 }

func (t *Table) typeName(kind Kind, name string) string {
	if t.isEmpty() {
		return name
	}
	links, _ := t.followType(kind, name)
	return links.end(name)
}

func (t *Table) partName(kind Kind, owners []string, name string) string {
	if t.isEmpty() {
		return name
	}
	links, _ := t.followPart(kind, owners, name)
	return links.end(name)
}

func (t *Table) stepPackage(path string, sofar chain) link {
	if r := t.whole[place{scope{kind: Package}, path}]; r != nil {
		return link{r, r.new}
	}
	return stepPartial(t.partial[scope{kind: Package}], path, sofar)
}

func (t *Table) followType(kind Kind, name string) (chain, error) {
	types := scope{kind: kind}
	return follow(kind, name, func(name string, sofar chain) link {
		module, bare := split(name)
		for _, old := range [...]string{name, bare} {
			// A rule from "Name" to "mod.Name" matches its own result.
			if r := t.whole[place{types, old}]; r != nil && inModuleOf(name, r.new) != name {
				return link{r, inModuleOf(name, r.new)}
			}
		}
		if l := stepPartial(t.partial[types], name, sofar); l.by != nil || module == "" {
			return l
		}
		l := t.stepPackage(scriptRoot+module, sofar)
		if moved, ok := strings.CutPrefix(l.name, scriptRoot); ok {
			return link{l.by, moved + "." + bare}
		}
		return link{}
	})
}

// followPart follows the name of a property, function or enum member.
func (t *Table) followPart(kind Kind, owners []string, name string) (chain, error) {
	scopes := t.scopes(kind, owners)
	return follow(kind, name, func(name string, sofar chain) link {
		for _, s := range scopes {
			if r := t.whole[place{s, name}]; r != nil {
				return link{r, r.new}
			}
		}
		for _, s := range scopes {
			if l := stepPartial(t.partial[s], name, sofar); l.by != nil {
				return l
			}
		}
		return link{}
	})
}

// scopes lists every way in which a rule can name one of the owners, the most
// specific first.
func (t *Table) scopes(kind Kind, owners []string) []scope {
	ownerKinds := []Kind{Class, Struct}
	if kind == member {
		ownerKinds = []Kind{Enum}
	}
	var scopes []scope
	add := func(owner string) {
		scopes = append(scopes, scope{kind, owner})
		if module, bare := split(owner); module != "" {
			scopes = append(scopes, scope{kind, bare})
		}
	}
	for _, owner := range owners {
		add(owner)
		for _, ownerKind := range ownerKinds {
			links, _ := t.followType(ownerKind, owner)
			for _, l := range links {
				add(l.name)
			}
		}
	}
	return append(scopes, scope{kind: kind})
}
