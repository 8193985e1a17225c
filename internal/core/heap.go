package core

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"time"

	"github.com/marrow/marrow/internal/mem"
)

// ChunkSize is the number of slots in each chunk of a heap's table. The table
// grows by chunks so that no frame pays for copying it.
const ChunkSize = 256

// Heap is a world of objects. It belongs to one goroutine at a time.
type Heap struct {
	Classes      map[string]*Class   // script classes
	Placeholders WeakClasses[string] // by what the file said of them
	Scripts      Scripts
	Assets       Assets
	Prefabs      any // package codec's own

	chunks  []*[ChunkSize]Slot
	used    uint32 // slots handed out so far; slot 0 stands for none
	free    uint32 // the first free slot
	count   int    // objects not yet freed
	newest  uint64 // the last serial given out
	closed  bool
	now     time.Duration // game time, which a VM advances
	scratch bool          // see NewScratchHeap

	names map[nameKey]*Header
	roots map[*Header]int
	index *classIndex

	holds    []*Hold
	running  *Hold // the innermost that is entered
	initHold Hold  // for a PostInit outside any other, so that it allocates nothing

	trace            *Trace // the mark under way
	condemned        bool   // its suspects are dead
	tracedOverFrames bool
	deaths           deaths // with the tag marrowcheck

	pendingLoads
	sweeper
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

// Assets is the heap's asset store, as a soft reference sees it.
type Assets interface {
	// LoadPackage returns the root object of the package at path, loaded if need be.
	LoadPackage(path string) (*Header, error)
	// Redirect returns today's form of an object's path.
	Redirect(path string) string
}

// Slot returns the slot of that index.
func (heap *Heap) Slot(index uint32) *Slot { return &heap.chunks[index/ChunkSize][index%ChunkSize] }

// Chunks returns the table of slots, only to be read.
func (heap *Heap) Chunks() []*[ChunkSize]Slot { return heap.chunks }

// Slots returns a number above every object's index.
func (heap *Heap) Slots() uint32 { return heap.used }

// Len counts the objects that are not yet freed.
func (heap *Heap) Len() int { return heap.count }

// Newest returns the serial of the last object made.
func (heap *Heap) Newest() uint64 { return heap.newest }

// Renumber makes h count as the newest object.
func (heap *Heap) Renumber(h *Header) {
	heap.newest++
	h.Serial = heap.newest
}

// IsClosed reports whether the heap takes no more objects.
func (heap *Heap) IsClosed() bool { return heap.closed }

// CanHold returns the reason that nothing can be put in outer, or at the top if outer is nil.
func (heap *Heap) CanHold(outer *Header) error {
	switch {
	case outer != nil && !outer.IsValid():
		return fmt.Errorf("the outer %w", outer.CheckAlive())
	case heap == nil:
		return errors.New("the outer is neither a heap nor an object, but nil, a struct literal or a copy; for the top of a heap, where Outer() is nil, pass the heap")
	case heap.closed:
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
	heap.count++
	heap.newest++
	h.Heap, h.Index, h.Serial, h.Flags = heap, index, heap.newest, Alive
	if heap.index != nil {
		heap.index.add(h)
	}
	heap.tellTrace(h)
	if outer != nil {
		heap.attach(h, outer)
	}
	if name != "" {
		h.SetName(name)
	}
	if hold := heap.running; hold != nil {
		hold.made = append(hold.made, h)
	}
	if h.Class.Hooks&PostInit != 0 {
		heap.postInit(h)
	}
}

func (heap *Heap) postInit(h *Header) {
	if heap.scratch {
		return
	}
	if heap.running == nil {
		hold := heap.begin(&heap.initHold)
		defer hold.Release()
		hold.made = append(hold.made, h)
	}
	if h.hasGoHook(PostInit) {
		h.Self().(interface{ PostInit() }).PostInit()
	}
	_ = h.runScriptHook(PostInit) // always nil
}

func (heap *Heap) newSlot() uint32 {
	if heap.used == math.MaxUint32 {
		panic("uobject: the heap is full")
	}
	if heap.used%ChunkSize == 0 {
		heap.chunks = append(heap.chunks, new([ChunkSize]Slot))
		heap.used = max(heap.used, 1)
	}
	heap.used++
	return heap.used - 1
}

// Objects yields the valid objects in the order of their slots, leaving out any made meanwhile.
func (heap *Heap) Objects() iter.Seq[*Header] {
	return func(yield func(*Header) bool) {
		newest := heap.newest
		for index := uint32(1); index < heap.used; index++ {
			if h := heap.Slot(index).Visible(); h != nil && h.Serial <= newest && !yield(h) {
				return
			}
		}
	}
}

// Unfreed yields the dead objects too, since their hooks have yet to run.
func (heap *Heap) Unfreed(yield func(*Header) bool) {
	for index := uint32(1); index < heap.used; index++ {
		if h := heap.Slot(index).Object; h != nil && !h.IsOverwritten() && !yield(h) {
			return
		}
	}
}
