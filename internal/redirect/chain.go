package redirect

import (
	"fmt"
	"slices"
	"strings"
)

const (
	maxChain = 1000
	maxName  = 1024
)

// A link is one rename that was applied, and the name that it gave.
type link struct {
	by   *rename
	name string
}

type chain []link

// A step finds the next link from name. Its rename is nil if there is none.
type step func(name string, sofar chain) link

type loopError struct {
	kind  Kind
	links chain
}

func (e *loopError) Error() string {
	return fmt.Sprintf("%s redirects form a loop: %s; remove the rule that starts from today's name", e.kind, e.links)
}

// follow applies next until the name stays as it is. With an error, the chain
// is empty.
func follow(kind Kind, name string, next step) (chain, error) {
	var links chain
	var left map[string]int // by which link each name was left
	for {
		l := next(name, links)
		if l.by == nil {
			return links, nil
		}
		if len(links) == maxChain {
			return nil, fmt.Errorf("%s redirects make a chain of more than %d, from %s", kind, maxChain, links[0].by)
		}
		if left == nil {
			left = map[string]int{}
		}
		left[name] = len(links)
		links = append(links, l)
		name = l.name
		if start, again := left[name]; again {
			return nil, &loopError{kind, links[start:]}
		}
	}
}

// end returns the name that the chain leads to from start.
func (c chain) end(start string) string {
	if len(c) == 0 {
		return start
	}
	return c[len(c)-1].name
}

func (c chain) String() string {
	parts := make([]string, len(c))
	for i, l := range c {
		parts[i] = l.by.String()
	}
	return strings.Join(parts, ", then ")
}

// stepPartial applies the first of the partial rules that changes name and
// has not been applied yet.
func stepPartial(renames []*rename, name string, sofar chain) link {
	if len(name) > maxName {
		return link{}
	}
	for _, r := range renames {
		if !strings.Contains(name, r.old) || slices.ContainsFunc(sofar, func(l link) bool { return l.by == r }) {
			continue
		}
		if renamed := r.replaceIn(name); renamed != name {
			return link{r, renamed}
		}
	}
	return link{}
}
