package uobject_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type chainLink struct {
	N    int `uprop:"max=9"`
	Kind int `uprop:"readonly"`
	Next *chainLink
}

type family struct {
	Children []*family
	parent   *family
}

type sentinel struct{ next *sentinel }

type Linked struct {
	uobject.Object
	Chain  *chainLink
	Loose  *chainLink `uprop:"transient"`
	Family *family
	Seen   []*Linked `uprop:"transient"`
	Old    any       `uprop:"deprecated"`
	ring   sentinel
}

type LinkedHeir struct{ Linked }

var linkedClass = uclass.Register[Linked]("links.Linked", uobject.ObjectClass, uclass.Defaults(func(l *Linked) {
	l.ring.next = &l.ring
	l.Family = new(family)
	l.Family.Children = []*family{{parent: l.Family}}
}))

var _ = uclass.Register[LinkedHeir]("links.Heir", linkedClass)

func TestLinksInDefaultsLeadIntoTheInstance(t *testing.T) {
	heap := uobject.NewHeap()
	for _, l := range []*Linked{uobject.New[Linked](heap), &uobject.New[LinkedHeir](heap).Linked} {
		if l.ring.next != &l.ring {
			t.Errorf("%s: the ring leads out of the object", l.Name())
		}
		if l.Family.Children[0].parent != l.Family {
			t.Errorf("%s: the child has another parent", l.Name())
		}
	}
}

func TestGetAndSetKeepPointersToParents(t *testing.T) {
	l := uobject.New[Linked](uobject.NewHeap())
	value, err := uobject.Get(l, "Family")
	if got, _ := value.(*family); err != nil || got == l.Family || got.Children[0].parent != got {
		t.Fatalf("Get gives a child of another parent: %v", err)
	}
	if err := uobject.Set(l, "Family", value); err != nil || l.Family == value || l.Family.Children[0].parent != l.Family {
		t.Errorf("Set stores a child of another parent: %v", err)
	}
}

func chainOf(n int, last chainLink) *chainLink {
	first := &last
	for range n - 1 {
		first = &chainLink{Next: first}
	}
	return first
}

func (c *chainLink) end() (length, n int) {
	for ; c != nil; c = c.Next {
		length, n = length+1, c.N
	}
	return length, n
}

// On js/wasm each call takes the host's stack, which is small.
func TestALongChainOfPointersIsCopiedAndChecked(t *testing.T) {
	const long = 2000
	l := uobject.New[Linked](uobject.NewHeap())
	for _, name := range []string{"Chain", "Loose"} {
		for n := range 3 { // the later ones are compared with the chain before
			if err := uobject.Set(l, name, chainOf(long, chainLink{N: n})); err != nil {
				t.Fatal(err)
			}
		}
		for want, last := range map[string]chainLink{"out of range": {N: 10}, "readonly": {Kind: 1}} {
			if err := uobject.Set(l, name, chainOf(long, last)); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %s", name, err, want)
			}
		}
		if err := uobject.Set(l, name+strings.Repeat(".Next", long-2)+".N", 1); err != nil {
			t.Error(err)
		}
		value, err := uobject.Get(l, name)
		if length, n := value.(*chainLink).end(); err != nil || length != long || n != 2 {
			t.Errorf("%s: Get gives %d links that end in %d: %v", name, length, n, err)
		}
	}
	copied, err := uobject.Duplicate(l, l.Heap())
	if length, n := copied.Chain.end(); err != nil || length != long || n != 2 {
		t.Errorf("Duplicate gives %d links that end in %d: %v", length, n, err)
	}
}

func TestSetTakesBackWhatGetGaveOfAnUnsavedProperty(t *testing.T) {
	l := uobject.New[Linked](uobject.NewHeap())
	l.Seen, l.Old = []*Linked{uobject.New[Linked](l)}, 42
	uobject.Destroy(l.Seen[0])
	for _, name := range []string{"Seen", "Old"} {
		value, _ := uobject.Get(l, name)
		if err := uobject.Set(l, name, value); err != nil {
			t.Error(err)
		}
	}
}

type Wagon struct {
	uobject.Object
	Lamp, Horn *Linked
	horn       *Linked
}

func (w *Wagon) PostInit() {
	w.Lamp, w.Horn = uobject.Subobject[Linked](w, "Lamp"), uobject.Subobject[Linked](w, "Horn")
	w.horn = w.Horn
}

var _ = uclass.Register[Wagon]("links.Wagon", uobject.ObjectClass)

func TestADuplicateLacksTheComponentsThatItsOriginalLost(t *testing.T) {
	w := uobject.New[Wagon](uobject.NewHeap())
	uobject.Destroy(w.Lamp)
	uobject.Destroy(w.Horn)
	copied, err := uobject.Duplicate(w, w.Heap())
	if err != nil || uobject.Find[Linked](copied, "Lamp") != nil {
		t.Fatalf("the lamp is back: %v", err)
	}
	if !uobject.IsValid(copied.horn) {
		t.Error("the horn is gone, though an unsaved field holds it")
	}
}

type nest struct {
	List []nest
	Map  map[int]nest
	Any  any
}

type Nested struct {
	uobject.Object
	Nest nest
}

var (
	_ = uclass.Register[Nested]("links.Nested", uobject.ObjectClass)
	_ = uclass.RegisterStruct[nest]("links.Nest")
)

func TestDeepContainersAreCopiedAndChecked(t *testing.T) {
	for kind, wrap := range map[string]func(nest) nest{
		"slices":     func(n nest) nest { return nest{List: []nest{n}} },
		"maps":       func(n nest) nest { return nest{Map: map[int]nest{1: n}} },
		"interfaces": func(n nest) nest { return nest{Any: n} },
	} {
		var deep nest
		for range 3000 {
			deep = wrap(deep)
		}
		n := uobject.New[Nested](uobject.NewHeap())
		if err := uobject.Set(n, "Nest", deep); err != nil {
			t.Fatalf("%s: %v", kind, err)
		}
		if copied, err := uobject.Duplicate(n, n.Heap()); err != nil || reflect.ValueOf(copied.Nest).IsZero() {
			t.Errorf("%s are not copied: %v", kind, err)
		}
	}
}
