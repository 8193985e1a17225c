package core

import (
	"errors"
	"fmt"
	"iter"
	"math"

	"github.com/marrow/marrow/internal/mem"
)

// ChunkSize is the number of slots in each chunk of a heap's table. The table
// grows by chunks so that no frame pays for copying it.
const ChunkSize = 256

// Heap is a world of objects. It belongs to one goroutine at a time.
type Heap struct {
	Chunks []*[ChunkSize]Slot
	Used   uint32 // slots handed out so far; slot 0 stands for none
	Len    int    // objects not yet freed
	Serial uint64 // of the newest object
	Closed bool

	Roots map[*Header]int
	// Held is the objects that a load, a duplication or a PostInit under way
	// has made or needs. They are roots too.
	Held   []*Header
	Doomed []*Header // dead, and not yet taken by a sweep; inner before outer

	Classes      map[string]*Class   // script classes
	Placeholders WeakClasses[string] // by what the file said of them
	Scripts      Scripts
	Assets       Assets

	Sweeper

	free  uint32 // the first free slot
	holds int
	names map[nameKey]*Header

	instances map[*Class][]*Header // see Instances
}

// Slot is an object's entry in its heap's table.
type Slot struct {
	Object *Header
	// generation is odd while the object lives, so weak references and the
	// collector learn that without touching it.
	generation uint32
	// Inner objects form a ring, oldest first. next also links the free slots.
	first, next, prev uint32
}

// IsLive reports whether the slot holds an object that is valid or suspended.
func (s *Slot) IsLive() bool { return s.generation&1 != 0 }

// Scripts is the heap's VM, as the collector and the sweep see it.
type Scripts interface {
	// BeginTrace forgets what earlier traces visited.
	BeginTrace()
	// TraceRoots visits what globals and running code hold.
	TraceRoots(Visitor)
	// TraceObject visits what the VM holds on behalf of a Scripted object.
	TraceObject(*Header, Visitor)
	// Release drops what the VM keeps for a Scripted object that is being freed.
	Release(*Header)
}

// Visitor is told of references that the collector can't see for itself.
type Visitor interface {
	// WantsLabels reports whether labels are read; they may be empty if not.
	WantsLabels() bool
	Object(h *Header, label string)
	Value(t *Type, a mem.Addr, label string)
}

// Assets is the heap's asset store, as a soft reference sees it.
type Assets interface {
	// LoadPackage returns the root object of the package at path, loaded if need be.
	LoadPackage(path string) (*Header, error)
	// Redirect returns today's form of an object's path.
	Redirect(path string) string
}

// Slot returns the slot of that index.
func (heap *Heap) Slot(index uint32) *Slot { return &heap.Chunks[index/ChunkSize][index%ChunkSize] }

// CanHold returns the reason that nothing can be put in outer, or at the top if outer is nil.
func (heap *Heap) CanHold(outer *Header) error {
	switch {
	case outer != nil && outer.Flags&Alive == 0:
		return fmt.Errorf("the outer %w", outer.CheckAlive())
	case heap == nil:
		return errors.New("the outer is neither a heap nor an object, but nil, a struct literal or a copy; for the top of a heap, where Outer() is nil, pass the heap")
	case heap.Closed:
		return errors.New("the heap is closed")
	}
	return nil
}

// CanSpawn returns the reason that the heap can't make a c in outer.
func (heap *Heap) CanSpawn(c *Class, outer *Header) error {
	switch err := heap.CanHold(outer); {
	case err != nil:
		return err
	case c == nil:
		return errors.New("the class is nil; is its name misspelt, or are the scripts not loaded?")
	case c.Abstract:
		return fmt.Errorf("%s is abstract; make one of its subclasses", c.Name)
	case c.Heap != nil && c.Heap != heap:
		return fmt.Errorf("the class %s belongs to another heap", c.Name)
	}
	return nil
}

// Spawn makes an instance of c. The caller has checked CanSpawn, and that the
// name, which may be empty, is free.
func (heap *Heap) Spawn(c *Class, outer *Header, name string) *Header {
	d := c.Defaults()
	h := mem.At[Header](c.clone(d.Object.Addr()))
	heap.Adopt(h, d, outer, name)
	return h
}

// Adopt makes an object of h, a plain copy of the default object d.
func (heap *Heap) Adopt(h *Header, d *Defaults, outer *Header, name string) {
	d.finishCopy(h)
	index := heap.free
	if index == 0 {
		index = heap.newSlot()
	}
	slot := heap.Slot(index)
	heap.free, slot.next = slot.next, 0
	slot.Object = h
	slot.generation++
	heap.Len++
	heap.Serial++
	h.Heap, h.Index, h.Serial, h.Flags = heap, index, heap.Serial, Alive
	heap.listInstance(h)
	if outer != nil {
		heap.attach(h, outer)
	}
	if name != "" {
		h.SetName(name)
	}
	if heap.holds > 0 {
		heap.Held = append(heap.Held, h)
	}
	if h.Class.Hooks&PostInit != 0 {
		heap.postInit(h)
	}
}

func (heap *Heap) postInit(h *Header) {
	defer heap.Hold().Release()
	heap.Held = append(heap.Held, h)
	h.Self().(interface{ PostInit() }).PostInit()
}

func (heap *Heap) newSlot() uint32 {
	if heap.Used == math.MaxUint32 {
		panic("uobject: the heap is full")
	}
	if heap.Used%ChunkSize == 0 {
		heap.Chunks = append(heap.Chunks, new([ChunkSize]Slot))
		heap.Used = max(heap.Used, 1)
	}
	heap.Used++
	return heap.Used - 1
}

func (heap *Heap) attach(h, outer *Header) {
	h.Outer = outer
	slot, parent := heap.Slot(h.Index), heap.Slot(outer.Index)
	if parent.first == 0 {
		parent.first, slot.next, slot.prev = h.Index, h.Index, h.Index
		return
	}
	first := heap.Slot(parent.first)
	slot.next, slot.prev = parent.first, first.prev
	heap.Slot(first.prev).next, first.prev = h.Index, h.Index
}

func (heap *Heap) detach(h *Header) {
	if h.Outer == nil {
		return
	}
	slot, parent := heap.Slot(h.Index), heap.Slot(h.Outer.Index)
	heap.Slot(slot.prev).next, heap.Slot(slot.next).prev = slot.next, slot.prev
	if slot.next == h.Index {
		parent.first = 0
	} else if parent.first == h.Index {
		parent.first = slot.next
	}
	h.Outer, slot.next, slot.prev = nil, 0, 0
}

// AppendInner appends the valid objects directly inside h, oldest first.
func (h *Header) AppendInner(list []*Header) []*Header {
	if !h.IsValid() {
		return list
	}
	return h.appendInner(list, Alive, Alive)
}

// appendInner appends the objects directly inside h whose flags under mask are want.
func (h *Header) appendInner(list []*Header, mask, want Flags) []*Header {
	first := h.Heap.Slot(h.Index).first
	for index := first; index != 0; {
		slot := h.Heap.Slot(index)
		if slot.Object.Flags&mask == want && !slot.Object.IsOverwritten() {
			list = append(list, slot.Object)
		}
		if index = slot.next; index == first {
			break
		}
	}
	return list
}

// Tree lists h and every valid object inside it, outer before inner.
func (h *Header) Tree() []*Header {
	tree := []*Header{h}
	for i := 0; i < len(tree); i++ {
		tree = tree[i].AppendInner(tree)
	}
	return tree
}

// Objects yields the valid objects in the order of their slots, leaving out any made meanwhile.
func (heap *Heap) Objects() iter.Seq[*Header] {
	return func(yield func(*Header) bool) {
		newest := heap.Serial
		for index := uint32(1); index < heap.Used; index++ {
			if h := heap.Slot(index).Valid(); h != nil && h.Serial <= newest && !yield(h) {
				return
			}
		}
	}
}

// A Hold keeps alive every object that its heap makes until it is released.
type Hold struct {
	heap   *Heap
	from   int
	serial uint64
}

// Hold begins a hold. Holds nest.
func (heap *Heap) Hold() Hold {
	heap.holds++
	return Hold{heap, len(heap.Held), heap.Serial}
}

// Release ends the hold. An enclosing one goes on holding its objects.
func (hold Hold) Release() {
	if hold.heap.holds--; hold.heap.holds > 0 {
		return
	}
	clear(hold.heap.Held)
	if hold.heap.Held = hold.heap.Held[:0]; cap(hold.heap.Held) > 1024 {
		hold.heap.Held = nil
	}
}

// Abandon destroys every object made since the hold began.
func (hold Hold) Abandon() {
	for _, h := range hold.heap.Held[hold.from:] {
		if h.Serial > hold.serial {
			h.Destroy()
		}
	}
}
