package uobject

import (
	"errors"
	"fmt"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/uclass"
)

// New makes a T in outer, with the class's defaults, and calls its PostInit.
// It panics if T is abstract or not registered, or if outer is not alive.
func New[T any, P Ptr[T]](outer Outer) *T {
	heap, inside := place(outer)
	pointer := core.TypeOfValue((*T)(nil))
	class := pointer.Class()
	if class == nil || class.Abstract || heap == nil || heap.IsClosed() || inside != nil && !inside.IsValid() {
		_, err := spawnable(pointer, heap, inside) // only for the message: the calls would slow every New
		panic(fmt.Errorf("uobject: New: %w", err))
	}
	defaults, obj := class.Defaults(), new(T)
	*obj = *mem.At[T](defaults.Object.Addr())
	heap.Adopt(mem.At[core.Header](mem.AddrOf(obj)), defaults, inside, "")
	return obj
}

func spawnable(pointer *core.Type, heap *core.Heap, outer *core.Header) (*core.Class, error) {
	class := pointer.Class()
	if class == nil {
		return nil, fmt.Errorf("%s is not a registered class; call uclass.Register for it", pointer.Elem)
	}
	return class, heap.CanSpawn(class, outer)
}

// NewNamed is [New] with a name, which is saved and must be free in outer. A
// name is not empty, and has no '.', '/', '#' or control character.
func NewNamed[T any, P Ptr[T]](outer Outer, name string) (*T, error) {
	heap, inside := place(outer)
	class, err := spawnable(core.TypeOfValue((*T)(nil)), heap, inside)
	if err == nil {
		err = heap.CanName(inside, name, nil)
	}
	if err != nil {
		return nil, fmt.Errorf("uobject: new object %s: %w", text.Short(name), err)
	}
	return mem.At[T](heap.Spawn(class, inside, name).Addr()), nil
}

// Subobject makes a component of owner. Call it in PostInit: a load or a
// duplication then fills this one, in place of making a second. It panics
// where [NewNamed] returns an error.
func Subobject[T any, P Ptr[T]](owner Any, name string) *T {
	component, err := NewNamed[T, P](owner, name)
	if err != nil {
		panic(err)
	}
	return component
}

// NewOf is [New] for a class that is known only at run time.
func NewOf(class *uclass.Class, outer Outer) (Any, error) {
	heap, inside := place(outer)
	c := mem.At[core.Class](mem.AddrOf(class))
	if err := heap.CanSpawn(c, inside); err != nil {
		return nil, fmt.Errorf("uobject: new object: %w", err)
	}
	return public(heap.Spawn(c, inside, "")), nil
}

// DefaultObject returns a copy of a class's default object, to read from. It
// is in no heap, so it is not valid, and changing it changes no default.
func DefaultObject(class *uclass.Class) Any {
	if class == nil {
		return nil
	}
	return public(mem.At[core.Class](mem.AddrOf(class)).NewDefault())
}

// Move gives obj another outer in its heap, and a name there: "" for an automatic
// one. For the top of the heap pass the heap, not the nil that [Object.Outer]
// gives there. A moved asset becomes an ordinary object, and its file stays.
func Move(obj Any, outer Outer, name string) error {
	h := core.HeaderOf(obj)
	if err := h.CheckAlive(); err != nil {
		return fmt.Errorf("uobject: move: %w", err)
	}
	if h.Flags&core.Named == 0 && h.Extra != nil && name == h.Extra.Name {
		name = "" // its own automatic name
	}
	heap, inside := place(outer)
	err := heap.CanHold(inside)
	switch {
	case err != nil:
	case heap != h.Heap:
		err = errors.New("the outer is in another heap; save the object and load it there")
	case !heap.IsLinked(h):
		err = core.ErrOverwritten
	case inside.IsIn(h):
		err = errors.New("it would be inside itself")
	case name != "":
		err = heap.CanName(inside, name, h)
	}
	if err != nil {
		return fmt.Errorf("uobject: move %s: %w", h.Path(), err)
	}
	h.Move(inside, name)
	return nil
}
