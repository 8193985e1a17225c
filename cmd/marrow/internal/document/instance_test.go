package document_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/cmd/marrow/internal/document"
	"github.com/marrow/marrow/prefab"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type (
	Thing struct {
		uobject.Object
		HP     int `uprop:"savegame"`
		At     Vec
		Slots  [3]int
		Bag    map[string]int
		Box    any
		Target *Thing
		Parts  []*Thing `uprop:"savegame"`
		Died   uobject.Event[struct{}]
		mood   int
	}
	Lock struct{ Thing }
)

func (*Thing) Wake() {}

func (t *Thing) Serialize(ar *serialize.Archive) { ar.Value("mood", &t.mood) }

var (
	thingClass = uclass.Register[Thing]("t.Thing", uobject.ObjectClass, uclass.Functions("Wake"))
	_          = uclass.Register[Lock]("t.Lock", thingClass)
)

// A project is a folder with a goblin, a chest, and a crypt that places them.
type project struct {
	dir   string
	heap  *uobject.Heap
	store *asset.Store
}

func newProject(t testing.TB) *project {
	p := &project{dir: t.TempDir()}
	p.restart()
	goblin := must(asset.Create[Thing](p.store, "/Goblin"))
	goblin.HP, goblin.At, goblin.Bag = 10, Vec{1, 2}, map[string]int{"coin": 2}
	goblin.Target = addPart(goblin, "Knife")
	addPart(goblin, "Hat")
	p.save(goblin)
	chest := must(asset.Create[Thing](p.store, "/Chest"))
	chest.Parts = []*Thing{&must(uobject.NewNamed[Lock](chest, "Lock")).Thing}
	p.save(chest)
	crypt := must(asset.Create[Thing](p.store, "/Crypt"))
	p.place(crypt, "/Goblin", "Guard").HP = 20
	p.place(crypt, "/Chest", "Chest")
	for i := range 20 { // so many that a change keeps only some of the list
		addPart(crypt, fmt.Sprint("Bone", i))
	}
	p.save(crypt)
	return p
}

func (p *project) restart() {
	p.heap = uobject.NewHeap()
	p.store = must(asset.OpenDir(p.heap, p.dir))
}

func (p *project) load(path string) *Thing {
	root, _, err := asset.Load[Thing](p.store, path)
	return must(root, err)
}

func (p *project) save(root *Thing) []byte {
	must(0, p.store.Save(root))
	return must(os.ReadFile(filepath.Join(p.dir, root.Name()+".marrow")))
}

func (p *project) play() *Thing {
	level, _, err := prefab.New[Thing](p.heap, "/Crypt", "")
	return must(level, err)
}

func (p *project) place(owner *Thing, path, name string) *Thing {
	placed, _, err := prefab.New[Thing](owner, path, name)
	owner.Parts = append(owner.Parts, must(placed, err))
	return placed
}

func addPart(owner *Thing, name string) *Thing {
	part := uobject.New[Thing](owner)
	must(0, uobject.Move(part, owner, name))
	owner.Parts = append(owner.Parts, part)
	return part
}

func kill(t *Thing) {
	if owner, ok := t.Outer().(*Thing); ok {
		owner.Parts = slices.DeleteFunc(owner.Parts, func(part *Thing) bool { return part == t })
	}
	uobject.Destroy(t)
}

func at(root *Thing, path string) *Thing { return uobject.Find[Thing](root, path) }

func compact(text string) string {
	var out bytes.Buffer
	return must(&out, json.Compact(&out, []byte(text))).String()
}

func TestDumpShowsAnInstanceAsItsOverrides(t *testing.T) {
	level := newProject(t).play()
	at(level, "Guard").HP = 0
	level.Target = at(level, "Chest.Lock")
	must(0, uobject.Move(at(level, "Guard.Hat"), at(level, "Chest"), "Cap"))
	kill(at(level, "Bone3"))
	file := save(level)
	checkRoundTrip(t, file)
	for _, want := range []string{
		`"$prefab":"/Crypt","Target":"root/Chest/Lock","Parts":[`,
		`"$gone":["Bone3"]`,
		`"Guard":{"$class":"t.Thing","HP":0,"$base":{"HP":20,`,
		`"Chest/Lock":{"$class":"t.Lock","$outer":"root/Chest"}`,
		`"$renamed":"Cap","$movedTo":"root/Chest"`,
	} {
		if !strings.Contains(compact(dump(file)), want) {
			t.Errorf("the dump lacks %s:\n%s", want, dump(file))
		}
	}
}

func TestPackTakesEditsOfInstances(t *testing.T) {
	p := newProject(t)
	level := p.play()
	at(level, "Guard").HP = 5
	file := edited(save(level), `"HP": 5,`, `"HP": 6, "Slots": [0, 7, 0], "Target": "pet",`,
		`"$members": {`, `"$gone": ["Bone1"], "$members": {"Bone5": {"$class": "t.Thing", "HP": 3},`,
		`"objects": {`, `"objects": {"pet": {"$class": "t.Thing", "$outer": "root", "$prefab": "/Goblin", "HP": 1},`)
	loaded, report, err := serialize.Load[Thing](bytes.NewReader(file), p.heap)
	if err != nil || len(report.Entries) > 0 {
		t.Fatal(err, report)
	}
	guard := at(loaded, "Guard")
	got := fmt.Sprintln(guard.HP, guard.Slots, guard.Bag, at(loaded, "Bone5").HP, at(loaded, "Bone1") == nil, prefab.Of(guard.Target), guard.Target.HP, guard.Target.At)
	if want := "6 [0 7 0] map[coin:2] 3 true /Goblin 1 {1 2}\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
}

func TestPackNamesMistakesInInstances(t *testing.T) {
	p := newProject(t)
	crypt := p.load("/Crypt")
	at(crypt, "Guard.Knife").HP = 3
	must(0, uobject.Move(at(crypt, "Bone0"), crypt, "Skull"))
	text := dump(p.save(crypt))
	for _, c := range [][3]string{
		{`"$prefab": "/Goblin"`, `"$prefab": ""`, `want an asset's path`},
		{`"$pins"`, `"$pin"`, `did you mean $pins?`},
		{`"HP": 3`, `"HO": 3`, `did you mean HP?`},
		{`"$members": {`, `"$gone": [""], "$members": {`, `an id has 1 to`},
		{`"$members": {`, `"$members": {"Cape": {"HP": 1},`, `"$class" is missing`},
		{`"$members": {`, `"$members": {"Cape": 1,`, `want an object`},
		{`"$name": "Bone1",`, `"$name": "Bone1", "$gone": [],`, `no such key here`},
		{`"$id": "Bone0"`, `"$id": "Bone1"`, `has the id "Bone1" too`},
	} {
		_, err := document.Pack([]byte(strings.Replace(text, c[0], c[1], 1)), nil)
		if err == nil || !strings.HasPrefix(err.Error(), "line ") || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: got %v, want %s", c[1], err, c[2])
		}
	}
}

func TestDiffOfSavedGames(t *testing.T) {
	p := newProject(t)
	nothing := func(*Thing) {}
	hurt := func(l *Thing) { at(l, "Guard").HP = 5 }
	for name, c := range map[string]struct {
		prepare, edit func(*Thing)
		want          []string
	}{
		"a first override": {nothing, hurt, []string{`changed root/Guard HP 20 5`}},
		"a second value":   {hurt, func(l *Thing) { at(l, "Guard").HP = 0 }, []string{`changed root/Guard HP 5 0`}},
		"leaves": {hurt, func(l *Thing) {
			g := at(l, "Guard")
			g.At.Y, g.Slots[1], g.Bag, g.mood = 9, 4, map[string]int{"rope": 1}, 2
		},
			[]string{`changed root/Guard At.Y 2 9`, `removed root/Guard Bag["coin"] 2`, `changed root/Guard $named.mood 0 2`,
				`changed root/Guard Slots[1] 0 4`, `added root/Guard Bag["rope"] 1`}},
		"a second kill": {func(l *Thing) { kill(at(l, "Bone2")) }, func(l *Thing) { kill(at(l, "Bone9")) },
			[]string{`added root $gone "Bone9"`, `removed root Parts "root/Bone9"`}},
		"a dropped item": {nothing, func(l *Thing) { addPart(at(l, "Chest"), "Gem") },
			[]string{`added root/Chest Parts "root/Chest.Gem"`, `added root/Chest.Gem {"$name": "Gem", "$outer": "root/Chest", "$named": {"mood": {"type": "int64", "value": 0}}}`}},
		"a spawned instance": {nothing, func(l *Thing) { p.place(l, "/Goblin", "Pet").HP = 1 },
			[]string{`added root Parts "root.Pet"`, `added root.Pet {"$name": "Pet", "$outer": "root", "$prefab": "/Goblin", "HP": 1}`}},
		"a reference": {func(l *Thing) { l.Target = at(l, "Guard") }, func(l *Thing) { l.Target = at(l, "Chest.Lock") },
			[]string{`changed root Target "root/Guard" "root/Chest/Lock"`}},
		"a binding": {nothing, func(l *Thing) { must(0, at(l, "Guard").Died.BindFunction(l, "Wake")) }, []string{`added root/Guard Died ["root", "Wake"]`}},
		"a pin":     {nothing, func(l *Thing) { must(0, prefab.Pin(at(l, "Guard"), "HP")) }, []string{`added root/Guard $pins "HP"`}},
		"a move": {nothing, func(l *Thing) { must(0, uobject.Move(at(l, "Guard.Hat"), l, "Cap")) },
			[]string{`added root/Guard/Hat $renamed "Cap"`, `added root/Guard/Hat $movedTo "root"`}},
	} {
		t.Run(name, func(t *testing.T) {
			level := p.play()
			c.prepare(level)
			old := save(level)
			c.edit(level)
			checkChanges(t, old, save(level), c.want...)
		})
	}
}

func TestDiffOfAssetsGoesByID(t *testing.T) {
	p := newProject(t)
	crypt := p.load("/Crypt")
	unnamed := addPart(crypt, "")
	old := p.save(crypt)
	unnamed.HP = 4
	at(crypt, "Guard").Bag["coin"] = 3
	must(0, uobject.Move(at(crypt, "Bone0"), crypt, "Skull"))
	must(0, uobject.Move(at(crypt, "Bone1"), crypt, "Bone0"))
	new := p.save(crypt)
	checkChanges(t, old, new, `changed root.Guard Bag["coin"] 2 3`, `changed root.Skull $name "Bone0" "Skull"`,
		`changed root.Bone0 $name "Bone1" "Bone0"`, `changed root.Parts[22] HP 0 4`)
	_, rest, _ := strings.Cut(dump(old), `"$id": `)
	if label := rest[:len(`"Thing#12345678"`)] + ": {"; !strings.Contains(dump(new), label) {
		t.Errorf("the edited object has lost its label %s", label)
	}
}

func TestDiffIgnoresWhatFollowsThePrefab(t *testing.T) {
	p := newProject(t)
	old := p.save(p.load("/Crypt"))
	goblin := p.load("/Goblin")
	goblin.HP, goblin.At.X = 20, 7 // the guard's own HP stays an override, by its pin
	p.save(goblin)
	p.restart()
	new := p.save(p.load("/Crypt"))
	if bytes.Equal(old, new) {
		t.Fatal("the file has not changed")
	}
	checkChanges(t, old, new)
}

// However a level was played or edited, its file packs to the same bytes, and differs from the one before.
func sortedLines(file []byte) (lines []string) {
	for line := range strings.Lines(string(objectsOf(file))) {
		lines = append(lines, strings.TrimRight(line, ",\n"))
	}
	slices.Sort(lines)
	return lines
}

func TestRandomInstances(t *testing.T) {
	p := newProject(t)
	crypt := must(os.ReadFile(filepath.Join(p.dir, "Crypt.marrow")))
	rapid.Check(t, func(r *rapid.T) {
		must(0, os.WriteFile(filepath.Join(p.dir, "Crypt.marrow"), crypt, 0o666))
		p.restart()
		level, write := p.play(), func(root *Thing) []byte { return save(root) }
		kind := rapid.SampledFrom([]string{"save", "savegame", "asset"}).Draw(r, "kind")
		switch kind {
		case "savegame":
			write = func(root *Thing) []byte { return save(root, serialize.SaveGame()) }
		case "asset":
			level, write = p.load("/Crypt"), p.save
		}
		things := []*Thing{level}
		for _, path := range []string{"Guard", "Guard.Knife", "Guard.Hat", "Chest", "Chest.Lock", "Bone0", "Bone7"} {
			things = append(things, at(level, path))
		}
		before := write(level)
		for range rapid.IntRange(1, 10).Draw(r, "edits") {
			things = append(things, editAtRandom(r, p, things)...)
			things = slices.DeleteFunc(things, func(t *Thing) bool { return !uobject.IsValid(t) })
			after := write(level)
			checkRoundTrip(r, after)
			if got := changes(after, after); len(got) > 0 {
				r.Fatalf("the file differs from itself: %q", got)
			}
			// Under SaveGame, a reference that is not saved can still change the order of the rows.
			isSame := bytes.Equal(before, after) || kind == "savegame" && slices.Equal(sortedLines(before), sortedLines(after))
			if got := changes(before, after); len(got) == 0 && !isSame {
				r.Fatalf("no change between\n%s\n%s", objectsOf(before), objectsOf(after))
			}
			before = after
		}
	})
}

func objectsOf(file []byte) string {
	_, objects, _ := strings.Cut(dump(file), `"objects"`)
	return objects
}

func editAtRandom(r *rapid.T, p *project, things []*Thing) (made []*Thing) {
	a, b := rapid.SampledFrom(things).Draw(r, "a"), rapid.SampledFrom(things).Draw(r, "b")
	n := rapid.IntRange(0, 2).Draw(r, "n")
	switch rapid.IntRange(0, 10).Draw(r, "edit") {
	case 0:
		a.HP = n
	case 1:
		a.Target = b
	case 2:
		a.Bag, a.mood = map[string]int{"coin": n}, n
	case 3:
		a.Box = []any{nil, Vec{}, Spring{hidden: 1}}[n]
	case 4:
		return []*Thing{addPart(a, "")}
	case 5:
		goblin := p.place(a, "/Goblin", "")
		return []*Thing{goblin, goblin.Target}
	case 6:
		if a != things[0] {
			kill(a)
		}
	case 7:
		if a != things[0] {
			_ = uobject.Move(a, b, fmt.Sprint("Name", n)) // refused for a loop or a taken name
		}
	case 8:
		slices.Reverse(a.Parts)
	case 9:
		_ = prefab.Pin(a, "At") // refused for a plain object
	case 10:
		_ = a.Died.BindFunction(b, "Wake")
	}
	return nil
}

func FuzzPackInstances(f *testing.F) {
	p := newProject(f)
	level := p.play()
	at(level, "Guard").Target = p.place(at(level, "Chest"), "/Goblin", "")
	kill(at(level, "Guard.Hat"))
	small := save(level, serialize.SaveGame())
	f.Add([]byte(compact(dump(small))))
	f.Add([]byte(compact(dump(save(level)))))
	f.Fuzz(func(t *testing.T, source []byte) {
		if file, err := document.Pack(source, nil); err == nil {
			checkRoundTrip(t, file)
			changes(small, file)
		}
	})
}
