package core_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/uobject"
)

func spawn(heap *core.Heap, outer *core.Header, name string) *core.Header {
	return heap.Spawn(core.FindClass(uobject.ObjectClass.Name()), outer, name)
}

func isHeld(heap *core.Heap, h *core.Header) bool {
	return slices.Contains(slices.Concat(heap.AppendHeld(nil)...), h)
}

func TestAHoldTakesInOnlyWhatIsMadeWhileItRuns(t *testing.T) {
	heap := new(core.Heap)
	first := heap.Hold()
	early := spawn(heap, nil, "")
	first.Leave()
	games := spawn(heap, nil, "")
	second := heap.Hold()
	others := spawn(heap, nil, "")
	first.Enter()
	late := spawn(heap, nil, "")
	first.Abandon()
	first.Release()
	if early.IsValid() || late.IsValid() || !games.IsValid() || !others.IsValid() {
		t.Error("want only the abandoned hold's objects destroyed")
	}
	if isHeld(heap, games) || !slices.Equal(second.Made(), []*core.Header{others}) {
		t.Error("a hold has taken in another's objects")
	}
	second.Release()
	if len(heap.AppendHeld(nil)) > 0 {
		t.Error("a released hold is still listed")
	}
}

func TestAnInnerHoldHandsItsWorkToTheOuter(t *testing.T) {
	heap := new(core.Heap)
	needed, moved := spawn(heap, nil, ""), spawn(heap, nil, "Moved")
	outer, inner := heap.Hold(), heap.Hold()
	inner.Keep(needed)
	made := spawn(heap, nil, "")
	moved.Move(made, "")
	inner.Release()
	if !isHeld(heap, needed) || !isHeld(heap, made) {
		t.Error("the inner hold's objects are no longer held")
	}
	outer.Abandon()
	if made.IsValid() || !needed.IsValid() || heap.Find(nil, "Moved") != moved {
		t.Error("the inner hold's work is not taken back")
	}
}

func TestAbandonPutsOlderObjectsBackInOrder(t *testing.T) {
	heap := new(core.Heap)
	room := spawn(heap, nil, "Room")
	want := []*core.Header{spawn(heap, room, "A"), spawn(heap, room, "B"), spawn(heap, room, "C")}
	hold := heap.Hold()
	box := spawn(heap, room, "Box")
	want[1].Move(box, "B")
	want[0].Move(want[1], "Inside")
	box.Move(room, "A")
	hold.Abandon()
	hold.Release()
	if !slices.Equal(room.AppendInner(nil), want) || want[0].Path() != "Room.A" || want[1].Path() != "Room.B" {
		t.Errorf("they are at %s and %s, or out of order", want[0].Path(), want[1].Path())
	}
	if err := heap.Check(); err != nil {
		t.Error(err)
	}
}

func TestAPinnedClassIsNotRedefined(t *testing.T) {
	heap, root := new(core.Heap), core.FindClass(uobject.ObjectClass.Name())
	keepDefaults := func(*core.Header) error { return nil }
	class, err := heap.NewDynamicClass("Scripted", root, nil, keepDefaults)
	if err != nil {
		t.Fatal(err)
	}
	withMana := []core.Definition{{Class: class, Super: root, SetDefaults: keepDefaults,
		Own: []*core.Field{core.NewField("Mana", core.TypeFor[int](), "")}}}
	first, second := heap.Hold(), heap.Hold()
	first.Pin(class)
	second.Pin(class)
	second.Release()
	if _, err := heap.Redefine(withMana, nil); err == nil || !errors.Is(err, core.ErrInUse) || first.IsOutdated() {
		t.Fatalf("with one pin left, got %v", err)
	}
	first.Unpin()
	takeBack, refusal := heap.Redefine(withMana, nil)
	if refusal != nil {
		t.Fatal(refusal)
	}
	first.Pin(class)
	takeBack(nil)
	if !first.IsOutdated() {
		t.Error("the hold does not know that its class was put back")
	}
}
