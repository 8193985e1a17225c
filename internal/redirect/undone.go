package redirect

import (
	"errors"
	"fmt"
	"slices"
)

// skipUndone breaks the loops among the rules of one file. A file grows at its
// end, so the last line of a loop gives today's name, and the line that leads
// away from that name has been undone. Unreal takes such a file, since it
// follows no chains.
func skipUndone(rules []Rule) []Rule {
	b, err := index(rules)
	if err != nil {
		return rules // New will say what is wrong
	}
	order := map[string]int{}
	for i, rule := range rules {
		order[rule.Source] = i
	}
	var skipped []Rule
	for i := 0; i < len(b.starts); {
		_, err := b.followFrom(b.starts[i])
		loop, isLoop := errors.AsType[*loopError](err)
		if !isLoop {
			i++
			continue
		}
		for _, r := range loop.undone(order) {
			b.forget(r)
			rule := &rules[order[r.rule.Source]]
			reason := fmt.Sprintf("%s is not followed, since it is renamed back", r.names())
			skipped = append(skipped, Rule{Source: rule.Source, Skipped: reason})
			if loop.kind == member {
				delete(rule.Values, r.writtenOld)
			} else {
				rule.New = ""
			}
		}
	}
	rules = slices.DeleteFunc(rules, func(r Rule) bool { return r.Skipped == "" && r.New == "" && len(r.Values) == 0 })
	if len(skipped) == 0 {
		return rules
	}
	// A repeated line was in the table once, so its copy may close the loop again.
	return append(skipUndone(rules), skipped...)
}

// undone returns the rename that follows the latest of the loop. If one line
// swaps names, nothing tells an old file from a new one, so it returns them all.
func (e *loopError) undone(order map[string]int) []*rename {
	latest := 0
	var all []*rename
	for i, l := range e.links {
		all = append(all, l.by)
		if order[l.by.rule.Source] > order[all[latest].rule.Source] {
			latest = i
		}
	}
	next := all[(latest+1)%len(all)]
	if next.rule == all[latest].rule {
		return all
	}
	return []*rename{next}
}

// forget takes a rename out of the table.
func (b *builder) forget(r *rename) {
	if r.rule.isPartial() {
		b.partial[r.scope] = slices.DeleteFunc(b.partial[r.scope], func(other *rename) bool { return other == r })
	} else {
		delete(b.whole, place{r.scope, r.old})
	}
}
