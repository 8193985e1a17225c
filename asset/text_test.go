package asset_test

import (
	"bytes"
	"io/fs"
	"math"
	"net/netip"
	"regexp"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/versioning"
)

const crypt = `# The first level.
class: game.Level   # not a prefab
Title: no
Actors: [Guard, Rat#1]
inner:
  # By the door.
  Guard:
    class: game.Actor
    Health: 010  # as the default
    Stats: {Armor: 5}
    Team: 1e3
    Bag:
      rope: 2
      torch: removed
    Slots: {1: 7}
    Target: Rat#1
    Parts:
    - Guard.Bow
    Died: [{to: Rat#1, call: Cheer}]
    inner:
      Bow: {class: game.Actor, Target: Guard}

  Rat#1:
    class: game.Actor
`

func checkCrypt(t *testing.T, level *Level) {
	t.Helper()
	guard, rat := level.Actors[0], level.Actors[1]
	equal(t, "values", []any{level.Title, guard.Health, guard.Stats, guard.Team, guard.Bag, guard.Slots, rat.Bag},
		[]any{"no", 10, Stats{5, 2}, Thousand, map[string]int{"rope": 2}, [3]int{0, 7, 0}, map[string]int{"torch": 1}})
	if bow := guard.Parts[0]; guard.Target != rat || bow.Target != guard || bow.Path() != "/Crypt.Guard.Bow" || !strings.HasPrefix(rat.Name(), "Actor#") {
		t.Errorf("the objects are %s, %s and %s", guard.Path(), bow.Path(), rat.Path())
	}
}

func TestTextAsPeopleSaveIt(t *testing.T) {
	const asJSON = `{"class": "game.Level", "Title": "no", "Actors": ["Guard", "Rat#1"], "inner": {
		"Guard": {"class": "game.Actor", "Health": "10", "Stats": {"Armor": 5.0}, "Team": "1e3", "Bag": {"rope": 0x2, "torch": removed},
			"Slots": [0, 7, 0], "Target": 'Rat#1', "Parts": ["Guard.Bow"], "inner": {"Bow": {"class": "game.Actor", "Target": "Guard"}}},
		"Rat#1": {"class": "game.Actor"}}}`
	wider := regexp.MustCompile(`(?m)^ +`).ReplaceAllString(crypt, "$0$0")
	for _, text := range append(variants(crypt), wider, asJSON, "---\n"+crypt+"...", strings.ReplaceAll(crypt, "\n", "\r")) {
		w := withTexts(t, "/Crypt", text)
		level := load[Level](t, w, "/Crypt")
		checkCrypt(t, level)
		w.wantSaved(t, level, text)
	}
}

func TestASaveChangesOnlyItsLines(t *testing.T) {
	for name, c := range map[string]struct {
		edit    func(level *Level, guard *Actor)
		changes []string
	}{
		"a number":       {func(_ *Level, g *Actor) { g.Health = 3 }, []string{"010", "3"}},
		"a field":        {func(_ *Level, g *Actor) { g.Stats.Speed = 0.1 }, []string{"Armor: 5", "Armor: 5, Speed: 0.1"}},
		"a map":          {func(_ *Level, g *Actor) { g.Bag["axe"], g.Bag["torch"] = 1, 1 }, []string{"      rope", "      axe: 1\n      rope", "      torch: removed\n", ""}},
		"an array":       {func(_ *Level, g *Actor) { g.Slots[2] = 1 }, []string{"1: 7", "1: 7, 2: 1"}},
		"text":           {func(l *Level, _ *Actor) { l.Title = "Two\nlines" }, []string{"Title: no", "Title: |-\n  Two\n  lines"}},
		"a new property": {func(l *Level, g *Actor) { l.Boss = g }, []string{"inner:\n  # By", "Boss: Guard\ninner:\n  # By"}},
		"a new object": {func(l *Level, _ *Actor) { l.Actors = append(l.Actors, uobject.Subobject[Actor](l, "Bat")) },
			[]string{"Rat#1]", "Rat#1, Bat]", "Rat#1:\n    class: game.Actor\n", "Rat#1:\n    class: game.Actor\n  Bat:\n    class: game.Actor\n"}},
		"a removal": {func(_ *Level, g *Actor) { uobject.Destroy(g.Parts[0]); g.Parts = nil },
			[]string{"Parts:\n    - Guard.Bow", "Parts: null", "    inner:\n      Bow: {class: game.Actor, Target: Guard}\n", ""}},
		"a rename": {func(_ *Level, g *Actor) { check(uobject.Move(g.Parts[0], g, "Sling")) },
			[]string{"- Guard.Bow", "- Guard.Sling", "Bow: {", "Sling: {id: Guard.Bow, "}},
	} {
		t.Run(name, func(t *testing.T) {
			w := withTexts(t, "/Crypt", crypt)
			level := load[Level](t, w, "/Crypt")
			c.edit(level, level.Actors[0])
			w.wantSaved(t, level, crypt, c.changes...)
			again := openDir(w.dir)
			again.wantSaved(t, load[Level](t, again, "/Crypt"), crypt, c.changes...)
		})
	}
}

// bytesOf returns an asset as a binary file without its header, to compare all its values at once.
func bytesOf(root uobject.Any) []byte {
	var out bytes.Buffer
	check(serialize.Save(&out, root))
	header := int(out.Bytes()[12])<<8 | int(out.Bytes()[13])
	return out.Bytes()[19+header : out.Len()-5]
}

func fill(e *Everything) {
	actor, nameless := uobject.Subobject[Actor](e, "null"), uobject.New[Actor](e)
	var none *[]int
	e.Bool, e.Int8, e.Uint64, e.Float32 = true, -128, math.MaxUint64, 0.1
	e.Floats = []float64{math.Inf(-1), math.Copysign(0, -1), 1e300, 5e-324, 0.30000000000000004}
	e.Strings = []string{"", "no", "~", "null", "010", "1e3", "a\nb", "a\r\n", " a", "a: b", "# c", "\xff", "\x00", "removed", "é\u2028", "/Iron", "."}
	e.Bytes, e.Maybe, e.Nested = bytes.Repeat([]byte{0, 200}, 40), new("null"), &none
	e.Grid[1][19] = -5
	e.Stats, e.Teams = []Stats{{}, {Armor: 1}}, []Team{Red, No, Thousand, 9}
	e.ByTeam, e.ByStats = map[Team]Stats{No: {}, 7: {Speed: 1}}, map[Stats][]string{{1, 2}: {}, {}: nil, {3, 0}: {"removed"}}
	e.ByActor, e.Moods = map[*Actor]string{actor: "removed", nameless: ""}, map[Mood]Mood{{"a"}: {"b: c"}}
	e.When, e.Address = time.Date(2020, 1, 2, 3, 4, 5, 6, time.UTC), netip.MustParseAddr("1.2.3.4")
	e.Actors, e.Weak, e.Soft = []*Actor{actor, nil, nameless}, uobject.MakeWeak(actor), uobject.MakeSoft[Item]("/Iron")
	e.Anys = []any{nil, actor, e, Fire{3}, &Fire{}, (*Fire)(nil), Mood{"x"}, &Mood{"y"}}
	e.Class, e.Secret, actor.Bag, nameless.Bag = actorClass, Secret{"5"}, nil, map[string]int{}
	check(e.Changed.BindFunction(nameless, "Cheer"))
	e.seed, e.word, e.tree, e.pet = 7, "Guard", &Tree{Kids: []*Tree{{}, nil}}, uobject.New[Actor](e)
	e.table = map[Team][2]Disc{No: {{1, 2}}}
}

func TestEveryKindOfProperty(t *testing.T) {
	w := openDir(t.TempDir(), asset.Text())
	w.item("/Iron", 1)
	e := must(asset.Create[Everything](w.Store, "/All"))
	fill(e)
	check(w.Save(e, serialize.WithMetadata("icon", []byte{0xff, 0})))
	text := w.text("/All")
	if !strings.Contains(text, `When: "2020-01-02T03:04:05.000000006Z"`) {
		t.Errorf("a time is not written as one:\n%s", text)
	}
	again := openDir(w.dir)
	loaded := load[Everything](t, again, "/All")
	equal(t, "values", bytesOf(loaded), bytesOf(e))
	again.wantSaved(t, loaded, text)

	for _, form := range []asset.Form{asset.BinaryForm, asset.TextForm} {
		must(again.Convert(t.Context(), form, asset.ResaveOptions{}))
		equal(t, "converted", bytesOf(load[Everything](t, openDir(w.dir), "/All")), bytesOf(e))
		equal(t, "files", len(contents(w.dir)), 3)
	}
	equal(t, "the text, converted twice", w.text("/All"), text)

	out := t.TempDir()
	cooked := must(w.Cook(t.Context(), out, asset.CookOptions{Roots: []string{"/All"}}))
	equal(t, "cooked", cooked.Assets, []string{"/All", "/Iron"})
	shipped := openDir(out)
	equal(t, "cooked values", bytesOf(load[Everything](t, shipped, "/All")), bytesOf(e))
	info := must(must(shipped.Scan(t.Context(), asset.ScanOptions{})).Find("/All"))
	equal(t, "cooked header", []any{info.File, info.Metadata["icon"]}, []any{shipped.file("/All"), []byte{0xff, 0}})
}

func TestAnyEditsComeBack(t *testing.T) {
	w := openDir(t.TempDir(), asset.Text())
	e := must(asset.Create[Everything](w.Store, "/All"))
	stats := rapid.Custom(func(t *rapid.T) Stats {
		return Stats{rapid.IntRange(0, 2).Draw(t, "armor"), rapid.Float32().Draw(t, "speed")}
	})
	rapid.Check(t, func(t *rapid.T) {
		e.Strings = rapid.SliceOfN(rapid.OneOf(rapid.String(), rapid.StringOf(rapid.SampledFrom([]rune("a \n#:-~")))), 0, 5).Draw(t, "strings")
		e.Floats = rapid.SliceOfN(rapid.Float64(), 0, 20).Draw(t, "floats")
		e.Bytes = rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")
		e.Stats = rapid.SliceOfN(stats, 0, 4).Draw(t, "stats")
		e.ByStats = rapid.MapOfN(stats, rapid.Just(e.Strings), 0, 3).Draw(t, "map")
		e.Maybe, e.word = rapid.Ptr(rapid.String(), true).Draw(t, "maybe"), rapid.String().Draw(t, "word")
		check(w.Save(e))
		loaded, report, err := asset.Load[Everything](openDir(w.dir).Store, "/All")
		if err != nil || len(report.Entries) > 0 || !bytes.Equal(bytesOf(loaded), bytesOf(e)) {
			t.Fatalf("%v %v in\n%s", err, report, w.text("/All"))
		}
	})
}

func TestMistakesGiveTheLine(t *testing.T) {
	for _, c := range [][3]string{
		{"Health:", "Helth:", ":9: game.Actor has no property Helth; did you mean Health?"},
		{"Health:", "health:", ":9: game.Actor has no property health; did you mean Health?"},
		{"Armor: 5", "Armour: 5", ":10: Stats: asset_test.Stats has no property Armour; did you mean Armor?"},
		{"Armor: 5", "Armor:5", "put a space after the colon"},
		{"010", "ten", `:9: Health: want a whole number, and there is "ten"`},
		{"010", "1.5", ":9: Health: want a whole number"},
		{"010", "1e30", `:9: Health: "1e30" does not fit an int64`},
		{"010", "", ":9: Health: want a whole number, and there is nothing"},
		{"1e3", "Rde", `:11: Team: game.Team has no member "Rde"; did you mean Red?`},
		{"{1: 7}", "[1, 2]", ":15: Slots: want 3 elements"},
		{"{1: 7}", "{3: 7}", ":15: Slots: the array's indices are 0 to 2"},
		{"rope: 2", "torch: 2", ":14: Bag: the key torch is here twice, also at line 13"},
		{"Team:", "Health:", ":11: Health is here twice, also at line 9"},
		{"Team:", "HP:", ":11: HP: it is an old name of Health"},
		{"- Guard.Bow", "- Guard.Bwo", `:18: Parts: there is no object "Guard.Bwo"; did you mean Guard.Bow?`},
		{"- Guard.Bow", "- .", ":18: Parts: . is a game.Level, and this wants a game.Actor"},
		{"Target: Guard}", "Sword: /Items/Sword.marrow.yaml}", "is a file's name"},
		{"call: Cheer", "call: Cheeer", "did you mean Cheer?"},
		{"  Rat#1:\n", "  Rat#1:\n    id: Guard\n", ":23: Rat#1 has the id Guard, and so has Guard at line 7"},
		{"  Rat#1:\n", "  Guard:\n", ":23: Guard is here twice, also at line 7"},
		{"  Rat#1:\n", "  Rat.1:\n", ":23: \"Rat.1\" is no name"},
		{"Rat#1:\n    class: game.Actor", "Rat#1: removed", ":23: only one of a prefab's objects can be removed"},
		{"Title: no", "versions: {objet: 1}", ":3: versions has no key objet; did you mean object?"},
		{"Title: no", "Title: &a x", ":3: anchors and aliases are not allowed"},
		{crypt, "", ":1: want an object"},
	} {
		w := withTexts(t, "/Crypt", strings.Replace(crypt, c[0], c[1], 1))
		_, _, err := asset.Load[Level](w.Store, "/Crypt")
		wantError(t, err, serialize.ErrCorrupt, "Crypt.marrow.yaml:", c[2])
	}
}

func TestEachDanglingReferenceIsNamed(t *testing.T) {
	w := withTexts(t, "/Crypt", crypt[:strings.Index(crypt, "  Rat#1:")], "/Key", "class: game.Door\nLock: /Crypt.Guard")
	_, _, err := asset.Load[Level](w.Store, "/Crypt")
	wantError(t, err, nil, ":4: Actors: there is no object", ":16: Target: ", ":19: Died: ")
	_, report, err := asset.Load[Door](w.Store, "/Key")
	if err != nil || !strings.Contains(report.String(), "Crypt.marrow.yaml:4: ") {
		t.Errorf("a referrer got %v, and %v", err, report)
	}
	equal(t, "problems", problemPaths(must(w.Scan(t.Context(), asset.ScanOptions{}))), []string{"/Crypt"})
}

func TestASaveLeavesABrokenTextAlone(t *testing.T) {
	w := withTexts(t, "/Crypt", crypt)
	level := load[Level](t, w, "/Crypt")
	w.write("Crypt.marrow.yaml", crypt+"Title: [")
	wantError(t, w.Save(level), nil, "mend or remove", "Crypt.marrow.yaml:25")
	w.write("Crypt.marrow.yaml", crypt+"versions: {object: 99}")
	wantError(t, w.Save(level), versioning.ErrTooNew)
}

func TestForms(t *testing.T) {
	w := withTexts(t, "/A", "class: game.Item\nNeeds: [/B]\nUpgrade: /C")
	w.item("/B", 1)
	info := must(must(w.Scan(t.Context(), asset.ScanOptions{})).Find("/A"))
	equal(t, "info", []any{info.Class, info.Hard, info.Soft}, []any{"game.Item", []string{"/B"}, []string{"/C"}})
	_, err := asset.Create[Item](w.Store, "/A")
	wantError(t, err, fs.ErrExist)
	_, err = asset.Create[Item](w.Store, "/a")
	wantError(t, err, asset.ErrPath)

	mod := openDir(w.dir, asset.Text())
	check(mod.Save(load[Item](t, mod, "/B")))
	check(mod.MountDir(t.TempDir()))
	check(mod.Save(load[Item](t, mod, "/A")))
	equal(t, "the mod's form", strings.HasSuffix(must(must(mod.Scan(t.Context(), asset.ScanOptions{})).Find("/A")).File, ".yaml"), true)

	w.write("B.marrow.yaml", "class: game.Item")
	_, _, err = asset.Load[Item](openDir(w.dir).Store, "/B")
	wantError(t, err, nil, "B.marrow", "as text too")
	equal(t, "problems", problemPaths(must(w.Scan(t.Context(), asset.ScanOptions{}))), []string{"/B"})

	small := openDir(w.dir, asset.WithOptions(serialize.WithLimits(serialize.Limits{Size: 10})))
	_, _, err = asset.Load[Item](small.Store, "/A")
	wantError(t, err, serialize.ErrLimit, "A.marrow.yaml")
}

func TestRenamesAndRemovals(t *testing.T) {
	const text = `class: game.Orc # was renamed
HP: 3 # was renamed too
Stats: {Defence: 4, Luck: [1, 2]}
Team: Blue
Colour: green
Sword: /Old
`
	w := withTexts(t, "/Orc", text)
	w.item("/New", 1)
	w = openDir(w.dir, asset.WithRedirects(serialize.RedirectClass("game.Orc", "game.Actor"),
		serialize.RedirectMember("game.Team", "Blue", "no"), serialize.RedirectPackage("/Old", "/New")))
	orc, report, err := asset.Load[Actor](w.Store, "/Orc")
	check(err)
	equal(t, "values", []any{orc.Health, orc.Stats, orc.Team, orc.Sword.Path()}, []any{3, Stats{4, 2}, No, "/New"})
	if got := report.String(); len(report.Losses()) != 2 || !strings.Contains(got, "Orc.marrow.yaml:5") || !strings.Contains(got, "Stats.Luck") {
		t.Errorf("the report is\n%s", got)
	}
	_, err = w.Resave(t.Context(), asset.ResaveOptions{})
	wantError(t, err, serialize.ErrWouldLoseData)
	must(w.Resave(t.Context(), asset.ResaveOptions{AllowLoss: true}))
	equal(t, "re-saved", w.text("/Orc"), "class: game.Actor # was renamed\nHealth: 3 # was renamed too\nStats: {Armor: 4}\nTeam: \"no\"\nSword: /New\n")
}

func TestAMigrationChangesOnlyWhatTheTextNames(t *testing.T) {
	const text = `class: game.Cart
versions: {custom: {Units: 0}}
Length: 7 # as the default
Front: 1
Back: 2
Wheel: {Radius: 2}
`
	w := withTexts(t, "/Old", text, "/Today", "class: game.Cart\nLength: 5")
	out := t.TempDir()
	must(w.Cook(t.Context(), out, everything))
	values := func(c *Cart) []any { return []any{c.Length, c.Width, c.Load, c.Wheel} }
	want := []any{70, 8, 3, Disc{20, 3}}
	equal(t, "cooked", values(load[Cart](t, openDir(out), "/Old")), want)
	equal(t, "with no versions", load[Cart](t, w, "/Today").Length, 5)
	cart := load[Cart](t, w, "/Old")
	equal(t, "migrated", values(cart), want)
	w.wantSaved(t, cart, text, "Units: 0", "Units: 1", "7 #", "70 #", "Front: 1\nBack: 2", "Load: 3", "2}", "20}")
	equal(t, "migrated once", values(load[Cart](t, openDir(w.dir), "/Old")), want)
}

func TestTheEngineVersionAloneChangesNoFile(t *testing.T) {
	built := func(dir string, changelist uint32) world {
		program := versioning.Program{Build: versioning.Build{MajorVersion: 1, Changelist: changelist}}
		return openDir(dir, asset.Text(), asset.WithOptions(serialize.WithProgram(program)))
	}
	w := built(t.TempDir(), 5)
	w.item("/A", 1)
	text := w.text("/A")
	w = built(w.dir, 6)
	item := load[Item](t, w, "/A")
	w.wantSaved(t, item, text)
	item.Price = 2
	w.wantSaved(t, item, text, "1.0.0-5", "1.0.0-6", "Price: 1", "Price: 2")
	_, _, err := asset.Load[Item](built(w.dir, 5).Store, "/A")
	wantError(t, err, versioning.ErrTooNew)
}

func TestWhatPostInitMakesStays(t *testing.T) {
	w := withTexts(t, "/Tank", "class: game.Tank\n")
	tank := load[Tank](t, w, "/Tank")
	if !uobject.IsValid(tank.Turret) || len(tank.Parts) != 1 {
		t.Fatalf("the turret is %v, and the parts %v", tank.Turret, tank.Parts)
	}
	uobject.Destroy(tank.Turret)
	tank.Parts = nil
	w.wantSaved(t, tank, "class: game.Tank\nParts: null\nTurret: null\n")

	w = openDir(w.dir, asset.Text())
	fresh := must(asset.Create[Tank](w.Store, "/Fresh"))
	fresh.Parts = nil
	check(w.Save(fresh))
	w = openDir(w.dir)
	tank, _, err := asset.Load[Tank](w.Store, "/Tank")
	check(err)
	fresh = load[Tank](t, w, "/Fresh")
	if tank.Turret != nil || fresh.Parts != nil || fresh.Turret == nil {
		t.Errorf("got %v, %v and %v", tank.Turret, fresh.Parts, fresh.Turret)
	}
}

func TestAnUnknownClassSavesBackAsWritten(t *testing.T) {
	const text = `class: game.Level
Actors: [Turret, Guard]
inner:
  Turret:
    class: game.Tnk
    Health: 4
    Range: 1e3 # far
    Aim: {At: Guard, With: [Turret.Gun, 'x', 1]}
    inner:
      Gun: {class: mod.Gun, Ammo: /Items/Bolt}
  Guard: {class: game.Actor}
`
	w := withTexts(t, "/Crypt", text)
	level, report, err := asset.Load[Level](w.Store, "/Crypt")
	check(err)
	if got := report.String(); len(report.Losses()) > 0 || !strings.Contains(got, "Crypt.marrow.yaml:5; did you mean game.Tank?") {
		t.Errorf("the report is\n%s", got)
	}
	w.heap.AddRoot(level)
	gc.New(w.heap).Collect()
	equal(t, "health", level.Actors[0].Health, 4)
	w.wantSaved(t, level, text)
	check(uobject.Move(level.Actors[1], level, "Sentry"))
	w.wantSaved(t, level, text, "Guard]", "Sentry]", "At: Guard", "At: Sentry", "Guard: {", "Sentry: {id: Guard, ")

	_, err = w.Cook(t.Context(), t.TempDir(), everything)
	wantError(t, err, nil, "/Items/Bolt")
	_, err = w.Convert(t.Context(), asset.BinaryForm, asset.ResaveOptions{})
	wantError(t, err, nil, "the class game.Tnk is unknown")
}

func TestObjectsThatNothingRefersToStay(t *testing.T) {
	const text = `class: game.Level
Actors: [Room.Guard]
inner:
  Room:
    class: game.Level
    inner:
      Guard: {class: game.Actor}
  Spare: # for later
    class: game.Actor
    Target: Room.Guard
`
	for _, collect := range []bool{false, true} {
		w := withTexts(t, "/Crypt", text)
		level := load[Level](t, w, "/Crypt")
		w.heap.AddRoot(level)
		if collect {
			gc.New(w.heap).Collect()
		}
		w.wantSaved(t, level, text)
		check(uobject.Move(level.Actors[0], level.Actors[0].Outer(), "Sentry"))
		w.wantSaved(t, level, text, "[Room.Guard", "[Room.Sentry", "Guard: {", "Sentry: {id: Room.Guard, ", "Target: Room.Guard", "Target: Room.Sentry")
	}
}

func TestUnnamedObjectsGetTheirOwnIDs(t *testing.T) {
	var texts [2]string
	for i := range texts {
		w := withTexts(t, "/Crypt", crypt)
		level := load[Level](t, w, "/Crypt")
		level.Boss = uobject.New[Actor](level)
		check(w.Save(level))
		texts[i] = w.text("/Crypt")
		w.wantSaved(t, level, texts[i])
	}
	if texts[0] == texts[1] || !regexp.MustCompile(`\n  Actor#\w+:\n    class: game.Actor\n`).MatchString(texts[0]) {
		t.Errorf("two branches wrote\n%s\nand\n%s", texts[0], texts[1])
	}
}
