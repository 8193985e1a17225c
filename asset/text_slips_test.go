package asset_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/prefab"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Trap struct {
	uobject.Object
	Wait  time.Duration
	Steps []time.Duration
	Notes map[string]string
	Count int64
}

var _ = uclass.Register[Trap]("game.Trap", uobject.ObjectClass)

const (
	anActor = "class: game.Actor\n"
	aGoblin = "prefab: /Goblin\n"
)

func TestSlipsAreMistakes(t *testing.T) {
	for text, want := range map[string]string{
		anActor + "Inner:\n  Bow: {class: game.Actor}":                        ":2: game.Actor has no property Inner; did you mean inner?",
		aGoblin + "Inner:\n  Hat: {Health: 1}":                                ":2: game.Actor has no property Inner; did you mean inner?",
		anActor + "Stats:\nArmor: 3":                                          ":3: game.Actor has no property Armor; indent it if it belongs to Stats",
		anActor + "inner:\nBow: {class: game.Actor}":                          ":3: game.Actor has no property Bow; indent it if it belongs to inner",
		anActor + "Bow: {class: game.Actor}":                                  ":2: game.Actor has no property Bow; an object goes under inner",
		anActor + "Stats.Armor: 3":                                            ":2: game.Actor has no property Stats.Armor; write a field as Stats: {Armor: ...}",
		anActor + "Stats:\n\u00a0\u00a0Armor: 3":                              "there is a no-break space",
		anActor + "Stats: {Armor: 1,000}":                                     `:2: Stats: "000" has no value`,
		anActor + "inner: {A: {class: game.Actor, Health: 1,5}}":              `:2: "5" has no value`,
		"class: game.Trap\nNotes: {Hint: hit, then run}":                      `:2: Notes: "then run" has no value; in braces, put text that has a comma in quotes`,
		"class: game.Trap\nWait: soon":                                        ":2: Wait: want a duration such as 1.5s",
		"class: game.Trap\nCount: 5s":                                         ":2: Count: want a whole number",
		"class: game.Everything\nClass: game.Atcor":                           ":2: Class: there is no class game.Atcor; did you mean game.Actor?",
		anActor + "inner: {A: {class: game.Atcor}}":                           ":2: there is no class game.Atcor; did you mean game.Actor?",
		"class: game.actor":                                                   ":1: there is no class game.actor; did you mean game.Actor?",
		"class: game.Everything\nAnys: [{struct: game.Mood, value: a, B: 2}]": ":2: Anys: game.Mood has no key B",
		anActor + "Target: Goblin":                                            "another asset's path begins with /",
		anActor + "inner: {A: {prefab: /Goblin, Parts: {remove: [Hat]}}}":     "as in A.Hat",
	} {
		_, _, err := asset.Load[uobject.Object](withTexts(t, "/Goblin", goblin, "/X", text).Store, "/X")
		wantError(t, err, serialize.ErrCorrupt, "X.marrow.yaml:", want)
	}
}

func TestASaveDropsNoLineInSilence(t *testing.T) {
	for text, want := range map[string]string{
		anActor + "Colour: red # mine\n":             "X.marrow.yaml:2",
		anActor + "Stats: {Luck: 1}\n":               "X.marrow.yaml:2",
		aGoblin + "Colour: red\n":                    "X.marrow.yaml:2",
		aGoblin + "inner:\n  Dager: {Health: 2}\n":   "X.marrow.yaml:3; did you mean Dagger?",
		aGoblin + "inner:\n  Quiver: {Health: 2}\n":  "X.marrow.yaml:3",
		aGoblin + "Parts: {remove: [Hta]}\n":         "X.marrow.yaml:2; did you mean Hat?",
		aGoblin + "Target: Hta\n":                    "X.marrow.yaml:2; did you mean Hat?",
		anActor + "Sword: /Goblin.Dagger\n":          "X.marrow.yaml:2",
		aGoblin + "Sword: /Goblin.Dagger\n":          "X.marrow.yaml:2",
		anActor + "Parts: [/Goblin.Dager]\n":         "X.marrow.yaml:2; did you mean Dagger?",
		"class: game.Level\nActors: [/Goblin, /X]\n": "X.marrow.yaml:2",
	} {
		t.Run(text, func(t *testing.T) {
			w := withTexts(t, "/Goblin", goblin, "/X", text)
			root, report, err := asset.Load[uobject.Object](w.Store, "/X")
			check(err)
			if len(report.Losses()) != 1 || !strings.Contains(report.String(), want) {
				t.Errorf("the report is\n%s", report)
			}
			wantError(t, w.Save(root), serialize.ErrWouldLoseData)
			equal(t, "the text", w.text("/X"), text)
			check(w.Save(root, serialize.DropUnresolved()))
			check(w.Save(root))
			load[uobject.Object](t, openDir(w.dir), "/X")
		})
	}
}

func TestRemovingWhatIsNotThereIsReported(t *testing.T) {
	const full = "class: game.Everything\nByStats: {{Armor: 1}: [a]}\nByTeam: {Red: {}}\nByActor: {A: a}\n" +
		"Anys: [A, ., /Goblin]\nChanged: [{to: A, call: Cheer}]\ninner: {A: {class: game.Actor}}"
	for text, want := range map[string]string{
		anActor + "Bag: {troch: removed}":                                                              "lost: the default of game.Actor.Bag has no troch to remove, at X:2; did you mean torch?",
		anActor + "Bag: {lamp: removed}":                                                               "converted: the default of game.Actor.Bag has no lamp to remove, at X:2",
		aGoblin + "Parts: {remove: [Quiver]}":                                                          "converted: /Goblin has no Quiver to remove, at X:2",
		aGoblin + "Bag: {rpoe: removed}":                                                               "lost: the prefab's Bag has no rpoe to remove, at X:2; did you mean rope?",
		aGoblin + "inner: {Hat: {Bag: {lamp: removed}}}":                                               "converted: the prefab's Bag has no lamp to remove, at X:2",
		"prefab: /Archer\nBag: {coin: removed}":                                                        "converted: the prefab's Bag has no coin to remove, at X:2",
		aGoblin + "Parts: {remove: [Hat, Dagger.Gem]}":                                                 "converted: the prefab's Parts has no Dagger.Gem to remove, at X:2",
		aGoblin + "Parts: {remove: [/Archer]}":                                                         "converted: the prefab's Parts has no /Archer to remove, at X:2",
		aGoblin + "Died: {remove: [{to: Hat, call: Cheer}]}":                                           "converted: the prefab's Died has no {to: Hat, call: Cheer} to remove, at X:2",
		"prefab: /Full\nByStats: {{Armor: 1}: removed}\nByTeam: {Red: removed}\nByActor: {A: removed}": "",
		"prefab: /Full\nAnys: {remove: [A, ., /Goblin]}\nChanged: {remove: [{to: A, call: Cheer}]}":    "",
		aGoblin + "Bag: {rope: removed, torch: removed}\nParts: {remove: [Hat]}":                       "",
		aGoblin + "inner: {Quiver: removed}":                                                           "converted: /Goblin has no Quiver to remove, at X:2",
	} {
		w := withTexts(t, "/Goblin", goblin, "/Archer", archer, "/Full", full, "/X", text)
		brief := func(report *serialize.Report) string {
			return strings.NewReplacer(w.file("/X")+".yaml", "X", " (1 object)", "").Replace(strings.TrimSpace(report.String()))
		}
		_, report, err := asset.Load[uobject.Object](w.Store, "/X")
		check(err)
		equal(t, "the load's report", brief(report), want)
		equal(t, "the reload's report", brief(must(w.Reload("/X"))), want)
		_, report, err = prefab.New[uobject.Object](w.heap, "/X", "")
		check(err)
		equal(t, "an instance's report", brief(report), want)
	}
}

func TestAnObjectThatIsOnlyMentionedStays(t *testing.T) {
	for _, text := range []string{
		anActor + "Died: [{to: A, call: Cheer}]\ninner:\n  A: {class: game.Actor, Target: B}\n  B: {class: game.Actor}\n",
		anActor + "Died: [{to: A.Hat, call: Cheer}]\ninner:\n  A: {prefab: /Goblin}\n",
		"class: game.Level\nTitle: Guard\ninner:\n  Guard: {class: game.Actor}\n",
	} {
		w := withTexts(t, "/Goblin", goblin, "/X", text)
		root := load[uobject.Object](t, w, "/X")
		w.wantSaved(t, root, text)
		w.wantSaved(t, root, text)
	}
}

func TestASaveKeepsABindingToAnUnknownFunction(t *testing.T) {
	w := withTexts(t, "/X", anActor+"Died: [{to: ., call: Explode}]\n")
	root, _, err := asset.Load[Actor](w.Store, "/X")
	check(err)
	wantError(t, w.Save(root), serialize.ErrWouldLoseData, "X.marrow.yaml:2: game.Actor has no function Explode")
}

func TestASaveKeepsWhatNoMigrationOrHookTook(t *testing.T) {
	const old = "class: game.Cart\nversions: {custom: {Units: 0}}\n"
	for _, text := range []string{
		old + "Lenght: 3\n", old + "Length: abc\n", old + "Wheel: {Radius: wide}\n",
		"class: game.Everything\nBool: true\nvalues: {sed: 7}\n",
		"class: game.Everything\nBool: true\nSecret: {values: {hiden: x}}\n",
	} {
		w := withTexts(t, "/X", text)
		root, _, err := asset.Load[uobject.Object](w.Store, "/X")
		check(err)
		wantError(t, w.Save(root), serialize.ErrWouldLoseData, "X.marrow.yaml:3")
		check(w.Save(root, serialize.DropUnresolved()))
	}
}

func TestAMendedLineCanBeSaved(t *testing.T) {
	w := withTexts(t, "/X", anActor+"Colour: 3\n")
	actor, _, err := asset.Load[Actor](w.Store, "/X")
	check(err)
	w.write("X.marrow.yaml", anActor+"Health: 3\n")
	must(w.Reload())
	w.wantSaved(t, actor, anActor+"Health: 3\n")
}

func TestAnUntouchedVariantSavesAsItWas(t *testing.T) {
	const tamer = anActor + "Target: Pet\ninner: {Pet: {class: game.Actor, Target: Toy}, Toy: {class: game.Actor}}"
	for _, text := range []string{
		aGoblin + "Parts: {remove: [Hat]}\n",
		aGoblin + "Parts: {remove: [Dagger]}\ninner:\n  Dagger: {Health: 2} # for later\n",
		"class: game.Level\nBoss: A\ninner:\n  A: {prefab: /Archer, Parts: {remove: [A.Dagger, A.Bow]}}\n",
		aGoblin + "Stats:\nBag: {}\n",
		aGoblin + "Bag: # none yet\n  # rope: 5\nHealth: 1\n",
		aGoblin + "Parts: [Bow]\ninner:\n  Bow: {class: game.Actor}\n",
		aGoblin + "Parts: [Hat]\n",
		aGoblin + "Parts:\ninner:\n  Hat: removed\n",
		aGoblin + "Parts: []\ninner:\n  Dagger:\n    inner:\n      Gem: {Health: 2} # for later\n",
		aGoblin + "Parts: []\ninner:\n  Dagger: {inner: {Gem: removed}}\n",
		aGoblin + "inner:\n  Dagger: {Parts: []}\n",
		"class: game.Level\nBoss: A\ninner:\n  A: {prefab: /Archer, Parts: [A.Bow]}\n",
		aGoblin + "Parts: []\ninner:\n  Hat: {Target: Dagger.Gem}\n",
		"prefab: /Tamer\nTarget: null\n",
	} {
		t.Run(text, func(t *testing.T) {
			w := withTexts(t, "/Goblin", goblin, "/Archer", archer, "/Tamer", tamer, "/X", text)
			root, _, err := asset.Load[uobject.Object](w.Store, "/X")
			check(err)
			w.wantSaved(t, root, text)
			w.heap.AddRoot(root)
			gc.New(w.heap).Collect()
			w.wantSaved(t, root, text)
			w.write("X.marrow.yaml", text+"# edited\n")
			equal(t, "the reload's losses", len(must(w.Reload()).Losses()), 0)
			w.wantSaved(t, root, text+"# edited\n")
		})
	}
}

func TestOnlyWhatTheGameTakesOutOfAListIsRemoved(t *testing.T) {
	const text = aGoblin + "Parts: [Hat]\n"
	w := withTexts(t, "/Goblin", goblin, "/X", text)
	actor := load[Actor](t, w, "/X")
	actor.Parts = []*Actor{}
	w.wantSaved(t, actor, text, "[Hat]\n", "[]\ninner:\n  Hat: removed\n")
}

func TestAKeptObjectLosesItsReferenceToARemovedOne(t *testing.T) {
	const text = aGoblin + "inner:\n  Spare: {class: game.Actor, Target: Hat}\n"
	w := withTexts(t, "/Goblin", goblin, "/X", text)
	actor := load[Actor](t, w, "/X")
	w.heap.AddRoot(actor)
	actor.Parts = actor.Parts[:1]
	gc.New(w.heap).Collect()
	w.wantSaved(t, actor, text, "Target: Hat", "Target: null", "  Spare", "  Hat: removed\n  Spare")
}

func TestAnEmptyMapInAVariantIsThePrefabs(t *testing.T) {
	const text = aGoblin + "Bag:\n"
	w := withTexts(t, "/Goblin", goblin, "/X", text)
	actor := load[Actor](t, w, "/X")
	equal(t, "coins", actor.Bag["coin"], 2)
	actor.Bag = nil
	w.wantSaved(t, actor, text, "Bag:", "Bag: null")
}

func TestARepeatedClassIsReportedWithItsLine(t *testing.T) {
	const text = aGoblin + "inner:\n  Hat: {class: game.Actor, Health: 3}\n"
	w := withTexts(t, "/Goblin", goblin, "/X", text)
	actor, report, err := asset.Load[Actor](w.Store, "/X")
	if err != nil || !strings.Contains(report.String(), "X.marrow.yaml:3; to change the prefab's object, leave out class") {
		t.Errorf("got %v and\n%s", err, report)
	}
	w.wantSaved(t, actor, text)
}

func TestDurationsKeepTheirUnits(t *testing.T) {
	const text = "class: game.Trap\nWait: 1500ms\nSteps: [1m, 2s] # slow\n"
	w := withTexts(t, "/X", text)
	trap := load[Trap](t, w, "/X")
	equal(t, "durations", []any{trap.Wait, trap.Steps}, []any{1500 * time.Millisecond, []time.Duration{time.Minute, 2 * time.Second}})
	w.wantSaved(t, trap, text)
	trap.Wait, trap.Steps = 3*time.Microsecond, trap.Steps[1:]
	w.wantSaved(t, trap, text, "1500ms", "3µs", "1m, ", "")
	equal(t, "again", load[Trap](t, openDir(w.dir), "/X").Wait, trap.Wait)
}

func TestOnlyTheFirstMissingObjectsGetHints(t *testing.T) {
	base, variant := anActor+"inner:\n", "prefab: /Base\ninner:\n"
	for i := range 200 {
		base += fmt.Sprintf("  Part%d: {class: game.Actor}\n", i)
		variant += fmt.Sprintf("  Prat%d: {Health: 1}\n", i)
	}
	_, report, err := asset.Load[Actor](withTexts(t, "/Base", base, "/X", variant).Store, "/X")
	check(err)
	var hints, places int
	for _, e := range report.Losses() {
		hints += strings.Count(e.Detail, "did you mean")
		places += strings.Count(e.Detail, "X.marrow.yaml:")
	}
	equal(t, "hints and places", []int{hints, places}, []int{20, 200})
}
