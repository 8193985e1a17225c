package undo_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/marrow/marrow/editor/undo"
	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Stats struct {
	Rolls []float32
	Hint  string `uprop:"transient"`
}

type Node struct {
	uobject.Object
	ID     int `uprop:"readonly"`
	Health int `uprop:"max=10"`
	Stats  Stats
	Links  []*Node
	Seen   uobject.Weak[Node]
	Grudge map[*Node]int
	Any    uobject.Any
	Rung   uobject.Event[int]

	heard     int
	destroyed *int
}

func (n *Node) Hear(times int) { n.heard += times }

func (n *Node) BeginDestroy() {
	if n.destroyed != nil {
		*n.destroyed++
	}
}

var _ = uclass.Register[Node]("undo.Node", uobject.ObjectClass, uclass.Functions("Hear"))

type fixture struct {
	*testing.T
	heap    *uobject.Heap
	root    *Node
	history *undo.History
}

func newFixture(t *testing.T, limit int) *fixture {
	heap := uobject.NewHeap()
	f := &fixture{t, heap, uobject.New[Node](heap), undo.New(heap, limit)}
	heap.AddRoot(f.root)
	t.Cleanup(func() { f.ok(gc.Check(heap), heap.Close()) })
	return f
}

func (f *fixture) ok(errs ...error) {
	f.Helper()
	if err := errors.Join(errs...); err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) want(holds bool, what string) {
	f.Helper()
	if !holds {
		f.Fatal("want: " + what)
	}
}

func (f *fixture) do(name string, edit func(*undo.Transaction)) {
	f.Helper()
	f.ok(f.history.Do(name, func(tx *undo.Transaction) error { edit(tx); return nil }))
}

func (f *fixture) collect() {
	f.Helper()
	f.ok(gc.New(f.heap).Collect().Err, gc.Check(f.heap))
}

func (f *fixture) save() []byte {
	var file bytes.Buffer
	f.ok(serialize.Save(&file, f.root))
	return file.Bytes()
}

// randomChange makes one change of any kind.
func (f *fixture) randomChange(rng *rand.Rand, tx *undo.Transaction) {
	// Only objects inside the root that it lists, so that each change shows in a save and none is collected.
	nodes := append(slices.DeleteFunc(slices.Clone(f.root.Links), func(n *Node) bool { return !uobject.IsValid(n) }), f.root)
	n, other := nodes[rng.IntN(len(nodes))], nodes[rng.IntN(len(nodes))]
	tx.Modify(n)
	switch rng.IntN(11) {
	case 0:
		n.ID, n.Health = rng.IntN(100), rng.IntN(100)
	case 1:
		n.Stats.Rolls = append(n.Stats.Rolls, []float32{1.5, float32(math.NaN()), float32(math.Copysign(0, -1))}[rng.IntN(3)])
	case 2:
		n.Seen, n.Any = uobject.MakeWeak(other), other
	case 3:
		n.Seen, n.Any, n.Stats.Rolls = uobject.Weak[Node]{}, nil, n.Stats.Rolls[:0]
	case 4:
		if n.Grudge == nil {
			n.Grudge = map[*Node]int{}
		}
		n.Grudge[other]++
	case 5:
		f.ok(n.Rung.BindFunction(other, "Hear"), n.Rung.Broadcast(1))
	case 6:
		if n != f.root {
			tx.Delete(n)
		}
	case 7:
		if name := fmt.Sprint("N", rng.IntN(3)); n != f.root && uobject.Find[Node](f.root, name) == nil {
			f.ok(tx.Move(n, f.root, name))
		}
	default:
		made := uobject.New[Node](n)
		tx.Add(made)
		tx.Modify(f.root)
		f.root.Links = append(f.root.Links, made)
	}
}

func TestUndoAndRedoGiveBackEverySave(t *testing.T) {
	for seed := range uint64(60) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			f, rng := newFixture(t, 1000), rand.New(rand.NewPCG(seed, 7))
			saves, at := [][]byte{f.save()}, 0
			check := func() {
				if rng.IntN(3) == 0 {
					f.collect()
				}
				f.want(bytes.Equal(f.save(), saves[at]), fmt.Sprintf("the bytes of save %d", at))
			}
			for range 80 {
				switch roll := rng.IntN(10); {
				case roll == 0 && at > 0:
					f.ok(f.history.Undo())
					at--
				case roll == 1 && at < len(saves)-1:
					f.ok(f.history.Redo())
					at++
				default:
					refusal := []error{nil, nil, nil, nil, errors.New("no")}[rng.IntN(5)]
					err := f.history.Do("step", func(tx *undo.Transaction) error {
						for range 1 + rng.IntN(3) {
							f.randomChange(rng, tx)
							f.do("inner", func(tx *undo.Transaction) { f.randomChange(rng, tx) })
						}
						return refusal
					})
					f.want(errors.Is(err, refusal), "the edit's own error")
					if len(f.history.UndoNames()) > at {
						at++
						saves = append(saves[:at], f.save())
					}
				}
				check()
			}
			for ; at > 0; check() {
				f.ok(f.history.Undo())
				at--
			}
			f.want(errors.Is(f.history.Undo(), undo.ErrNoStep), "nothing left to undo")
			for ; at < len(saves)-1; check() {
				f.ok(f.history.Redo())
				at++
			}
			f.want(errors.Is(f.history.Redo(), undo.ErrNoStep), "nothing left to redo")
		})
	}
}

func TestADeletedObjectIsDestroyedWhenItsStepIsForgotten(t *testing.T) {
	f, destroyed := newFixture(t, 2), 0
	victim := uobject.New[Node](f.root)
	victim.destroyed, victim.Any, f.root.Any = &destroyed, uobject.New[Node](f.heap), victim
	friend := victim.Any
	f.ok(f.root.Rung.BindFunction(victim, "Hear"))
	f.do("delete", func(tx *undo.Transaction) { tx.Delete(victim) })
	f.ok(f.root.Rung.Broadcast(1))
	f.collect()
	f.want(!uobject.IsValid(victim) && uobject.IsValid(friend) && destroyed == 0, "suspended, with what it refers to kept")

	f.ok(f.history.Undo(), f.root.Rung.Broadcast(10), f.history.Redo())
	f.want(victim.heard == 10, "it hears only while it is there")
	for range 2 {
		f.do("edit", func(tx *undo.Transaction) { tx.Modify(f.root); f.root.Health++ })
	}
	f.collect()
	f.want(slices.Equal(f.history.UndoNames(), []string{"edit", "edit"}), "two steps")
	f.want(destroyed == 1 && f.root.Any == nil && !uobject.IsValid(friend), "destroyed once, and its references cleared")
}

func TestTheHistoryKeepsAnOldValueAliveUntilClosed(t *testing.T) {
	f := newFixture(t, 10)
	old := uobject.New[Node](f.heap)
	f.root.Grudge = map[*Node]int{old: 1}
	f.do("forgive", func(tx *undo.Transaction) { tx.Modify(f.root); clear(f.root.Grudge); f.collect() })
	f.collect()
	f.ok(f.history.Undo())
	f.want(uobject.IsValid(old) && f.root.Grudge[old] == 1, "the old key")
	f.ok(f.history.Redo())
	f.history.Close()
	f.want(f.history.Undo() != nil && f.history.UndoNames() == nil, "no steps once closed")
	f.collect()
	f.want(f.heap.Len() == 1, "only the root left")
}

func TestUndoLeavesWhatTheGameChangedMeanwhile(t *testing.T) {
	f := newFixture(t, 10)
	f.do("hint", func(tx *undo.Transaction) { tx.Modify(f.root); f.root.Stats.Hint = "left" })
	f.do("nothing", func(tx *undo.Transaction) { tx.Modify(f.root) })
	f.root.Health = 3
	f.ok(f.history.Undo())
	f.want(f.root.Stats.Hint == "" && f.root.Health == 3, "only the hint undone")
	f.want(slices.Equal(f.history.RedoNames(), []string{"hint"}), "no step for no change")
}

func TestUndoDoesWhatItCanAndSaysWhatItCould(t *testing.T) {
	f := newFixture(t, 10)
	doomed, door := uobject.New[Node](f.heap), uobject.Subobject[Node](f.root, "Door")
	f.do("several", func(tx *undo.Transaction) {
		tx.Modify(f.root)
		tx.Modify(doomed)
		f.root.Health, doomed.Health = 1, 1
		tx.Delete(door)
	})
	uobject.Destroy(doomed)
	f.root.Any = uobject.Subobject[Node](f.root, "Door")
	f.collect()
	err := fmt.Sprint(f.history.Undo())
	f.want(strings.Contains(err, "has died") && strings.Contains(err, "has taken the path"), "both reasons in "+err)
	f.want(f.root.Health == 0, "the rest undone")
	f.history.Clear()
	f.want(uobject.Find[Node](f.root, "Door") == f.root.Any, "the new door keeps its name")
}

func TestMistakesChangeNothing(t *testing.T) {
	f := newFixture(t, 10)
	for name, mistake := range map[string]func(*undo.Transaction) error{
		"nil":          func(tx *undo.Transaction) error { tx.Delete(nil); return nil },
		"another heap": func(tx *undo.Transaction) error { tx.Add(uobject.New[Node](uobject.NewHeap())); return nil },
		"bad move":     func(tx *undo.Transaction) error { _ = tx.Move(f.root, f.root, ""); return nil },
		"no property":  func(tx *undo.Transaction) error { tx.Modify(f.root, "Helth"); return nil },
		"undo inside":  func(*undo.Transaction) error { return f.history.Undo() },
		"panic":        func(*undo.Transaction) error { panic("oops") },
	} {
		err := errors.New("it panicked")
		func() {
			defer func() { _ = recover() }()
			err = f.history.Do(name, func(tx *undo.Transaction) error {
				tx.Modify(f.root)
				f.root.Any = uobject.New[Node](f.root)
				tx.Add(f.root.Any)
				return mistake(tx)
			})
		}()
		f.collect()
		f.want(err != nil && f.root.Any == nil && f.heap.Len() == 2 && f.history.UndoNames() == nil, name+" is taken back")
	}
}

func TestModifyRecordsEachNamedPropertyOnce(t *testing.T) {
	f := newFixture(t, 10)
	n := f.root
	f.do("named", func(tx *undo.Transaction) { tx.Modify(n, "Health", "Health"); n.Health, n.ID = 1, 1 })
	f.ok(f.history.Undo())
	f.want(n.Health == 0 && n.ID == 1, "only the named one undone")

	f.do("there and back", func(tx *undo.Transaction) {
		tx.Modify(n, "Health")
		n.Health = 5
		f.do("inner", func(tx *undo.Transaction) { tx.Modify(n); n.Health, n.ID = 6, 2 })
		tx.Modify(n)
		n.Health = 0
	})
	f.ok(f.history.Undo())
	f.want(n.Health == 0 && n.ID == 1, "the oldest value of each")
}
