package codec

import (
	"reflect"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/wire"
)

func (d *decoder) container(p *plan, a mem.Addr) (result fit) {
	if p.nilable && d.Nil() {
		return storeNil(p.t, a)
	}
	hooks, depth := len(d.structHooks), d.Depth
	if p.op != OpBox { // what it wraps is entered
		d.Enter()
	}
	switch p.op {
	case OpStruct:
		d.fields(p, a)
	case OpRun:
		result = d.run(p, a)
	case OpMap:
		result = d.entries(p, a)
	case OpPointer:
		d.Expect(1)
		result = d.pointer(p, a)
	case OpWrap:
		result = d.pointer(p, a)
	case OpInterface:
		result = d.held(p, a)
	case OpBox:
		result = d.box(p, a)
	}
	d.Depth = depth
	if result != fits {
		d.structHooks = d.structHooks[:hooks]
	}
	return result
}

func storeNil(t *core.Type, a mem.Addr) fit {
	switch t.Kind {
	case core.Slice:
		*a.Slice() = mem.SliceHeader{}
	case core.Map, core.Pointer, core.Object, core.WeakRef, core.SoftRef, core.Interface:
		t.Value(a).SetZero()
	default:
		return misfit
	}
	return fits
}

// fresh allocates a zero t.
func (d *decoder) fresh(t *core.Type) mem.Addr {
	d.Charge(freshCost(t))
	return t.New()
}

// fields loads a struct. Each field fits or not by itself.
func (d *decoder) fields(p *plan, a mem.Addr) {
	outer, start := d.scope, d.Cursor
	d.Expect(p.stored.Items())
	var hook *hookReader
	if p.stored.Hooked || p.t.Hooked {
		hook = d.structHook(p, a, start)
		d.scope.hook = hook
	}
	for i := range p.fields {
		if hook != nil {
			d.scope.index = i
		}
		switch f := &p.fields[i]; {
		case f.plan == nil:
			d.Skip()
			d.count(f.removed)
		case f.plan.op == OpFloat32 && f.plan.converted == nil: // as in vectors, the commonest structs
			*mem.At[float32](a.Add(f.offset)) = d.Float32()
		default:
			d.field(f.plan, a.Add(f.offset))
		}
	}
	for _, added := range p.added {
		d.count(added)
	}
	if hook == nil {
		return
	}
	if p.stored.Hooked {
		for pairs := d.Pairs(); pairs > 0; pairs-- {
			hook.addNamed(d.Tag(-1, 0))
		}
	}
	d.scope, d.structHooks = outer, append(d.structHooks, hook)
}

// run loads a slice or an array: whole or not at all, but for elements that name what is gone.
func (d *decoder) run(p *plan, a mem.Addr) fit {
	n, packed := d.Run(p.stored)
	elem, t := d.compiled(p.elem), p.t
	if n > 0 && (elem.op == OpMisfit || t.Kind == core.Array && n > t.Len) {
		for i := 0; i < n && packed == nil; i++ {
			d.Skip()
		}
		return misfit
	}
	if t.Kind == core.Slice {
		d.Charge(sliceCost(t, n))
		old := *a.Slice()
		if len(packed) > 0 && liesAs(t.Elem, p.stored.Elem) && elem.converted == nil {
			// Unlike make, append clears nothing first; with a length that is a multiple of the element's, it aligns too.
			*mem.At[[]byte](a) = d.cloneBytes(packed)
			a.Slice().Len, a.Slice().Cap = n, n
			return fits
		}
		kept, result := d.elements(p, d.makeSlice(t, a, n), n, packed)
		a.Slice().Len = kept
		if result != fits {
			*a.Slice() = old
		}
		return result
	}
	if elem.op == OpStruct || liesAs(t.Elem, p.stored.Elem) {
		_, result := d.elements(p, a, n, packed)
		return result
	}
	old := d.fresh(t)
	t.Set(old, a)
	_, result := d.elements(p, a, n, packed)
	if result != fits {
		t.Set(a, old)
	}
	return result
}

// makeSlice is [core.Type.MakeSlice], without reflection for the common elements.
func (d *decoder) makeSlice(t *core.Type, a mem.Addr, n int) mem.Addr {
	switch elem, words := t.Elem, (int64(n)*int64(t.Elem.Size)+7)/8; {
	case 8*words > asideAbove && d.load.pace.hasBudget():
		made := t.New()
		d.load.pace.Aside(func() { t.MakeSlice(made, n) })
		t.Set(a, made)
		return a.Slice().Data
	case elem.Flat && words > 0 && words <= wire.FewWords:
		*a.Slice() = mem.SliceHeader{Data: mem.AddrOf(d.Words(int(words))), Len: n, Cap: n}
		return a.Slice().Data
	case elem.Flat && elem.Size > 0 && elem.Size%8 == 0:
		return makeRun[uint64](a, n, n*int(elem.Size/8))
	case elem.Flat && elem.Size > 0 && elem.Size%4 == 0:
		return makeRun[uint32](a, n, n*int(elem.Size/4))
	case elem.Kind == core.String:
		return makeRun[string](a, n, n)
	case elem.Kind == core.Object:
		return makeRun[*core.Header](a, n, n)
	}
	return t.MakeSlice(a, n)
}

func (d *decoder) cloneBytes(data []byte) []byte {
	if len(data) <= asideAbove {
		return append([]byte(nil), data...)
	}
	var clone []byte
	d.load.pace.Aside(func() { clone = append(clone, data...) })
	return clone
}

func (d *decoder) makeMap(t *core.Type, pairs int) reflect.Value {
	if mapCost(t, pairs) <= asideAbove {
		return reflect.MakeMapWithSize(t.Go, pairs)
	}
	var m reflect.Value
	d.load.pace.Aside(func() { m = reflect.MakeMapWithSize(t.Go, pairs) })
	return m
}

func makeRun[Unit any](a mem.Addr, n, units int) mem.Addr {
	*mem.At[[]Unit](a) = make([]Unit, units)
	a.Slice().Len, a.Slice().Cap = n, n
	return a.Slice().Data
}

const elementsPerTick = 16

// elements loads the n elements of the run p, and returns how many it has then. An
// element that names what is gone is left out of a slice, and stays as it was in an array.
func (d *decoder) elements(p *plan, first mem.Addr, n int, packed []byte) (kept int, result fit) {
	if packed != nil {
		return n, d.packedElements(p.elem, first, n, packed)
	}
	for i := range n {
		if i%elementsPerTick == 0 {
			d.load.pace.Tick()
		}
		if result == misfit {
			d.Skip()
			continue
		}
		result = d.value(p.elem, p.elem.t.Index(first, kept))
		if result == gone {
			d.loseValue(p, gone)
		}
		if result != gone || p.t.Kind == core.Array {
			kept++
		}
	}
	return kept, fitsIf(result != misfit)
}

func (d *decoder) packedElements(elem *plan, first mem.Addr, n int, packed []byte) fit {
	t := elem.t
	if elem.converted != nil {
		d.count(elem.converted)
	}
	if liesAs(t, elem.stored) {
		copy(first.Bytes(len(packed)), packed)
		return fits
	}
	for i := range n {
		if i%elementsPerTick == 0 {
			d.load.pace.Tick()
		}
		if !d.unpacked(t, t.Index(first, i), elem.stored, elem.stored.Unpack(packed, i)) {
			return misfit
		}
	}
	return fits
}

// unpacked stores one number of a packed run, which converts as it would in a short one.
func (d *decoder) unpacked(t *core.Type, a mem.Addr, stored *wire.Type, n uint64) bool {
	if t.Kind == core.Pointer && t.Elem.IsNumber() {
		a.SetPointer(d.fresh(t.Elem))
		t, a = t.Elem, a.Deref()
	}
	return t.IsNumber() && StoreNumber(t, a, stored, n)
}

// entries loads a map: whole or not at all, but for entries that name what is gone.
func (d *decoder) entries(p *plan, a mem.Addr) (result fit) {
	pairs, t := d.Pairs(), p.t
	d.Charge(mapCost(t, pairs))
	m := d.makeMap(t, pairs)
	spare := p.spare
	p.spare = [2]mem.Addr{}
	for ; pairs > 0 && result == fits; pairs-- {
		d.load.pace.Tick()
		if spare[0].IsNil() {
			spare = [2]mem.Addr{d.fresh(t.Key), d.fresh(t.Elem)}
		}
		hooks := len(d.structHooks)
		result = d.entry(p, m, spare[0], spare[1])
		if len(d.structHooks) > hooks {
			spare = [2]mem.Addr{}
		}
	}
	for p.spare = spare; pairs > 0; pairs-- {
		d.Skip()
		d.Skip()
	}
	if result == fits {
		t.Value(a).Set(m)
	}
	return result
}

func (d *decoder) entry(p *plan, m reflect.Value, keyAt, valueAt mem.Addr) fit {
	key, value := p.t.Key.Value(keyAt), p.t.Elem.Value(valueAt)
	key.SetZero()
	value.SetZero()
	hooks, nilled, lost := len(d.structHooks), d.nilled, d.goneValues
	result := d.value(p.key, keyAt)
	hookedKey := len(d.structHooks) > hooks
	if result == fits && !isPlain(p.t.Key) && !key.Comparable() {
		result = misfit
	}
	if result != fits || d.nilled > nilled || d.goneValues > lost { // a key that names what is gone would become another's
		d.Skip()
	} else if result = d.value(p.elem, valueAt); result == fits {
		if !hookedKey {
			d.insert(p, m, key, value)
		}
		if len(d.structHooks) > hooks { // they work on these copies, so the map must get them again
			d.afterHooks(func() { d.reinsert(p, m, key, value, hookedKey) })
		}
		return fits
	}
	d.structHooks = d.structHooks[:hooks]
	if result == misfit {
		return misfit
	}
	if result == gone {
		d.loseValue(p, gone)
	}
	return fits
}

func (d *decoder) insert(p *plan, m, key, value reflect.Value) {
	before := m.Len()
	m.SetMapIndex(key, value)
	if m.Len() == before {
		d.lose(p, func() string { return "two saved keys became one" })
	}
}

func (d *decoder) reinsert(p *plan, m, key, value reflect.Value, hookedKey bool) {
	switch {
	case !key.Comparable():
		d.loseValue(p, misfit)
	case hookedKey:
		d.insert(p, m, key, value)
	case key.Equal(key): // NaN would get a second entry
		m.SetMapIndex(key, value)
	}
}

func (d *decoder) pointer(p *plan, a mem.Addr) fit {
	if p.t.Kind != core.Pointer {
		return d.value(p.elem, a)
	}
	// A copy of the old target gives new fields their defaults, and whoever shares that is left alone.
	target := d.fresh(p.t.Elem)
	if !a.Deref().IsNil() {
		p.t.Elem.Set(target, a.Deref())
	}
	result := d.value(p.elem, target)
	if result == fits {
		a.SetPointer(target)
	}
	return result
}

// held loads what a saved interface holds.
func (d *decoder) held(p *plan, a mem.Addr) fit {
	stored := wire.AnyObject
	if d.AtList() {
		d.Expect(2)
		stored = d.HeldType()
	} else if p.t.Kind == core.Interface {
		return d.reference(p, a)
	}
	if p.held[stored] == nil {
		if p.held == nil {
			p.held = map[*wire.Type]*plan{}
		}
		p.held[stored] = d.newPlan(p, p.site, stored, p.t)
	}
	if d.compiled(p.held[stored]).op != OpMisfit || p.t.Kind != core.Interface {
		return d.value(p.held[stored], a)
	}
	// As with a reference of the wrong class, this alone is lost, and not the slice that holds it.
	d.Skip()
	d.nilled++
	d.lose(p, func() string {
		return "a saved " + stored.String() + " is no registered struct that fits " + p.t.String() + ", and is nil"
	})
	return storeNil(p.t, a)
}

func (d *decoder) box(p *plan, a mem.Addr) fit {
	concrete, hooks := p.elem.t, len(d.structHooks)
	d.Charge(boxCost(concrete))
	value := concrete.New()
	if p.t.Dynamic(a) == concrete {
		concrete.Value(value).Set(p.t.Value(a).Elem())
	}
	if result := d.value(p.elem, value); result != fits {
		return result
	}
	store := func() { p.t.Value(a).Set(concrete.Value(value)) }
	store()
	if len(d.structHooks) > hooks {
		d.afterHooks(store)
	}
	return fits
}
