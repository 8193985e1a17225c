package codec

import (
	"encoding/binary"
	"reflect"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

// Encoding a member only to find it unchanged costs as much as saving it. So a
// body remembers the memory of an object that was known to match it, as an
// image. Copying memory out in the same way is much quicker than encoding it.

// An imageStep copies one part of a value.
type imageStep struct {
	op           imageOp
	offset, size uintptr     // size is that of a slice's element
	each         []imageStep // for a slice's element
}

type imageOp uint8

const (
	copyBytes imageOp = iota
	copyString
	copyReference
	copySlice
	needNil // of what has no image: only its first word is read
)

// imageSteps returns how to take the image of a class's objects, or nil if they have none.
func imageSteps(c *classCodec) (steps []imageStep) {
	if c.class.Heap != nil || c.class.Hooks&core.Serialize != 0 {
		return nil
	}
	possible := true
	for _, p := range c.props {
		steps = appendImageSteps(steps, p.field.Type, p.field.Offset, 0, &possible)
	}
	if !possible {
		return nil
	}
	return steps
}

func appendImageSteps(steps []imageStep, t *core.Type, offset uintptr, depth int, possible *bool) []imageStep {
	switch last := len(steps) - 1; {
	case t.Hooked, t.Marshaled(), t.Kind == core.Array && !t.Elem.IsScalar() && t.Len > 16:
		*possible = false
	case t.Kind == core.Struct:
		for _, f := range t.Props {
			if f.Saves() {
				steps = appendImageSteps(steps, f.Type, offset+f.Offset, depth, possible)
			}
		}
	case t.Kind == core.Array && !(t.Flat && t.Elem.IsScalar() && !t.Elem.Marshaled()):
		for i := range uintptr(t.Len) {
			steps = appendImageSteps(steps, t.Elem, offset+i*t.Elem.Size, depth, possible)
		}
	case t.Flat && last >= 0 && steps[last].op == copyBytes && steps[last].offset+steps[last].size == offset:
		steps[last].size += t.Size
	case t.Flat:
		steps = append(steps, imageStep{op: copyBytes, offset: offset, size: t.Size})
	case t.Kind == core.String, t.Kind == core.SoftRef:
		steps = append(steps, imageStep{op: copyString, offset: offset})
	case t.Kind == core.Object:
		steps = append(steps, imageStep{op: copyReference, offset: offset})
	case t.Kind == core.Slice && depth < 2:
		steps = append(steps, imageStep{copySlice, offset, t.Elem.Size, appendImageSteps(nil, t.Elem, 0, depth+1, possible)})
	case t.Kind == core.EventList:
		steps = append(steps, imageStep{op: needNil, offset: offset + bindingsOffset})
	case t.Kind == core.WeakRef:
		steps = append(steps, imageStep{op: needNil, offset: offset + weakHeapOffset})
	default:
		steps = append(steps, imageStep{op: needNil, offset: offset})
	}
	return steps
}

var (
	bindingsOffset = offsetOf[core.Event]("Bindings")
	weakHeapOffset = offsetOf[core.Weak]("heap")
)

func offsetOf[T any](name string) uintptr {
	f, found := reflect.TypeFor[T]().FieldByName(name)
	if !found {
		panic("codec: no field " + name)
	}
	return f.Offset
}

// maxImage bounds what a body remembers.
const maxImage = 1 << 10

// An imager takes images. They have no addresses, so it checks references as it meets them.
type imager struct {
	// isImport reports whether the library's import of that number stands for h.
	isImport func(ref int32, h *core.Header) bool
	image    []byte

	node    node
	objects []*core.Header // by node
	next    int32          // of the node's references
}

// take returns the image of a node's object, good until the next. It returns nil if the
// object can have none, or unless its references lead where the node's do.
func (m *imager) take(nodes []node, objects []*core.Header, index int32) []byte {
	m.node, m.objects, m.next, m.image = nodes[index], objects, 0, m.image[:0]
	steps := m.node.form.imageSteps
	if steps == nil || !m.append(steps, objects[index].Addr()) || int(m.next) < len(m.node.refs) {
		return nil
	}
	return m.image
}

func (m *imager) append(steps []imageStep, value mem.Addr) (taken bool) {
	for i := range steps {
		step := &steps[i]
		a := value.Add(step.offset)
		switch {
		case step.op == copyBytes:
			m.image = append(m.image, a.Bytes(int(min(step.size, maxImage+1)))...)
		case step.op == copyString:
			text := *mem.At[string](a)
			m.image = binary.AppendUvarint(m.image, uint64(len(text)))
			m.image = append(m.image, text[:min(len(text), maxImage+1)]...)
		case a.Deref().IsNil():
			m.image = append(m.image, 0)
		case step.op == copyReference && m.isNextTarget(a.Deref()):
			m.image = append(m.image, 1)
		case step.op != copySlice || !m.appendSlice(step, a.Slice()):
			return false
		}
	}
	return len(m.image) <= maxImage
}

func (m *imager) appendSlice(step *imageStep, slice *mem.SliceHeader) (taken bool) {
	m.image = binary.AppendUvarint(m.image, uint64(slice.Len)+1)
	taken = slice.Len <= maxImage
	for i := 0; taken && i < slice.Len; i++ {
		taken = m.append(step.each, slice.Data.Add(uintptr(i)*step.size))
	}
	return taken
}

// isNextTarget reports whether the node's next reference stands for the object at a.
func (m *imager) isNextTarget(a mem.Addr) bool {
	if int(m.next) == len(m.node.refs) {
		return false
	}
	to := m.node.target(m.next)
	m.next++
	if to >= 0 {
		return m.objects[to].Addr() == a
	}
	return m.isImport(to, core.Sealed(a))
}

// filledNodes returns how many objects a load has just made from bodies, or 0 if they may differ from those.
func (d *decoder) filledNodes() int {
	if d.layout == nil || d.existing != nil {
		return 0
	}
	if d.load.postInit && d.load.pace != nil { // PostInit may have handed them to the game, which writes between steps
		return 0
	}
	return len(d.objects)
}

// noteImage gives a body the image of an object that was filled from it, before any hook can change that.
func (d *decoder) noteImage(i int) {
	n := d.layout.nodes[i]
	if d.objects[i].Exists() && n.image == "" && n.form != nil && len(n.form.absent) == 0 && n.pending == nil {
		d.imager.isImport = func(int32, *core.Header) bool { return true }
		n.image = string(d.imager.take(d.layout.nodes, d.objects, int32(i)))
	}
}

// matchesImage reports whether an object is in its node's place, has its node's image, and has nothing else to save.
// It spells out view.has and isInPlace, since calling them costs a save a tenth more. Change the three together.
func (c *comparer) matchesImage(v *comparison, index int32) bool {
	h, n := v.objects[index], v.laid.nodes[index]
	if index == 0 || !h.IsValid() || n.body == nil || n.image == "" || n.class != h.Class {
		return false
	}
	o := originOf(h)
	switch {
	case o == nil, o.instance != v.instance, o.rare != nil, h.Extra.Unresolved != nil, h.HasHadTimers():
		return false
	case h.Outer != v.objects[n.outer], h.ChosenName() != n.name, !c.isMember(v, n.outer):
		return false
	}
	v.state[index] = max(v.state[index], member)
	return n.image == string(c.imager.take(v.laid.nodes, v.objects, index))
}

// matchAll fills in v.matched. One loop over the members, in the order that they
// lie in memory, is much quicker than a look at each when a save comes to it.
// It leaves for later what is inside an object whose Serialize may yet write to it.
func (c *comparer) matchAll(v *comparison) {
	waits := make([]bool, len(v.objects))
	for i, n := range v.laid.nodes {
		if n.body != nil {
			waits[i] = n.class.Hooks&core.Serialize != 0 || int(n.outer) > i || i > 0 && waits[n.outer]
			v.matched[i] = !waits[i] && c.matchesImage(v, int32(i))
		}
	}
}

// isUnchanged reports whether a member is plainly as its node has it, and refers only to members.
func (c *comparer) isUnchanged(v *comparison, index int32) bool {
	if !v.matched[index] && !c.matchesImage(v, index) {
		return false
	}
	n := v.laid.nodes[index]
	for ref := range n.refs {
		to := n.target(int32(ref))
		if to >= 0 && !v.matched[to] && !(v.objects[to].IsValid() && c.isMember(v, to)) {
			return false
		}
	}
	return true
}
