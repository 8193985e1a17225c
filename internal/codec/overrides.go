package codec

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/override"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
)

// inspect runs work with a comparer for h's heap.
func inspect(h *core.Header, work func(*comparer)) (err error) {
	if err := checkMember(h); err != nil {
		return err
	}
	hold, cfg := h.Heap.Hold(), originOf(h).instance.template.config
	defer hold.Release()
	defer wire.Catch(&err)
	hold.Keep(h)
	work(libraryOf(h.Heap).newComparer(cfg, new(cfg.Stamp()), hold))
	return nil
}

func checkMember(h *core.Header) error {
	if !h.Exists() {
		return h.CheckAlive()
	}
	if o := originOf(h); o == nil || o.instance == nil {
		return notMemberError(h)
	}
	return nil
}

func notMemberError(h *core.Header) error {
	return fmt.Errorf("%s is no object of a prefab's instance", h.Path())
}

// changeOfObject compares one member with its template.
func (c *comparer) changeOfObject(h *core.Header) (*comparison, int32, change) {
	v, index := c.find(h)
	if v == nil {
		wire.Fail(notMemberError(h))
	}
	c.hasSameValues(v, index)
	return v, index, c.changeOf(v, index)
}

// Of returns the path of the prefab's object that h stands for, or "".
func Of(h *core.Header) string {
	if !h.IsValid() {
		return ""
	}
	v, index, found := viewOf(h, anyView)
	if !found {
		return ""
	}
	return v.template.path + v.template.laid.pathOf(index)
}

// Pins returns the paths of h's overrides that are pinned, sorted. It is only to be read.
func Pins(h *core.Header) []string {
	if Of(h) == "" {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(originOf(h).pinned()), func(pin string) bool { return pin == PinPostLoad })
}

// Overrides returns the paths of the leaves that h overrides, sorted.
func Overrides(h *core.Header) (paths []string, err error) {
	err = inspect(h, func(c *comparer) {
		_, _, change := c.changeOfObject(h)
		rules := c.lib.rules(change.pins)
		paths = withDifferences(rules, change)
		for _, leaf := range rules.Differences(change.base, change.saved) {
			paths = append(paths, leaf.Path)
		}
	})
	slices.Sort(paths)
	paths = slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return path == PinPostLoad || path == timersName })
	if len(paths) == 0 {
		return nil, err
	}
	return paths, err
}

// leavesAt returns the paths of the leaves at a path that a user wrote, or inside it.
func (c *comparer) leavesAt(h *core.Header, index int32, change change, written string) (paths []string) {
	if index > 0 && (written == pinName || written == pinOuter) {
		return []string{written}
	}
	rules := c.lib.rules(change.pins)
	for _, spelling := range []string{written, briefPath(h, written)} {
		for _, leaf := range rules.Leaves(change.base, change.saved, spelling) {
			paths = append(paths, leaf.Path)
		}
		for _, pin := range change.pins {
			if override.IsWithin(pin, spelling) {
				paths = append(paths, pin)
			}
		}
		if len(paths) > 0 {
			return paths
		}
	}
	path, err := prop.ParsePath(written)
	if err == nil {
		err = path.Visit(h, false, func(prop.Place) error { return nil })
	}
	if err != nil {
		wire.Fail(err)
	}
	wire.Fail(fmt.Errorf("%s is not saved, or is a part of a value that is overridden as a whole", text.Short(written)))
	return nil
}

// briefPath spells a path as pins do, or returns it as it is.
func briefPath(h *core.Header, written string) string {
	path, err := prop.ParsePath(written)
	if err != nil || h.Class.Prop(path[0].Name) == nil {
		return written
	}
	t := h.Class.Prop(path[0].Name).Type
	for i := 1; i < len(path) && t != nil; i++ {
		if t.Kind == core.Struct && t.Prop(path[i].Name) != nil {
			t = t.Prop(path[i].Name).Type
			continue
		}
		if t.Kind == core.Map && path[i].Name == "" {
			if key, err := path[i].KeyOf(h.Heap, t, t.New()); err == nil {
				path[i] = prop.Step{KeyType: t.Key, Key: key}
			}
		}
		t = t.Elem
	}
	return path.Brief(h.Heap)
}

// Pin makes the leaves at a path overrides, whether they differ or not.
func Pin(h *core.Header, path string) error {
	return inspect(h, func(c *comparer) {
		_, index, change := c.changeOfObject(h)
		if strings.TrimSpace(path) == "" {
			wire.Fail(errors.New("name the property to pin"))
		}
		originOf(h).addPins(c.leavesAt(h, index, change, path)...)
	})
}
