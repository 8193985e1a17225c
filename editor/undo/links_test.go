package undo_test

import (
	"testing"

	"github.com/marrow/marrow/editor/undo"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

// A Twig is saved as a tree, and knows its parent besides.
type Twig struct {
	Name   string
	Twigs  []*Twig
	parent *Twig
}

func (w *Twig) sprout(name string) *Twig {
	w.Twigs = append(w.Twigs, &Twig{Name: name, parent: w})
	return w.Twigs[len(w.Twigs)-1]
}

// spell gives the names in order, with a ! for each wrong parent.
func (w *Twig) spell() string {
	text := w.Name
	for _, twig := range w.Twigs {
		if twig.parent != w {
			text += "!"
		}
		text += twig.spell()
	}
	return text
}

type Carousel struct {
	Speed int
	seats [2]Cell
}

type Bead struct {
	N    int `uprop:"max=9"`
	Next *Bead
}

type Orchard struct {
	uobject.Object
	Pointed  *Twig
	Held     Twig
	Listed   []Twig
	Carousel Carousel
	Beads    *Bead
	Loose    *Bead   `uprop:"transient"`
	Ring     [2]Cell `uprop:"transient"`
}

var _ = uclass.Register[Orchard]("undo.Orchard", uobject.ObjectClass)

func newOrchard() (*Orchard, *undo.History) {
	heap := uobject.NewHeap()
	return uobject.New[Orchard](heap), undo.New(heap, 10)
}

// cycle makes one step, and checks what look sees after its undo and its redo.
func cycle[T comparable](t *testing.T, o *Orchard, history *undo.History, path string, edit func(), look func() T) {
	t.Helper()
	before := look()
	err := history.Do("edit", func(tx *undo.Transaction) error {
		tx.Modify(o, path)
		edit()
		return nil
	})
	after := look()
	if err != nil || after == before {
		t.Fatalf("%s: the step changed nothing: %v", path, err)
	}
	if err := history.Undo(); err != nil || look() != before {
		t.Errorf("%s: undo gives %v, want %v: %v", path, look(), before, err)
	}
	if err := history.Redo(); err != nil || look() != after {
		t.Errorf("%s: redo gives %v, want %v: %v", path, look(), after, err)
	}
}

func TestPointersToParentsSurviveUndo(t *testing.T) {
	roots := map[string]func(*Orchard) *Twig{
		"Pointed":   func(o *Orchard) *Twig { return o.Pointed },
		"Held":      func(o *Orchard) *Twig { return &o.Held },
		"Listed[0]": func(o *Orchard) *Twig { return &o.Listed[0] },
	}
	edits := map[string]func(*Twig){
		".Twigs[0].Name": func(w *Twig) { w.Twigs[0].Name = "z" },
		".Twigs[0]":      func(w *Twig) { w.Twigs[0].sprout("z") },
		".Twigs":         func(w *Twig) { w.Twigs = w.Twigs[1:] },
		".Twigs[0:1]":    func(w *Twig) { w.Twigs = w.Twigs[1:] },
	}
	for start, root := range roots {
		for rest, edit := range edits {
			for _, path := range []string{start, start + rest} {
				o, history := newOrchard()
				o.Pointed, o.Listed = new(Twig), make([]Twig, 1)
				root(o).sprout("a").sprout("b")
				root(o).sprout("c")
				cycle(t, o, history, path, func() { edit(root(o)) }, func() string { return root(o).spell() })
			}
		}
	}
}

func TestLinksIntoAnArraySurviveUndo(t *testing.T) {
	rings := map[string]func(*Orchard) *[2]Cell{
		"Carousel": func(o *Orchard) *[2]Cell { return &o.Carousel.seats },
		"Ring":     func(o *Orchard) *[2]Cell { return &o.Ring },
		"Ring[0]":  func(o *Orchard) *[2]Cell { return &o.Ring },
	}
	for path, ringOf := range rings {
		o, history := newOrchard()
		ring := ringOf(o)
		ring[0].Links[0], ring[1].Links[0] = &ring[1], &ring[0]
		cycle(t, o, history, path, func() { o.Carousel.Speed, ring[0].N = 1, 1 }, func() [3]bool {
			return [3]bool{ring[0].N == 1, ring[0].Links[0] == &ring[1], ring[1].Links[0] == &ring[0]}
		})
	}
}

// On js/wasm each call takes the host's stack, which is small.
func TestALongChainOfPointersIsUndone(t *testing.T) {
	o, history := newOrchard()
	for path, first := range map[string]**Bead{"Beads": &o.Beads, "Loose": &o.Loose} {
		for range 2000 {
			*first = &Bead{Next: *first}
		}
		last := func() *Bead {
			bead := *first
			for bead.Next != nil {
				bead = bead.Next
			}
			return bead
		}
		cycle(t, o, history, path, func() { last().N = 7 }, func() int { return last().N })
	}
}
