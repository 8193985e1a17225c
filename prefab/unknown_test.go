package prefab_test

import (
	"testing"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/prefab"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

var keepUnknown = serialize.KeepUnknown()

// play loads a file under KeepUnknown, collects, and saves it again.
func play(t *testing.T, s session, file []byte, edit func(root *Thing)) []byte {
	t.Helper()
	root, report, err := s.load(file, keepUnknown, serialize.Strict())
	holds(t, len(must(report, err).Entries) > 0, "the report tells of what is carried")
	s.AddRoot(root)
	edit(root)
	gc.New(s.Heap).Collect()
	do(gc.Check(s.Heap))
	twin := must(uobject.Duplicate(root, s.Heap))
	same(t, len(save(twin)), len(save(root)))
	return save(root)
}

func TestOverlayModCanBeOffForAWhile(t *testing.T) {
	c, mod := crypt(t), t.TempDir()
	modded := func() session {
		s := c.open()
		do(s.store.MountDir(mod))
		return s
	}
	s := modded()
	edited := s.asset("/Crypt")
	for _, name := range []string{"Imp", "Ghoul", "Wraith"} {
		place(edited, "/Goblin", name)
	}
	place(edited, "/Chest", "Urn")
	edited.Bag = map[string]int{"bone": 1}
	do(s.store.Save(edited))

	level := modded().instance("/Crypt")
	uobject.Destroy(at(level, "Imp"))
	urn := at(level, "Urn")
	urn.Open, urn.Target = true, at(level, "Guard")
	part(urn, "Coin").HP = 2
	at(level, "Thief").Target, at(level, "Guard").Target = at(level, "Ghoul"), at(level, "Wraith")
	delete(level.Bag, "bone")
	file := save(level)
	for hp := range 2 {
		file = play(t, c.open(), file, func(level *Thing) {
			same(t, names(uobject.Valid(level.Parts)), "Guard Thief Chest")
			holds(t, at(level, "Thief").Target.Class().IsPlaceholder(), "a placeholder stands in")
			uobject.Destroy(at(level, "Guard").Target)
			level.HP = hp
		})
	}
	level = clean(modded().load(file))
	same(t, names(uobject.Valid(level.Parts)), "Guard Thief Chest Ghoul Urn")
	urn = at(level, "Urn")
	holds(t, level.HP == 1 && urn.Open && urn.Target == at(level, "Guard") && at(urn, "Coin").HP == 2 && len(level.Bag) == 0, describe(level))
	same(t, at(level, "Thief").Target, at(level, "Ghoul"))
	same(t, names(urn.Parts), "Lock Coin")
}

// A Camp has lists of objects in each kind of value that is opened.
type Camp struct {
	Thing
	Watchers struct{ Awake []*Thing }
	Shifts   [2][]*Thing
	Squads   map[string]struct{ Members []*Thing }
}

var _ = uclass.Register[Camp]("test.Camp", thingClass)

func (c *Camp) setLists(change func([]*Thing) []*Thing) {
	c.Watchers.Awake, c.Shifts[1] = change(c.Watchers.Awake), change(c.Shifts[1])
	c.Squads = map[string]struct{ Members []*Thing }{"red": {change(c.Squads["red"].Members)}}
}

func TestEditsOfNestedListsOutlastAModThatIsOff(t *testing.T) {
	c, mod := content(t.TempDir()), t.TempDir()
	modded := func() session {
		s := c.open()
		do(s.store.MountDir(mod))
		return s
	}
	enlist := func(camp *Camp, name string) {
		member := part(&camp.Thing, name)
		camp.setLists(func(list []*Thing) []*Thing { return append(list, member) })
	}
	s := c.open()
	camp := must(asset.Create[Camp](s.store, "/Camp"))
	enlist(camp, "Guard")
	do(s.store.Save(camp))
	s = modded()
	camp = s.asset("/Camp").Self().(*Camp)
	enlist(camp, "Imp")
	enlist(camp, "Ghoul")
	do(s.store.Save(camp))

	camp = modded().instance("/Camp").Self().(*Camp)
	camp.setLists(func(list []*Thing) []*Thing { return []*Thing{list[2], list[0]} })
	saved := save(camp)
	for want, edit := range map[string]func(*Thing){
		"Ghoul Guard":       func(*Thing) {},
		"Guard Ghoul Scout": func(root *Thing) { enlist(root.Self().(*Camp), "Scout") },
	} {
		file := play(t, c.open(), saved, edit)
		file = play(t, c.open(), file, func(*Thing) {})
		camp = clean(modded().load(file)).Self().(*Camp)
		same(t, []string{names(camp.Watchers.Awake), names(camp.Shifts[1]), names(camp.Squads["red"].Members)}, []string{want, want, want})
	}
}

func TestMissingAssetsAndPrefabsSaveBack(t *testing.T) {
	c := crypt(t)
	s := c.open()
	game := uobject.New[Thing](s.Heap)
	archer := place(game, "/Archer", "Pet")
	archer.HP, at(archer, "Bow").Target = 0, game
	remove(at(archer, "Hat"))
	game.Target, game.Watch = at(archer, "Knife"), uobject.MakeWeak(s.asset("/Chest"))
	game.Parts = append(game.Parts, at(s.asset("/Chest"), "Lock"))
	file := play(t, content(t.TempDir()).open(), save(game), func(game *Thing) {
		holds(t, game.Parts[0].Name() == "Pet" && game.Parts[1].Class().IsPlaceholder(), "placeholders stand in")
	})
	got := clean(s.load(file))
	same(t, describe(got), describe(game))
	same(t, got.Watch, game.Watch)
}

func TestUnknownPropertiesSaveBack(t *testing.T) {
	c := crypt(t)
	game := uobject.New[Thing](c.open().Heap)
	game.Damage, game.Target = 3, must(uobject.NewNamed[Thing](game, "Orb"))
	game.Target.HP, game.Target.Target = 8, game
	pet := place(game, "/Goblin", "Pet")
	pet.Damage, pet.Target, pet.Stats.Speed = 5, must(uobject.NewNamed[Thing](pet, "Charm")), 6
	do(prefab.Pin(at(pet, "Knife"), "Damage"))
	file := respell(respell(save(game), "Damage", "Damagx"), "Target", "Targex")
	file = play(t, c.open(), file, func(game *Thing) { holds(t, game.Damage == 0 && game.Target == nil, "they are unknown") })
	for _, name := range []string{"Damag", "Targe"} {
		last := map[string]string{"Damag": "e", "Targe": "t"}[name]
		file = respell(respell(file, name+last, name+"y"), name+"x", name+last)
	}
	got, _, err := c.open().load(file)
	do(err)
	same(t, describe(got), describe(game))
	wantOverrides(t, at(got, "Pet.Knife"), "Damage")
}

func TestUnreadNamedValueSavesBack(t *testing.T) {
	onSerialize = func(p *Probe, ar *serialize.Archive) { ar.Value("secret", &p.secret) }
	c, _ := probes(t, func(*Probe) {})
	hook, s := onSerialize, c.open()
	game := uobject.New[Probe](s.Heap)
	game.secret = 7
	file := save(game)
	onSerialize = nil
	file = play(t, s, file, func(*Thing) {})
	onSerialize = hook
	same(t, clean(s.load(file)).Self().(*Probe).secret, 7)
}
