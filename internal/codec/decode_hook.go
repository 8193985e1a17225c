package codec

import (
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/wire"
)

// A hookReader is a Serialize call that waits until all is filled. It is also
// made where there is no hook, to account for the named values.
type hookReader struct {
	d      *decoder
	holder *core.Header
	within scope
	target any // may be nil
	start  wire.Cursor
	node   *node // that start is in
	quiet  bool

	class *classPlan // for an object
	plan  *plan      // for a struct
	then  func()     // for neither

	named   []namedValue
	byName  map[string]*namedValue // once there are many
	claimed []int                  // the properties or fields that Stored has read whole
}

type namedValue struct {
	*wire.Field
	at   wire.Cursor
	read bool
}

type hookPlanKey struct {
	parent *plan
	site   site
	name   string
	stored *wire.Type
	t      *core.Type
}

func (d *decoder) newHook(start wire.Cursor) *hookReader {
	d.Charge(hookCost)
	return &hookReader{d: d, holder: d.holder, within: d.scope, start: start, node: d.node, quiet: d.quiet}
}

func (d *decoder) objectHook(c *classPlan) *hookReader {
	hook := d.newHook(d.Cursor)
	hook.class = c
	if c.class.Hooks&core.Serialize != 0 {
		hook.target = d.holder.Self()
	}
	d.objectHooks = append(d.objectHooks, hook)
	return hook
}

func (d *decoder) structHook(p *plan, a mem.Addr, start wire.Cursor) *hookReader {
	hook := d.newHook(start)
	hook.plan = p
	if p.t.Hooked {
		hook.target = p.t.Pointer(a)
	}
	return hook
}

// afterHooks runs then once the struct hooks so far have run.
func (d *decoder) afterHooks(then func()) {
	hook := d.newHook(d.Cursor)
	hook.then, d.structHooks = then, append(d.structHooks, hook)
}

func (r *hookReader) addNamed(tag int) {
	r.d.Charge(namedValueCost)
	r.named = append(r.named, namedValue{Field: &r.d.Slots[-1-tag], at: r.d.Cursor})
	r.d.Skip()
}

// runStructHooks runs and removes the hooks from an index on, inner before outer.
func (d *decoder) runStructHooks(from int) {
	for i := from; i < len(d.structHooks); i++ {
		d.structHooks[i].run()
	}
	d.structHooks = d.structHooks[:from]
}

func (r *hookReader) run() {
	d := r.d
	d.holder, d.scope, d.node, d.quiet = r.holder, r.within, r.node, r.quiet
	if !r.holder.IsValid() {
		return
	}
	if r.then != nil {
		r.then()
		return
	}
	if r.target != nil {
		defer d.load.pace.holdPauses()()
		(&Archive{versions: d.stamp(), types: d.load.types, reader: r, loading: true}).run(d.config, r.target)
	}
	if r.class != nil && r.holder.IsValid() {
		r.timers()
	}
	unread := slices.DeleteFunc(r.named, func(v namedValue) bool { return v.read })
	if r.class != nil && r.holder.Class.Placeholder != nil {
		r.carry(unread)
		unread = nil
	}
	if r.class != nil && d.config.KeepUnknown && d.layout == nil {
		r.keepUnknown(unread)
		return
	}
	for _, v := range unread {
		p := r.planFor(v.Name, v.Type, nil)
		if p.lost == nil {
			p.lost = d.removed(p.site, v.Type)
		}
		d.count(p.lost)
	}
}

func (r *hookReader) planFor(name string, stored *wire.Type, t *core.Type) *plan {
	d, key := r.d, hookPlanKey{r.plan, site{class: r.holder.Class.Name}, name, stored, t}
	if r.plan != nil {
		key.site = r.plan.site
	}
	if d.hookPlans[key] == nil {
		if d.hookPlans == nil {
			d.hookPlans = map[hookPlanKey]*plan{}
		}
		d.hookPlans[key] = d.newPlan(r.plan, site{key.site.class, Join(key.site.field, name)}, stored, t)
	}
	return d.hookPlans[key]
}

func (r *hookReader) find(name string) *namedValue {
	if len(r.named) <= 8 {
		if i := slices.IndexFunc(r.named, func(v namedValue) bool { return v.Name == name }); i >= 0 {
			return &r.named[i]
		}
		return nil
	}
	if r.byName == nil {
		r.byName = make(map[string]*namedValue, len(r.named))
		for i := range r.named {
			r.byName[r.named[i].Name] = &r.named[i]
		}
	}
	return r.byName[name]
}

// read loads the value at a cursor, with the hooks of the structs in it.
func (r *hookReader) read(at wire.Cursor, p *plan, a mem.Addr) bool {
	d, hooks := r.d, len(r.d.structHooks)
	d.Cursor, d.scope = at, r.within
	fitted := d.field(p, a)
	d.runStructHooks(hooks)
	d.scope = r.within
	return fitted
}

func (r *hookReader) value(name string, t *core.Type, a mem.Addr) bool {
	v := r.find(name)
	if v == nil {
		return false
	}
	v.read = true
	return r.read(v.at, r.planFor(name, v.Type, t), a)
}

func (r *hookReader) stored(name string, t *core.Type, a mem.Addr) bool {
	d, locate := r.d, r.locateField
	if r.class != nil {
		locate = r.locateProp
	}
	index, stored := locate(name)
	if stored == nil {
		return false
	}
	// A hook may try several types, so what does not fit here is not reported.
	quiet, losses := d.quiet, d.losses
	d.quiet = true
	fitted := r.read(d.Cursor, r.planFor(name, stored, t), a)
	d.quiet = quiet
	if d.losses == losses && !slices.Contains(r.claimed, index) {
		r.claimed = append(r.claimed, index)
		if r.class != nil && r.class.props[index].removed != nil && !r.quiet {
			r.class.props[index].removed.Count--
		}
	}
	return fitted
}

// indexOfName finds one of n names as the file has it, or else as it is today.
func indexOfName(name string, n int, names func(int) (saved, today string)) int {
	found := -1
	for i := range n {
		if saved, today := names(i); saved == name {
			return i
		} else if today == name && name != "" {
			found = i
		}
	}
	return found
}

// locateField moves the reader to a struct's field.
func (r *hookReader) locateField(name string) (index int, stored *wire.Type) {
	fields := r.plan.stored.Fields
	index = indexOfName(name, len(fields), func(i int) (string, string) { return fields[i].Name, r.plan.fields[i].name })
	if index < 0 {
		return index, nil
	}
	r.d.Cursor = r.start
	r.d.Len()
	for range index {
		r.d.Skip()
	}
	return index, fields[index].Type
}

// locateProp moves the reader to an object's property, or else to its default.
func (r *hookReader) locateProp(name string) (index int, stored *wire.Type) {
	d, props := r.d, r.class.stored.Props
	d.Charge(int64(len(props) / 8))
	index = indexOfName(name, len(props), func(i int) (string, string) {
		if f := r.class.props[i].field; f != nil {
			return props[i].Name, f.Name
		}
		return props[i].Name, ""
	})
	if index < 0 {
		return index, nil
	}
	d.Cursor = r.start
	for pairs := d.Pairs(); pairs > 0; pairs-- {
		if d.Int() == int64(index) {
			return index, props[index].Type
		}
		d.Skip()
	}
	d.Cursor = props[index].At
	d.Charge(int64(len(props[index].Default)))
	return index, props[index].Type
}
