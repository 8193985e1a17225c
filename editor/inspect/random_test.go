package inspect

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/marrow/marrow/prefab"
	"github.com/marrow/marrow/uobject"
)

var seeds = flag.Uint64("seeds", 20, "how many random runs of a designer's work to try")

// describe spells out the valid objects that a room leads to, without their pins.
func describe(r *room) string {
	var b strings.Builder
	var add func(*monster)
	add = func(m *monster) {
		if !uobject.IsValid(m) {
			return
		}
		fmt.Fprint(&b, "(", m.Name(), " ", prefab.Of(m), " ", m.HP, m.Home, m.Bag, " pet ")
		add(m.Pet)
		b.WriteString(" parts ")
		for _, part := range m.Parts {
			add(part)
		}
		b.WriteString(")")
	}
	for _, m := range r.Monsters {
		add(m)
	}
	return b.String()
}

// reached lists the valid monsters that a room leads to.
func reached(r *room) []*monster {
	all := slices.Clone(r.Monsters)
	for i := 0; i < len(all); i++ {
		if uobject.IsValid(all[i]) {
			all = append(append(all, all[i].Pet), all[i].Parts...)
		}
	}
	return uobject.Valid(all)
}

// randomChange returns a request that a designer might make. The inspector may refuse it.
func (s *studio) randomChange(random *rand.Rand, crypt *room, n int) (call string, request any) {
	placing := func(obj uobject.Any, path string) editRequest {
		request := s.editOf(obj, path, "place", "/Goblin")
		request.Name = fmt.Sprint("G", n)
		return request
	}
	monsters := reached(crypt)
	if len(monsters) == 0 || random.IntN(10) == 0 {
		return "edit", placing(crypt, "Monsters")
	}
	m := monsters[random.IntN(len(monsters))]
	oneOf := func(texts ...string) string { return texts[random.IntN(len(texts))] }
	switch random.IntN(8) {
	case 0:
		return "edit", placing(m, oneOf("Pet", "Parts"))
	case 1:
		return "edit", s.editOf(m, "Parts", "remove", "[0]")
	case 2:
		return "edit", s.editOf(m, "Bag", "remove", `["gold"]`)
	case 3:
		return "delete", objectRequest{s.id(m)}
	case 4:
		return "pin", place{s.id(m), oneOf("HP", "Home", "Bag", "Parts")}
	case 5:
		return "revert", place{s.id(m), oneOf("HP", "Home", "Bag", "Parts", "Pet", "")}
	}
	return "edit", s.editOf(m, oneOf("HP", "Home.X", `Bag["rope"]`), "set", fmt.Sprint(n))
}

func TestRandomWorkIsSavedAsShownAndUndoneStepByStep(t *testing.T) {
	for seed := range *seeds {
		s, random := newStudio(t), rand.New(rand.NewPCG(seed, 1))
		crypt := s.open("/Crypt").(*room)
		states, at := []string{""}, 0 // after each step, and which of them is now
		var log []string
		expect := func(what, got string) {
			if got != states[at] {
				t.Fatalf("seed %d, after\n%s\n%s is\n%s, want\n%s", seed, strings.Join(log, "\n"), what, got, states[at])
			}
		}
		for n := range 60 {
			switch roll := random.IntN(10); {
			case roll < 2 && at > 0:
				log, at = append(log, "undo"), at-1
				s.do("undo", nil)
			case roll == 2 && at < len(states)-1:
				log, at = append(log, "redo"), at+1
				s.do("redo", nil)
			case roll == 3:
				log = append(log, "save")
				s.do("save", saveRequest{ID: s.id(crypt)})
				expect("the file", describe(s.onDisk()))
				if ask[statusReply](s.world, "status", nil).Assets[0].Unsaved {
					t.Fatalf("seed %d: it is unsaved after\n%s", seed, strings.Join(log, "\n"))
				}
			case roll == 4:
				s.collector.Collect()
			default:
				before := s.in.historyState().UndoStep
				_ = s.try(s.randomChange(random, crypt, n)) // a refusal must leave all as it was
				if after := s.in.historyState(); after.UndoStep != before {
					log, states, at = append(log, after.Undo[0]), append(states[:at+1], describe(crypt)), at+1
				}
			}
			expect("the room", describe(crypt))
		}
	}
}
