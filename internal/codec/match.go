package codec

import (
	"slices"

	"github.com/marrow/marrow/internal/core"
)

// match returns for each saved name the field that loads it, or nil. owners is
// the names that redirects may know the class or struct by. Only pairs that
// allowed admits are made, and of two alike names the preferred wins; either may be nil.
func (c *Config) match(owners, names []string, props []*core.Field, allowed, preferred func(int, *core.Field) bool) []*core.Field {
	byName, byWas := make(map[string]*core.Field, len(props)), map[string]*core.Field{}
	oldest := 0
	for _, f := range props {
		if f.Loads() {
			byName[f.Name], oldest = f, max(oldest, len(f.Was))
			for _, was := range f.Was {
				byWas[was] = f
			}
		}
	}
	current := make([]string, len(names))
	for i, name := range names {
		current[i] = c.Redirects.Property(owners, name)
	}
	fields, taken := make([]*core.Field, len(names)), make(map[*core.Field]bool, len(props))
	pair := func(find func(i int) *core.Field) {
		for i := range names {
			if fields[i] != nil {
				continue
			}
			if f := find(i); f != nil && !taken[f] && (allowed == nil || allowed(i, f)) {
				fields[i], taken[f] = f, true
			}
		}
	}
	// A file that has both a field's name and an older one loads the first.
	sameName := func(i int) *core.Field {
		if current[i] != names[i] {
			return nil
		}
		return byName[names[i]]
	}
	pair(func(i int) *core.Field {
		if f := sameName(i); f != nil && (preferred == nil || preferred(i, f)) {
			return f
		}
		return nil
	})
	pair(sameName)
	pair(func(i int) *core.Field { return byName[current[i]] })
	for age := range oldest {
		pair(func(i int) *core.Field {
			for _, name := range [...]string{current[i], names[i]} {
				if f := byWas[name]; f != nil && slices.Index(f.Was, name) == age {
					return f
				}
			}
			return nil
		})
	}
	pair(func(i int) *core.Field { return byName[names[i]] }) // a redirected name has come into use again
	return fields
}

// Unmatched returns the props that are saved today, but that match gave no value.
func Unmatched(props, matched []*core.Field) (added []*core.Field) {
	taken := make(map[*core.Field]bool, len(props))
	for _, f := range matched {
		taken[f] = true
	}
	for _, f := range props {
		if f.Saves() && !taken[f] {
			added = append(added, f)
		}
	}
	return added
}
