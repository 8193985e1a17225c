package prefab_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/prefab"
	"github.com/marrow/marrow/uobject"
)

// A picture is a simple model of a level: each object's values, by a key that lasts. Damage holds the key.
type picture map[int]*portrait

type portrait struct {
	leaves map[string]string // with "name" and "outer"
	parts  []int
}

// keyOf gives each object of a level its key. Instances of one prefab share their Damage, so the instance's is added.
func keyOf(p *Thing) int {
	if p.Damage >= 1000 {
		return p.Damage
	}
	return p.Damage + keyOf(p.Outer().(*Thing))
}

func reachable(root *Thing) []*Thing {
	all := []*Thing{root}
	for i := 0; i < len(all); i++ {
		for _, p := range append(slices.Clone(all[i].Parts), all[i].Target) {
			if uobject.IsValid(p) && !slices.Contains(all, p) {
				all = append(all, p)
			}
		}
	}
	return all
}

func paint(root *Thing) picture {
	pic := picture{}
	for _, p := range reachable(root) {
		leaves := map[string]string{"HP": fmt.Sprint(p.HP), "Armor": fmt.Sprint(p.Stats.Armor), "Speed": fmt.Sprint(p.Stats.Speed), "Tags": fmt.Sprint(p.Tags)}
		for i, n := range p.Slots {
			leaves[fmt.Sprint("Slots", i)] = fmt.Sprint(n)
		}
		for key, n := range p.Bag {
			leaves["Bag"+key] = fmt.Sprint(n)
		}
		if uobject.IsValid(p.Target) {
			leaves["Target"] = fmt.Sprint(keyOf(p.Target))
		}
		if p != root {
			leaves["name"], leaves["outer"] = p.Name(), fmt.Sprint(keyOf(p.Outer().(*Thing)))
		}
		pic[keyOf(p)] = &portrait{leaves: leaves}
		for _, inner := range uobject.Valid(slices.Clone(p.Parts)) {
			pic[keyOf(p)].parts = append(pic[keyOf(p)].parts, keyOf(inner))
		}
		slices.Sort(pic[keyOf(p)].parts)
	}
	return pic
}

func (pic picture) String() string {
	var out strings.Builder
	for _, key := range slices.Sorted(maps.Keys(pic)) {
		fmt.Fprintln(&out, key, pic[key].leaves, pic[key].parts)
	}
	return out.String()
}

// merged is the model's three-way merge.
func merged(today, base, saved picture) picture {
	pic := picture{}
	for key, is := range saved {
		if was, now := base[key], today[key]; was == nil {
			pic[key] = &portrait{maps.Clone(is.leaves), is.parts}
		} else if now != nil {
			pic[key] = mergePortrait(now, was, is)
		}
	}
	for key, now := range today {
		if base[key] == nil {
			pic[key] = &portrait{maps.Clone(now.leaves), now.parts}
		}
	}
	// What is inside something that has gone goes too. The edits below never refer to such an object from outside.
	for again := true; again; {
		again = false
		for key, p := range pic {
			if outer, has := p.leaves["outer"]; has && pic[must(strconv.Atoi(outer))] == nil {
				delete(pic, key)
				again = true
			}
		}
	}
	for _, p := range pic {
		p.parts = slices.DeleteFunc(slices.Clone(p.parts), func(key int) bool { return pic[key] == nil })
		if target, has := p.leaves["Target"]; has && pic[must(strconv.Atoi(target))] == nil {
			delete(p.leaves, "Target")
		}
	}
	return pic
}

func mergePortrait(today, base, saved *portrait) *portrait {
	p := &portrait{leaves: maps.Clone(today.leaves)}
	for _, leaf := range slices.Concat(slices.Collect(maps.Keys(base.leaves)), slices.Collect(maps.Keys(saved.leaves))) {
		if is, has := saved.leaves[leaf]; !has {
			delete(p.leaves, leaf)
		} else if is != base.leaves[leaf] {
			p.leaves[leaf] = is
		}
	}
	for _, key := range slices.Concat(today.parts, saved.parts) {
		if !slices.Contains(base.parts, key) || slices.Contains(today.parts, key) && slices.Contains(saved.parts, key) {
			p.parts = append(p.parts, key)
		}
	}
	slices.Sort(p.parts)
	p.parts = slices.Compact(p.parts)
	return p
}

// A player makes random edits.
type player struct {
	*rand.Rand
	lastKey int
	// wild adds the edits that the model does not know, which only an unchanged prefab is tried with.
	wild bool
}

func (pl *player) key(p *Thing) {
	pl.lastKey += 1000
	p.Damage = pl.lastKey
}

func (pl *player) name() string { return fmt.Sprint("N", pl.Uint32()) }

func (pl *player) editValue(p *Thing) {
	switch n := pl.IntN(3); pl.IntN(6) {
	case 0:
		p.HP = n
	case 1:
		p.Stats.Armor = n
	case 2:
		p.Stats.Speed = n
	case 3:
		p.Slots[pl.IntN(3)] = n
	case 4:
		p.Tags = slices.Repeat([]string{"t"}, n+1)
	case 5:
		key := fmt.Sprint("k", pl.IntN(3))
		if p.Bag == nil {
			p.Bag = map[string]int{}
		}
		p.Bag[key] = n
		if n == 0 {
			delete(p.Bag, key)
		}
	}
}

func (pl *player) edit(root *Thing, edits int) {
	for range edits {
		all := reachable(root)
		p, other := all[pl.IntN(len(all))], all[pl.IntN(len(all))]
		switch roll := pl.IntN(16); {
		case roll == 0:
			pl.key(part(p, pl.name()))
		case roll == 1:
			pl.key(place(p, "/Unit", pl.name()))
		case roll == 2 && p != root:
			uobject.Destroy(p)
		case roll == 3 && p != root:
			do(uobject.Move(p, p.Outer(), pl.name()))
		case roll == 4 && (pl.wild || other.Outer() == uobject.Any(root)):
			p.Target = other
		case roll == 5:
			pl.Shuffle(len(p.Parts), func(i, j int) { p.Parts[i], p.Parts[j] = p.Parts[j], p.Parts[i] })
		case roll == 6:
			p.Parts = uobject.Valid(p.Parts)
		case roll == 7 && pl.wild && p != root:
			_ = uobject.Move(p, other, pl.name()) // refused if other is inside p
		case roll == 8 && pl.wild:
			p.Parts = slices.Insert(p.Parts, pl.IntN(len(p.Parts)+1), []*Thing{other, nil}[pl.IntN(2)])
		case roll == 9 && pl.wild:
			_ = prefab.Pin(p, "Stats") // refused if it is the instance's own
		default:
			pl.editValue(p)
		}
	}
}

// randomContent makes "/Level", which places "/Unit" and a variant of it.
func randomContent(t *testing.T, pl *player) content {
	c := content(t.TempDir())
	c.make("/Unit", func(unit *Thing) {
		unit.Target = part(unit, "A")
		unit.Target.Damage, part(unit, "B").Damage, part(unit.Target, "C").Damage = 1, 2, 4
		pl.editValue(unit)
	})
	c.derive("/Elite", "/Unit", func(elite *Thing) {
		part(elite, "D").Damage = 8
		pl.editValue(elite)
	})
	c.make("/Level", func(level *Thing) {
		pl.key(level)
		for range 2 + pl.IntN(2)*18 { // a long list is trimmed
			pl.key(place(level, []string{"/Unit", "/Elite"}[pl.IntN(2)], pl.name()))
		}
		pl.edit(level, 6)
	})
	return c
}

func TestUnchangedPrefabGivesBackExactlyWhatWasSaved(t *testing.T) {
	for seed := range uint64(40) {
		pl := &player{Rand: rand.New(rand.NewPCG(seed, 1))}
		s := randomContent(t, pl).open()
		level := s.instance("/Level")
		pl.wild = true
		for round := range 3 {
			pl.edit(level, 12)
			file := save(level)
			loaded := clean(s.load(file))
			if got, want := describe(loaded), describe(level); got != want {
				t.Fatalf("seed %d, round %d:\n%s\nwant\n%s", seed, round, got, want)
			}
			for i, p := range reachable(level) {
				same(t, prefab.Overrides(reachable(loaded)[i]), prefab.Overrides(p))
			}
			same(t, save(clean(s.load(save(loaded)))), save(loaded))
			level = loaded
		}
	}
}

func TestLoadAndReloadAgreeWithAModelOfTheMerge(t *testing.T) {
	for seed := range uint64(60) {
		pl := &player{Rand: rand.New(rand.NewPCG(seed, 2))}
		c := randomContent(t, pl)
		s := c.open()
		level := s.instance("/Level")
		base := paint(level)
		pl.edit(level, 15)
		saved, file := paint(level), save(level)

		c.patch("/Level", func(level *Thing) { pl.edit(level, 10) })
		want := merged(paint(c.open().instance("/Level")), base, saved).String()
		loaded, _, err := c.open().load(file)
		if got := paint(must(loaded, err)).String(); got != want {
			t.Fatalf("seed %d: loaded\n%s\nwant\n%s", seed, got, want)
		}
		must(s.store.Reload())
		if got := paint(level).String(); got != want {
			t.Fatalf("seed %d: reloaded\n%s\nwant\n%s", seed, got, want)
		}
		do(gc.Check(s.Heap))
	}
}
