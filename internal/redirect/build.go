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
	b := builder{Table: &Table{whole: map[place]*rename{}, partial: map[scope][]*rename{}}, partialByOld: map[place]*rename{}}
	for _, rule := range rules {
		if err := b.addRule(&rule); err != nil {
			return nil, err
		}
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

func (b *builder) addRule(rule *Rule) error {
	from, to := strings.TrimSpace(rule.Old), strings.TrimSpace(rule.New)
	switch {
	case rule.Kind > Package:
		return rule.errorf("redirect of %s: there is no kind %d", text.Safe(from), uint8(rule.Kind))
	case from == "":
		return rule.errorf("%s redirect to %s has no old name", rule.Kind, text.Safe(to))
	case len(rule.Values) > 0 && (rule.Kind != Enum || rule.Substring):
		return rule.errorf("%s redirect of %s: only an enum, named in full, can have value changes", rule.Kind, text.Safe(from))
	case to == "" && len(rule.Values) == 0:
		return rule.errorf("%s redirect of %s has no new name", rule.Kind, text.Safe(from))
	case to == "":
		to = from
	}
	r := rename{rule: rule, label: [2]string{from, to}}
	where := scope{kind: rule.Kind}
	switch rule.Kind {
	case Package:
		r.old, r.new = from, to
		if !rule.Substring {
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
		value := rename{rule: rule, old: bareMember(old), new: bareMember(rule.Values[old]), label: [2]string{old, rule.Values[old]}}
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
		if name == "" || !r.rule.Substring && strings.HasSuffix(name, ".") && where.kind != Package {
			return r.rule.errorf("%s redirect of %q to %q: a name is incomplete", where.kind, r.label[0], r.label[1])
		}
		if len(name) > maxName {
			return r.rule.errorf("%s redirect: the name %.40q... is longer than %d bytes", where.kind, name, maxName)
		}
	}
	if r.old == r.new {
		return nil
	}
	index, at := b.whole, place{where, r.old}
	if r.rule.Substring {
		index = b.partialByOld
	}
	switch earlier := index[at]; {
	case earlier == nil, earlier.implied && !r.implied:
	case earlier.new == r.new, r.implied:
		return nil
	default:
		return fmt.Errorf("%s redirects contradict each other: %s, but %s; remove one", where.kind, earlier, &r)
	}
	index[at] = &r
	if r.rule.Substring {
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
