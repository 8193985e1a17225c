package codec

import (
	"bytes"
	"encoding/binary"
	"reflect"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

// Encoding a member only to find it unchanged costs as much as saving it. So a
// body that an object has once matched remembers that object's memory, as an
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

// takeImage puts the image of h in c.image, and its references in c.targets, as recording it would.
func (c *comparer) takeImage(h *core.Header, steps []imageStep) (taken bool) {
	c.image, c.targets = c.image[:0], c.targets[:0]
	return steps != nil && !h.HasHadTimers() && c.appendImage(steps, h.Addr())
}

func (c *comparer) appendImage(steps []imageStep, value mem.Addr) (taken bool) {
	for i := range steps {
		step := &steps[i]
		a := value.Add(step.offset)
		switch {
		case step.op == copyBytes:
			c.image = append(c.image, a.Bytes(int(min(step.size, maxImage+1)))...)
		case step.op == copyString:
			text := *mem.At[string](a)
			c.image = append(binary.AppendUvarint(c.image, uint64(len(text))), text[:min(len(text), maxImage+1)]...)
		case a.Deref().IsNil():
			c.image = append(c.image, 0)
		case step.op == copyReference:
			h := core.Sealed(a.Deref())
			if !h.IsValid() || h.Heap != c.lib.heap {
				return false
			}
			c.image, c.targets = append(c.image, 1), append(c.targets, target{h, strong})
		case step.op == needNil || !c.appendSliceImage(step, a.Slice()):
			return false
		}
	}
	return len(c.image) <= maxImage
}

func (c *comparer) appendSliceImage(step *imageStep, slice *mem.SliceHeader) (taken bool) {
	c.image = binary.AppendUvarint(c.image, uint64(slice.Len)+1)
	taken = slice.Len <= maxImage
	for i := 0; taken && i < slice.Len; i++ {
		taken = c.appendImage(step.each, slice.Data.Add(uintptr(i)*step.size))
	}
	return taken
}

// hasSameRecord records h, and reports whether that gives the body's bytes.
func (c *comparer) hasSameRecord(h *core.Header, b *body) bool {
	hasImage := c.takeImage(h, b.form.imageSteps)
	if hasImage && b.image != "" && b.image == string(c.image) {
		c.recorded = b.record
		return true
	}
	c.record(h, b.form.classCodec)
	c.recorded = c.bytes
	if !bytes.Equal(c.bytes, b.record) {
		return false
	}
	if hasImage {
		b.image = string(c.image)
	}
	return true
}
