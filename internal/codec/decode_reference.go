package codec

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

// follow returns the object that a reference leads to, or nil if it is unresolved.
func (d *decoder) follow(p *plan, ref int) *core.Header {
	switch {
	case ref >= 0 && d.objects[ref] != nil:
		return d.objects[ref]
	case d.scratch != nil && ref >= 0:
		return d.scratchObject(int32(ref))
	case d.scratch != nil:
		return d.scratchImport(p, ref)
	case ref >= 0:
		d.followDropped(ref)
		return nil
	}
	to := &d.imports[-1-ref]
	if !to.object.Exists() { // the game may have destroyed it between steps
		to.object = nil
		if d.config.KeepUnknown {
			return d.standInForImport(p, ref)
		}
		d.nilled++
		d.unresolved(p, to)
	}
	return to.object
}

// classOf reads the tables if it can, which unlike the object are likely to be in the cache.
func (d *decoder) classOf(ref int, h *core.Header) *core.Class {
	if ref < 0 || d.Format != 1 {
		return h.Class
	}
	return d.classes[d.Table[ref].Class].class
}

// reference loads a reference into a pointer, a weak or soft reference, or an interface.
func (d *decoder) reference(p *plan, a mem.Addr) fit {
	var h *core.Header
	switch {
	case d.Nil():
	case p.t.Kind == core.SoftRef:
		ref := d.resolve(d.Ref())
		if ref < 0 {
			mem.At[core.Soft](a).Path = d.imports[-1-ref].path
		}
		return fitsIf(ref < 0)
	default:
		h = d.admitted(p, d.resolve(d.Ref()))
	}
	switch p.t.Kind {
	case core.Object:
		*mem.At[*core.Header](a) = h
	case core.WeakRef:
		*mem.At[core.Weak](a) = core.MakeWeak(h)
	case core.SoftRef:
		*mem.At[core.Soft](a) = core.Soft{}
	default:
		*mem.At[mem.Iface](a) = mem.Iface{}
		if h != nil {
			*mem.At[mem.Iface](a) = mem.Iface{Word: p.words[h.Class], Data: h.Addr()}
		}
	}
	return fits
}

// admitted returns the object that a reference leads to, or nil if p can't hold it.
func (d *decoder) admitted(p *plan, ref int) *core.Header {
	h := d.follow(p, ref)
	if h == nil || p.admits(d.classOf(ref, h)) {
		return h
	}
	d.nilled++
	d.lose(p, func() string { return fmt.Sprintf("a saved %s does not fit %s, and is nil", h.Class.Name, p.t) })
	if ref < 0 && p.lost.Path == "" && strings.HasPrefix(d.imports[-1-ref].path, "/") {
		p.lost.Path = d.imports[-1-ref].path
	}
	return nil
}

// A link is a pointer property that has been read and is yet to be stored. In
// a large file each costs a cache miss, and those of a batch overlap.
type link struct {
	object int // the holder's index
	ref    int
	prop   *propPlan
}

const linkBatch = 64

// isLink reports whether the property's value can wait: no hook may claim it, and it needs no conversion.
func (d *decoder) isLink(p *propPlan) bool {
	return p.plan.op == OpRef && p.plan.t.Kind == core.Object && p.plan.converted == nil && d.scope.hook == nil && !d.AtNil()
}

func (d *decoder) storeLinks() {
	d.scope = scope{}
	for _, l := range d.links {
		if l.ref >= 0 && d.Format == 1 {
			d.touched += d.objects[l.ref].Addr().Number() + uintptr(d.Table[l.ref].Class)
		}
	}
	for _, l := range d.links {
		d.holder = d.objects[l.object]
		*mem.At[*core.Header](l.prop.field.Of(d.holder)) = d.admitted(l.prop.plan, l.ref)
	}
	d.links = d.links[:0]
}

func (p *plan) admits(c *core.Class) bool {
	if p.t.Kind != core.Interface {
		return c.IsChildOf(p.class)
	}
	word, known := p.words[c]
	if !known {
		if p.t.Admits(c) {
			sample := p.t.New()
			p.t.Value(sample).Set(reflect.ValueOf(c.Type.Pointer(mem.Addr{})))
			word = mem.At[mem.Iface](sample).Word
		}
		if p.words == nil {
			p.words = map[*core.Class]mem.Addr{}
		}
		p.words[c] = word
	}
	return !word.IsNil()
}

// classRef reads a class. An unknown one becomes a placeholder, so that it saves back.
func (d *decoder) classRef() *core.Class {
	if d.Nil() {
		return nil
	}
	saved := d.Text()
	class := d.classesNamed[saved]
	if class == nil || class.Placeholder != nil && class.Super.Name == class.Name {
		name := d.config.Redirects.Class(saved)
		class = d.load.heap.FindClass(name)
		if class == nil {
			if core.CheckTypeName(name) != nil {
				d.Corrupt("%.40q is no class's name", name)
			}
			class = d.placeholderFor(&classPlan{}, rootClass(), []string{name})
			d.classesNamed[saved] = class
		}
	}
	if class.Placeholder != nil {
		d.count(d.placeholderCounter(class).referrers())
	}
	return class
}

func (d *decoder) event(p *plan, event *core.Event) {
	var bindings []core.NamedBinding
	for pairs := d.Pairs(); pairs > 0; pairs-- {
		d.load.pace.Tick()
		ref := d.resolve(d.Ref())
		listener, name := d.follow(p, ref), d.Text()
		d.Charge(bindingCost)
		if listener == nil {
			continue
		}
		if d.config.Redirects != nil {
			var saved []string
			if ref >= 0 {
				saved = d.Classes[d.Table[ref].Class].Chain
			}
			d.Charge(int64(32 * (len(saved) + len(listener.Class.Chain))))
			name = d.config.Redirects.Function(ownerNames(saved, listener.Class), name)
		}
		isStandIn := d.scratch != nil && ref < 0
		if listener.Class.Functions[name] == nil && listener.Class.Placeholder == nil && !isStandIn {
			d.lose(p, func() string { return fmt.Sprintf("%s has no function %s to listen with", listener.Class.Name, name) })
			continue
		}
		bindings = append(bindings, core.NamedBinding{Listener: listener, Function: name})
	}
	event.SetNamed(bindings)
}
