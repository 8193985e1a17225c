package codec

import (
	"slices"

	"github.com/marrow/marrow/internal/core"
)

// An instance is the objects that were made from one template.
type instance struct {
	template *template
	objects  []*core.Header // by node; nil for one that was never made
	// gone has the ids of removed objects that the template lacks. They stay removed if it gets them back.
	gone []string
}

// An origin is what an object's Extra holds of this package's.
type origin struct {
	instance *instance // or nil
	index    int32
	whole    bool // it has left an instance, so SaveGame writes all its properties
	*rare
}

// rare is what few origins have.
type rare struct {
	pins     []string   // sorted; the list is replaced, never changed
	asset    *assetFile // of an asset's root
	detached *detachment

	// For KeepUnknown.
	kept      *kept
	standsFor string
	standIn   *standIn
	standIns  []standInRef // of an instance's root
}

func originOf(h *core.Header) *origin {
	o, _ := h.Origin().(*origin)
	return o
}

func needOrigin(h *core.Header) *origin {
	o := originOf(h)
	if o == nil {
		o = new(origin)
		h.NeedExtra().Origin = o
	}
	return o
}

func (o *origin) needRare() *rare {
	if o.rare == nil {
		o.rare = new(rare)
	}
	return o.rare
}

func (o *origin) pinned() []string {
	if o.rare == nil {
		return nil
	}
	return o.pins
}

func (o *origin) setPins(pins []string) {
	if o.rare != nil || len(pins) > 0 {
		o.needRare().pins = pins
	}
}

func (o *origin) addPins(more ...string) { o.setPins(withPins(o.pinned(), more...)) }

// withPins returns a new list, sorted, that has each pin once.
func withPins(pins []string, more ...string) []string {
	pins = slices.Concat(pins, more)
	slices.Sort(pins)
	return slices.Compact(pins)
}

// claim reports whether h is the object of its node. Revert makes another for
// one that is suspended, and undoing both gives the first its place back.
func (o *origin) claim(h *core.Header) bool {
	holder := &o.instance.objects[o.index]
	if *holder != h && h.IsValid() && !(*holder).IsValid() {
		*holder = h
	}
	return *holder == h
}

// A view is an instance, or one that is nested in it and has left it: the run
// of its objects that one template accounts for.
type view struct {
	viewKey
	objects []*core.Header
}

type viewKey struct {
	instance *instance
	template *template
	start    int32
}

func (v view) isNested() bool { return v.template != v.instance.template }

// viewOf returns the outermost view that h is still inside, and h's node there.
// usable is asked of each view that could be the one.
func viewOf(h *core.Header, usable func(view) bool) (v view, index int32, found bool) {
	o := originOf(h)
	if o == nil || o.instance == nil || !o.claim(h) {
		return view{}, 0, false
	}
	for key := (viewKey{o.instance, o.instance.template, 0}); key.template != nil; {
		laid := key.template.laid
		index = o.index - key.start
		if int(index) >= len(laid.nodes) || int(key.start)+len(laid.nodes) > len(o.instance.objects) {
			break
		}
		v = view{key, o.instance.objects[key.start:][:len(laid.nodes)]}
		if root := v.objects[0]; v.has(0) && v.has(index) && h.IsIn(root) && usable(v) {
			return v, index, true
		}
		part := laid.partOf(index)
		key.template, key.start = part.nested, key.start+part.start
	}
	return view{}, 0, false
}

// has reports whether the object of a node still belongs to the instance, wherever it is.
func (v view) has(index int32) bool {
	h, n := v.objects[index], v.template.laid.nodes[index]
	if !h.Exists() || n.body == nil || n.class != h.Class {
		return false
	}
	o := originOf(h)
	return o != nil && o.instance == v.instance
}

func anyView(view) bool { return true }

// Duplicate makes the copy of a view's root an instance with the same overrides.
func (o *origin) Duplicate(h *core.Header, copies map[*core.Header]*core.Header) {
	copied := copies[h]
	if o.rare != nil {
		defer o.duplicateKept(copied, copies)
	}
	v, index, found := viewOf(h, func(v view) bool { return copies[v.objects[0]] != nil })
	if !found {
		copied.NeedExtra().Origin = &origin{whole: o.whole || o.instance != nil}
		return
	}
	if index > 0 {
		return
	}
	in := &instance{template: v.template, objects: make([]*core.Header, len(v.objects))}
	if !v.isNested() {
		in.gone = v.instance.gone
	}
	origins := make([]origin, len(v.objects))
	for i, original := range v.objects {
		if member := copies[original]; member != nil && v.has(int32(i)) && original.IsIn(h) {
			in.objects[i], origins[i] = member, origin{instance: in, index: int32(i)}
			origins[i].setPins(originOf(original).pinned())
			member.NeedExtra().Origin = &origins[i]
		}
	}
	origins[0].whole = o.whole || v.isNested()
}
