package redirect

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/text"
)

// New checks rules and builds their table. It refuses a rule that is
// incomplete, two that send one name different ways, and a loop; the error
// gives the Source of each. Repeated rules, and those that change nothing,
// are harmless.
func New(rules []Rule) (*Table, error) {
	b, err := index(rules)
	if err != nil {
		return nil, err
	}
	for _, start := range b.starts {
		if _, err := b.followFrom(start); err != nil {
			return nil, err
		}
	}
	return b.Table, nil
}

type builder struct {
	*Table
	partialByOld map[place]*rename
	// starts has each rule's old name, in order, to look for loops from.
	starts []place
}

// index adds the rules to a table, but does not look for loops.
func index(rules []Rule) (*builder, error) {
	b := &builder{Table: &Table{whole: map[place]*rename{}, partial: map[scope][]*rename{}}, partialByOld: map[place]*rename{}}
	for _, rule := range rules {
		if rule.Skipped != "" {
			b.skipped = append(b.skipped, rule.Source+": "+rule.Skipped)
		} else if err := b.addRule(&rule); err != nil {
			return nil, err
		}
	}
	return b, nil
}

func (b *builder) addRule(rule *Rule) error {
	from, to := strings.TrimSpace(rule.Old), strings.TrimSpace(rule.New)
	switch {
	case rule.Kind > Package:
		return rule.errorf("redirect of %s: there is no kind %d", text.Safe(from), uint8(rule.Kind))
	case from == "":
		return rule.errorf("%s redirect to %s has no old name", rule.Kind, text.Safe(to))
	case len(rule.Values) > 0 && (rule.Kind != Enum || rule.isPartial()):
		return rule.errorf("%s redirect of %s: only an enum, named in full, can have value changes", rule.Kind, text.Safe(from))
	case to == "" && len(rule.Values) == 0:
		return rule.errorf("%s redirect of %s has no new name", rule.Kind, text.Safe(from))
	case to == "":
		to = from
	}
	r := rename{rule: rule, writtenOld: from, writtenNew: to}
	if rule.Wildcard {
		r.atStart, r.atEnd = !strings.HasPrefix(from, wildcard), !strings.HasSuffix(from, wildcard)
		from, to = trimWildcards(from), trimWildcards(to)
	}
	where := scope{kind: rule.Kind}
	switch rule.Kind {
	case Package:
		b.movesPaths = true
		r.old, r.new = from, to
		if !rule.isPartial() {
			r.old = packagePath(from, scriptRoot)
			r.new = packagePath(to, r.old)
		}
	case Function, Property:
		// Properties match by name across a class's chain, so a new owner adds nothing.
		where.owner, r.old = split(trimScript(from))
		_, r.new = split(trimScript(to))
	default:
		r.old = trimScript(from)
		r.new = inModuleOf(r.old, trimScript(to))
	}
	if err := b.add(where, r); err != nil {
		return err
	}
	for _, old := range slices.Sorted(maps.Keys(rule.Values)) {
		value := rename{rule: rule, old: bareMember(old), new: bareMember(rule.Values[old]), writtenOld: old, writtenNew: rule.Values[old]}
		if err := b.add(scope{member, r.old}, value); err != nil {
			return err
		}
		value.implied = true
		if err := b.add(scope{member, r.new}, value); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) add(where scope, r rename) error {
	for _, name := range [...]string{r.old, r.new} {
		endsInDot := strings.HasSuffix(name, ".") && !r.rule.isPartial() && where.kind != Package
		if name == "" || endsInDot {
			return r.rule.errorf("%s redirect of %q to %q: a name is incomplete", where.kind, r.writtenOld, r.writtenNew)
		}
		if len(name) > maxName {
			return r.rule.errorf("%s redirect: the name %.40q... is longer than %d bytes", where.kind, name, maxName)
		}
	}
	if r.old == r.new {
		return nil
	}
	byOld, at := b.whole, place{where, r.old}
	key := at
	if r.rule.isPartial() {
		byOld = b.partialByOld
	}
	if r.rule.Wildcard {
		key.name = r.writtenOld // "Pro..." and "...Pro" don't contradict each other
	}
	switch earlier := byOld[key]; {
	case earlier == nil, earlier.implied && !r.implied:
	case earlier.new == r.new, r.implied:
		return nil
	default:
		return fmt.Errorf("%s redirects contradict each other: %s, but %s; remove one", where.kind, earlier, &r)
	}
	r.scope = where
	byOld[key] = &r
	if r.rule.isPartial() {
		b.partial[where] = append(b.partial[where], &r)
	}
	b.starts = append(b.starts, at)
	return nil
}

func (b *builder) followFrom(start place) (chain, error) {
	switch start.kind {
	case Package:
		return follow(Package, start.name, b.stepPackage)
	case Function, Property, member:
		return b.followPart(start.kind, []string{start.owner}, start.name)
	}
	return b.followType(start.kind, start.name)
}
