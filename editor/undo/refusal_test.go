package undo_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/marrow/marrow/editor/undo"
	"github.com/marrow/marrow/uobject"
)

// named makes an object that the root keeps alive.
func (f *fixture) named(outer uobject.Outer, name string) *Node {
	f.Helper()
	n, err := uobject.NewNamed[Node](outer, name)
	f.ok(err)
	f.root.Links = append(f.root.Links, n)
	return n
}

// forgetAll ends the chance to redo, and frees what is dead by then.
func (f *fixture) forgetAll() {
	f.do("another", func(tx *undo.Transaction) { tx.Modify(f.root, "ID"); f.root.ID++ })
	f.history.Clear()
	f.collect()
}

func innerNames(outer uobject.Outer) (names []string) {
	for inner := range uobject.Inner(outer) {
		names = append(names, inner.UObject().Name())
	}
	return names
}

func TestARefusedStepCanBeTriedAgain(t *testing.T) {
	for _, redoFirst := range []bool{false, true} {
		f := newFixture(t, 10)
		door := f.named(f.root, "Door")
		f.do("earlier", func(tx *undo.Transaction) { tx.Modify(f.root, "ID"); f.root.ID = 1 })
		f.do("delete", func(tx *undo.Transaction) { tx.Delete(door); tx.Modify(f.root, "Health"); f.root.Health = 1 })
		usurper := f.named(f.root, "Door")
		f.want(f.history.Undo() != nil, "a refusal")
		f.want(f.history.Undo() != nil, "another refusal")
		f.want(f.root.Health == 0 && f.root.ID == 1 && len(f.history.UndoNames()) == 2, "the rest undone, and the step still next")

		uobject.Destroy(usurper)
		if redoFirst {
			f.ok(f.history.Redo())
			f.want(!uobject.IsValid(door) && f.root.Health == 1, "the step as it was done")
		}
		f.ok(f.history.Undo())
		f.want(uobject.IsValid(door) && f.root.Health == 0 && len(f.history.RedoNames()) == 1, "the step undone")
		f.ok(f.history.Redo())
		f.want(!uobject.IsValid(door) && f.root.Health == 1 && f.history.RedoNames() == nil, "the step redone")
	}
}

func TestAHalfUndoneStepOutlastsANewOne(t *testing.T) {
	f := newFixture(t, 10)
	door := f.named(f.root, "Door")
	f.do("delete", func(tx *undo.Transaction) { tx.Delete(door); tx.Modify(f.root, "Health"); f.root.Health = 1 })
	usurper := f.named(f.root, "Door")
	f.want(f.history.Undo() != nil, "a refusal")
	f.do("rename", func(tx *undo.Transaction) { tx.Modify(f.root, "ID"); f.root.ID = 1 })
	f.collect()
	f.ok(uobject.Move(usurper, f.root, "Gate"), f.history.Undo(), f.history.Undo())
	f.want(uobject.IsValid(door), "the door back")
}

func TestMovesOfOneObjectWaitForEachOther(t *testing.T) {
	f := newFixture(t, 10)
	lamp := f.named(f.root, "A")
	f.do("twice", func(tx *undo.Transaction) { f.ok(tx.Move(lamp, f.root, "B"), tx.Move(lamp, f.root, "C")) })
	usurper := f.named(f.root, "B")
	f.want(f.history.Undo() != nil && lamp.Name() == "C", "a refusal")
	uobject.Destroy(usurper)
	f.ok(f.history.Undo())
	f.want(lamp.Name() == "A", "the first name")
}

func TestNoUndoEndsWhatItsStepDidNotAdd(t *testing.T) {
	for _, addLast := range []bool{false, true} {
		for name, meddle := range map[string]func(f *fixture, shelf *Node){
			"nothing":     func(*fixture, *Node) {},
			"name taken":  func(f *fixture, shelf *Node) { f.named(shelf, "Lamp") },
			"outer died":  func(_ *fixture, shelf *Node) { uobject.Destroy(shelf) },
			"outer freed": func(f *fixture, shelf *Node) { uobject.Destroy(shelf); f.collect() },
		} {
			t.Run(fmt.Sprint(name, addLast), func(t *testing.T) {
				f := newFixture(t, 10)
				shelf := f.named(f.root, "Shelf")
				lamp := f.named(shelf, "Lamp")
				f.do("group", func(tx *undo.Transaction) {
					folder := f.named(f.root, "Folder")
					if !addLast {
						tx.Add(folder)
					}
					f.ok(tx.Move(lamp, folder, "Lamp"))
					if addLast {
						tx.Add(folder)
					}
				})
				f.ok(f.history.Undo(), f.history.Redo())
				meddle(f, shelf)
				f.want((f.history.Undo() == nil) == (name == "nothing"), "a reason if the lamp can't go back")
				f.forgetAll()
				f.want(uobject.IsValid(lamp), "the lamp alive")
			})
		}
	}
}

func TestObjectsThatHaveDiedBlockNoStep(t *testing.T) {
	for _, during := range []bool{false, true} {
		f := newFixture(t, 10)
		room := f.named(f.root, "Room")
		moved, deleted := f.named(room, "Moved"), f.named(room, "Deleted")
		end := func() { uobject.Destroy(room); f.collect() }
		f.do("several", func(tx *undo.Transaction) {
			tx.Add(f.named(room, "Added"))
			tx.Delete(deleted)
			f.ok(tx.Move(moved, room, "Renamed"))
			tx.Modify(f.root, "Health")
			f.root.Health = 1
			if during {
				end()
			}
		})
		end()
		f.want((f.history.Undo() == nil) == during, "a reason, for what died after the step")
		f.want(f.root.Health == 0 && f.history.UndoNames() == nil, "the rest undone")
	}
}

func TestGuestsAreMovedOutAndBack(t *testing.T) {
	f := newFixture(t, 10)
	var folder, part, spare *Node
	f.do("add", func(tx *undo.Transaction) {
		folder = f.named(f.root, "Folder")
		tx.Add(folder)
		part, spare = f.named(folder, "Part"), f.named(folder, "Spare")
		tx.Delete(spare)
	})
	guest, namesake := f.named(part, "Guest"), f.named(f.root, "Guest")
	f.ok(f.history.Undo())
	f.want(!uobject.IsValid(part) && !uobject.IsValid(spare) && guest.Outer() == uobject.Any(f.root), "only the guest left, beside the folder")
	f.ok(f.history.Redo())
	f.want(uobject.Find[Node](folder, "Part.Guest") == guest && namesake.Name() == "Guest", "the guest back")

	f.do("delete", func(tx *undo.Transaction) { tx.Delete(folder) })
	f.ok(f.history.Undo())
	latecomer := f.named(folder, "Latecomer")
	f.ok(f.history.Redo())
	f.forgetAll()
	f.want(!uobject.IsValid(guest) && uobject.Find[Node](f.root, "Latecomer") == latecomer, "only what the step deleted gone")
}

func TestAFailedStepGivesADeletedObjectItsNameBack(t *testing.T) {
	f := newFixture(t, 10)
	door := f.named(f.root, "Door")
	err := f.history.Do("replace", func(tx *undo.Transaction) error {
		tx.Delete(door)
		f.named(f.root, "Door")
		return errors.New("no")
	})
	f.collect()
	f.want(err != nil && uobject.Find[Node](f.root, "Door") == door, "the old door")
}

func TestTheOrderOfInnerObjectsComesBack(t *testing.T) {
	for seed := range uint64(40) {
		f, rng := newFixture(t, 100), rand.New(rand.NewPCG(seed, 3))
		rooms := []*Node{f.named(f.root, "Hall"), f.named(f.root, "Attic")}
		var lamps []*Node
		for i := range 8 {
			lamps = append(lamps, f.named(rooms[i%2], fmt.Sprint("L", i)))
		}
		describe := func() string { return fmt.Sprint(innerNames(rooms[0]), innerNames(rooms[1])) }
		orders := []string{describe()}
		for range 20 {
			lamp := lamps[rng.IntN(len(lamps))]
			if !uobject.IsValid(lamp) {
				continue
			}
			f.do("step", func(tx *undo.Transaction) {
				if rng.IntN(5) == 0 {
					tx.Delete(lamp)
				} else {
					f.ok(tx.Move(lamp, rooms[rng.IntN(2)], lamp.Name()))
				}
			})
			orders = append(orders, describe())
		}
		for _, want := range slices.Backward(orders[:len(orders)-1]) {
			f.ok(f.history.Undo())
			f.want(describe() == want, want+" after an undo, not "+describe())
		}
		for _, want := range orders[1:] {
			f.ok(f.history.Redo())
			f.want(describe() == want, want+" after a redo, not "+describe())
		}
	}
}

func TestOnlyTheLatestStepIsContinued(t *testing.T) {
	f := newFixture(t, 10)
	raise := func(id undo.StepID) undo.StepID {
		f.ok(f.history.Continue(id, "raise", func(tx *undo.Transaction) error { tx.Modify(f.root); f.root.ID++; return nil }))
		next, _ := f.history.Next()
		return next
	}
	first := raise(0)
	f.want(raise(first) == first, "one step")
	second := raise(0)
	third := raise(first)
	f.want(second != first && third != first && third != second, "a step of its own after another")
	f.ok(f.history.Undo())
	fourth := raise(second)
	f.want(fourth != second && fourth != third, "a new step after an undo, with a new ID")
	f.ok(f.history.Undo(), f.history.Undo(), f.history.Undo())
	f.want(f.root.ID == 0, "all undone")
	f.ok(f.history.Redo())
	f.want(f.root.ID == 2, "both edits redone")
}
