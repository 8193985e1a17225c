package override

import (
	"slices"
	"strconv"
	"strings"

	"github.com/marrow/marrow/internal/wire"
)

// Record is an object's values.
type Record struct {
	Props []wire.Entry // all that its class has, by tag
	Named []wire.Entry
}

// Equal reports whether two records of one class have the same values.
func (r Record) Equal(other Record) bool {
	for tag := range r.Props {
		if !Equal(&r.Props[tag].Value, &other.Props[tag].Value) {
			return false
		}
	}
	return !slices.ContainsFunc(alignNamed(r.Named, other.Named), func(e entry) bool { return !isSame(e.values[0], e.values[1]) })
}

// Rules says which values are overrides though they don't differ.
type Rules struct {
	// Pins is property paths, sorted.
	Pins []string
	// Key prints a map's key as a step of a path, with its brackets. It returns
	// "" for a key that no path can name for good.
	Key func(*wire.Value) string
}

// A place is where a value is in its object.
type place struct {
	rules *Rules
	path  string
	pins  []string // those that begin with path
	// named is set if path is kept up. Otherwise it is only while there are pins.
	named bool
}

func (r *Rules) top(named bool) place { return place{rules: r, pins: r.Pins, named: named} }

func (p place) isPinned() bool { return len(p.pins) > 0 && p.pins[0] == p.path }

func (p place) needsPath() bool { return p.named || len(p.pins) > 0 }

func (p place) field(name string) place {
	switch {
	case !p.needsPath():
		return p
	case p.path == "":
		return p.step(name)
	}
	return p.step("." + name)
}

func (p place) index(i int) place {
	if !p.needsPath() {
		return p
	}
	return p.step("[" + strconv.Itoa(i) + "]")
}

// key also reports whether the key has a path.
func (p place) key(key *wire.Value) (inner place, hasPath bool) {
	if !p.needsPath() {
		return p, false
	}
	step := p.rules.Key(key)
	if step == "" {
		p.pins = nil
		return p, false
	}
	return p.step(step), true
}

func (p place) step(step string) place {
	p.path += step
	from, _ := slices.BinarySearch(p.pins, p.path)
	to := from
	for to < len(p.pins) && strings.HasPrefix(p.pins[to], p.path) {
		to++
	}
	p.pins = p.pins[from:to]
	return p
}

// IsWithin reports whether path is outer, or leads into it.
func IsWithin(path, outer string) bool {
	rest, found := strings.CutPrefix(path, outer)
	return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
}
