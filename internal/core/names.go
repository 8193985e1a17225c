package core

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxNameLength is the longest name of an object, in bytes.
const MaxNameLength = 1024

type nameKey struct {
	outer *Header
	name  string
}

// CheckName checks a name that a user or a file chose. A dot separates the
// names in a path, a slash marks an asset, and a # an automatic name.
func CheckName(name string) error {
	switch {
	case len(name) > MaxNameLength:
		return fmt.Errorf("a name of %d bytes is over the limit of %d", len(name), MaxNameLength)
	case name == "" || !utf8.ValidString(name) || strings.ContainsAny(name, "./#") || strings.ContainsFunc(name, unicode.IsControl):
		return fmt.Errorf("%q is no name: a name is text, not empty, without '.', '/', '#' or control characters", name)
	}
	return nil
}

// CanName returns the reason that an object other than self can't be given this name in outer.
func (heap *Heap) CanName(outer *Header, name string, self *Header) error {
	if err := CheckName(name); err != nil {
		return err
	}
	switch other := heap.Occupant(outer, name); {
	case other == nil || other == self:
		return nil
	case other.IsHidden():
		return fmt.Errorf("the name is taken by the %s that is being loaded at %s", other.Class.Name, other.Path())
	default:
		return fmt.Errorf("the name is taken by the %s at %s", other.Class.Name, other.Path())
	}
}

// Child is [Heap.Occupant], but does not find a hidden object.
func (heap *Heap) Child(outer *Header, name string) *Header {
	if h := heap.Occupant(outer, name); h != nil && !h.IsHidden() {
		return h
	}
	return nil
}

// Occupant returns the valid object of that name directly in outer, or at the top if outer is nil.
func (heap *Heap) Occupant(outer *Header, name string) *Header {
	if h := heap.names[nameKey{outer, name}]; h != nil && !h.isCondemned() {
		return h
	}
	return nil
}

// Find returns the valid object at a path below outer, or from the top if outer is nil.
func (heap *Heap) Find(outer *Header, path string) *Header {
	for name := range strings.SplitSeq(path, ".") {
		outer = heap.Child(outer, name)
		if outer == nil {
			return nil
		}
	}
	return outer
}

// SetName gives a valid object a name that is free in its outer, or an
// automatic one if name is empty. A name that begins with a slash makes it an asset.
func (h *Header) SetName(name string) {
	h.unlist()
	h.Flags &^= Named | Asset
	if name == "" {
		if h.Extra != nil {
			h.Extra.Name = ""
		}
		return
	}
	h.Flags |= Named
	if name[0] == '/' {
		h.Flags |= Asset
	}
	h.list(name)
}

func (h *Header) list(name string) {
	if h.Heap.names == nil {
		h.Heap.names = map[nameKey]*Header{}
	}
	h.NeedExtra().Name = name
	h.Heap.names[nameKey{h.Outer, name}] = h
}

func (h *Header) unlist() {
	if h.Extra == nil || h.Extra.Name == "" {
		return
	}
	// Another may have taken the name of a suspended or a condemned object.
	if key := (nameKey{h.Outer, h.Extra.Name}); h.Heap.names[key] == h {
		delete(h.Heap.names, key)
	}
}

// ChosenName returns the name that is saved: empty for an automatic one.
func (h *Header) ChosenName() string {
	if h.Flags&Named == 0 {
		return ""
	}
	return h.Extra.Name
}

// Name returns the object's part of a path. An automatic name is made at the first call.
func (h *Header) Name() string {
	switch {
	case h.Extra != nil && h.Extra.Name != "":
		return h.Extra.Name
	case h.IsDefault():
		return h.Class.ShortName() + "#default"
	}
	name := h.Class.ShortName() + "#" + strconv.FormatUint(h.Serial, 10)
	if h.IsValid() {
		h.list(name)
	}
	return name
}

// Path returns the names of h's outers and its own, joined by dots.
func (h *Header) Path() string {
	var names []string
	for ; h != nil; h = h.Outer {
		if h.IsOverwritten() {
			names = append(names, "(overwritten)")
			break
		}
		names = append(names, h.Name())
	}
	slices.Reverse(names)
	return strings.Join(names, ".")
}

// Move gives a valid object another outer and name, which the caller has checked.
func (h *Header) Move(outer *Header, name string) {
	if hold := h.Heap.running; hold != nil {
		hold.moved = append(hold.moved, oldPlace{h, h.Outer, h.ChosenName(), h.Order()})
		if h.Outer != nil {
			hold.Keep(h.Outer) // for Abandon to move it back to
		}
	}
	h.SetName("")
	if h.Outer != outer {
		h.Heap.detach(h)
		h.Outer = nil
		if outer != nil {
			h.Heap.attach(h, outer)
			h.Heap.tellTrace(outer)
		}
	}
	h.SetName(name)
}

// Place returns the object that a load or a duplication is to fill: the
// component of that name and class that PostInit has made in outer, or else a
// new one. A component of another class gives up the name.
func (heap *Heap) Place(c *Class, outer *Header, name string) *Header {
	if name != "" {
		if component := heap.Child(outer, name); component != nil && component.Class == c {
			return component
		} else if component != nil {
			component.SetName("")
		}
	}
	return heap.Spawn(c, outer, name)
}
