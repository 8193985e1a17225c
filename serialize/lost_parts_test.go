package serialize_test

import (
	"bytes"
	"io"
	"testing"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Rig struct {
	uobject.Object
	Lamp, Bell *Node
	Parts      []*Node
	bell       *Node
}

var (
	_          = uclass.Register[Rig]("test.Rig", uobject.ObjectClass)
	rigHasHorn bool
)

func (r *Rig) PostInit() {
	r.Lamp, r.Bell = uobject.Subobject[Node](r, "Lamp"), uobject.Subobject[Node](r, "Bell")
	r.bell = r.Bell
	r.Parts = []*Node{uobject.Subobject[Node](r, "Wheel")}
	if rigHasHorn {
		r.Parts = append(r.Parts, uobject.Subobject[Node](r, "Horn"))
	}
}

func TestDestroyedComponentStaysGoneUnlessAnUnsavedFieldHoldsIt(t *testing.T) {
	rig := uobject.New[Rig](uobject.NewHeap())
	uobject.Destroy(rig.Lamp)
	uobject.Destroy(rig.Bell)
	got, report := load[Rig](t, save(t, rig))
	wantReport(t, report)
	holds(t, uobject.Find[Node](got, "Lamp") == nil, "the lamp is gone")
	holds(t, got.Bell == nil && uobject.IsValid(got.bell), "the bell is kept by the unsaved field")
}

func TestNewPartThatTheSavedListLeavesOutIsReported(t *testing.T) {
	file := save(t, uobject.New[Rig](uobject.NewHeap()))
	rigHasHorn = true
	defer func() { rigHasHorn = false }()
	got, report := load[Rig](t, file)
	holds(t, len(got.Parts) == 1 && uobject.Find[Node](got, "Horn") == nil, "the horn is not there")
	same(t, report.String(), "test.Rig.Parts: added: PostInit makes Horn, which the saved value leaves out (1 object)")
}

type ChainLink struct{ Next *ChainLink }

type Anchor struct {
	uobject.Object
	First *ChainLink
}

var _ = uclass.Register[Anchor]("test.Anchor", uobject.ObjectClass)

// Under node this once overflowed the host's stack.
func TestLongChainOfPointers(t *testing.T) {
	anchor := uobject.New[Anchor](uobject.NewHeap())
	for range 4000 {
		anchor.First = &ChainLink{anchor.First}
	}
	got, _, err := serialize.Load[Anchor](bytes.NewReader(save(t, anchor)), uobject.NewHeap())
	same(t, err, nil)
	links := 0
	for at := got.First; at != nil; at = at.Next {
		links++
	}
	same(t, links, 4000)
}

type OldSpell uint8

type NewSpell uint8

var (
	_ = uclass.RegisterEnum("test.OldSpell", map[string]OldSpell{"Fire": 1, "ModdedBolt": 2, "Ice": 3})
	_ = uclass.RegisterEnum("test.NewSpell", map[string]NewSpell{"Fire": 1, "Ice": 3})
)

func TestRemovedEnumMemberCostsOnlyItsElement(t *testing.T) {
	retyped(t, []OldSpell{1, 2, 3}, []NewSpell{1, 3}, lost)
	retyped(t, [3]OldSpell{1, 2, 3}, [3]NewSpell{1, 0, 3}, lost)
	retyped(t, map[int][]OldSpell{7: {2, 3}}, map[int][]NewSpell{7: {3}}, lost)
	retyped(t, []*OldSpell{new(OldSpell(2)), new(OldSpell(1))}, []*NewSpell{new(NewSpell(1))}, lost)
}

func TestReferenceToAPlaceholdersClassIsNoObject(t *testing.T) {
	heap := uobject.NewHeap()
	type holder struct {
		Class *uclass.Class
		Kid   *Node
	}
	box := boxed(heap, holder{Class: LeafClass})
	_, report := load[Box[holder]](t, respell(save(t, box), "test.Leaf", "test.Gone"))
	wantReport(t, report, "placeholder test.Gone 1")
	box.V.Kid = &uobject.New[Leaf](heap).Node
	_, report = load[Box[holder]](t, respell(save(t, box), "test.Leaf", "test.Gone"))
	wantReport(t, report, "placeholder test.Gone 1")
}

func TestStrictRefusesAReferenceToADestroyedAsset(t *testing.T) {
	heap := uobject.NewHeap()
	sword := must(asset.Create[Node](must(asset.OpenDir(heap, t.TempDir())), "/Sword"))
	hero := node(heap, 1)
	hero.Next = named[Node](sword, "Blade")
	uobject.Destroy(sword)
	wantError(t, serialize.Save(io.Discard, hero, serialize.Strict()), serialize.ErrWouldLoseData, "/Sword.Blade", "destroyed")
	same(t, serialize.Save(io.Discard, hero), nil)
}

func TestKeyThatLosesAPartTakesNoOtherEntry(t *testing.T) {
	type before struct{ Spell OldSpell }
	type after struct{ Spell NewSpell }
	boxClass[map[after]int]()
	got, report := upgrade[Box[map[after]int]](t, boxed(uobject.NewHeap(), map[before]int{{0}: 1, {2}: 2, {3}: 3}))
	same(t, got.V, map[after]int{{0}: 1, {3}: 3})
	same(t, len(report.Losses()), 1)
}
