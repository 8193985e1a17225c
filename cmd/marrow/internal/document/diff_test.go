package document_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/marrow/marrow/cmd/marrow/internal/document"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

// crowd returns a level of actors that differ in health, each holding an item like the others'.
func crowd(n int) *Level {
	level := uobject.New[Level](uobject.NewHeap())
	for i := range n {
		actor := uobject.New[Actor](level)
		actor.Health, actor.Held = float32(i), uobject.New[Item](level)
		level.Actors = append(level.Actors, actor)
	}
	return level
}

func changes(old, new []byte) (lines []string) {
	err := document.Diff(must(document.Read(old, nil)), must(document.Read(new, nil)), nil, func(c document.Change) error {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintf("%s %s %s %s %s", c.Kind, c.Object, c.Property, c.Old, c.New)), " "))
		return nil
	})
	return must(lines, err)
}

func checkChanges(t *testing.T, old, new []byte, want ...string) {
	t.Helper()
	if got := changes(old, new); !slices.Equal(got, want) {
		t.Errorf("got\n\t%s\nwant\n\t%s", strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
	}
	if back := changes(new, old); len(back) != len(want) {
		t.Errorf("the other way gives %q", back)
	}
}

func TestDiff(t *testing.T) {
	item := func(l *Level, power int32, next *Item) *Item {
		item := uobject.New[Item](l.Heap())
		item.Power, item.Next = power, next
		return item
	}
	nothing := func(*Level) {}
	for name, c := range map[string]struct {
		prepare, edit func(*Level)
		want          []string
	}{
		"nothing": {nothing, nothing, nil},
		"an object at the front": {nothing, func(l *Level) { l.Actors = slices.Insert(l.Actors, 0, uobject.New[Actor](l)) },
			[]string{`added root.Actors[0] {"$outer": "root"}`}},
		"an object in a field": {nothing, func(l *Level) { l.Actors[1].Bag = []*Item{item(l, 3, nil)} },
			[]string{`added root.Actors[1].Bag[0] {"Power": 3}`}},
		"back to the default": {nothing, func(l *Level) { l.Actors[2].Health = 100 }, []string{`changed root.Actors[2] Health 2 100`}},
		"to a neighbour's value": {nothing, func(l *Level) { l.Actors[2].Health, l.Actors[1].Health = 1, 9 },
			[]string{`changed root.Actors[1] Health 1 9`, `changed root.Actors[2] Health 2 1`}},
		"one of many alike": {nothing, func(l *Level) { l.Actors[3].Held.Power = 1 }, []string{`changed root.Actors[3].Held Power 0 1`}},
		"an edit and an insertion": {nothing, func(l *Level) {
			l.Actors[3].At.Y = 2
			l.Actors = slices.Insert(l.Actors, 1, uobject.New[Actor](l))
		}, []string{`added root.Actors[1] {"$outer": "root"}`, `changed root.Actors[4] At.Y 0 2`}},
		"an insertion beside an edit": {nothing, func(l *Level) {
			l.Actors[3].At.Y = 2
			l.Actors = slices.Insert(l.Actors, 3, uobject.New[Actor](l))
		}, []string{`added root.Actors[3] {"$outer": "root"}`, `changed root.Actors[4] At.Y 0 2`}},
		"a reference pointed elsewhere": {func(l *Level) { l.Actors[0].Target = l.Actors[1] }, func(l *Level) { l.Actors[0].Target = l.Actors[2] },
			[]string{`changed root.Actors[0] Target "root.Actors[1]" "root.Actors[2]"`}},
		"a reference that renumbers all": {nothing, func(l *Level) { l.Focus = l.Actors[4] }, []string{`changed root Focus null "root.Focus"`}},
		"a link in a chain": {func(l *Level) { l.Actors[0].Held = item(l, 1, item(l, 2, item(l, 3, item(l, 4, nil)))) },
			func(l *Level) { first := l.Actors[0].Held; first.Next = item(l, 9, first.Next) },
			[]string{`changed root.Actors[0].Held Next by labels`, `added root.Actors[0].Held.Next {"Power": 9, "Next": "root.Actors[0].Held.Next.Next"}`}},
		"an object that changes hands": {func(l *Level) { l.Actors[0].Bag = []*Item{item(l, 5, nil)} },
			func(l *Level) { l.Actors[0].Bag, l.Actors[1].Bag = nil, l.Actors[0].Bag },
			[]string{`removed root.Actors[0] Bag[0] "root.Actors[0].Bag[0]"`, `added root.Actors[1] Bag[0] "root.Actors[1].Bag[0]"`}},
		"named objects that swap places": {func(l *Level) {
			l.Actors = []*Actor{must(uobject.NewNamed[Actor](l, "A")), must(uobject.NewNamed[Actor](l, "B"))}
		}, func(l *Level) { l.Actors[0].Mood = 1; slices.Reverse(l.Actors) },
			[]string{`removed root Actors[0] "root.A"`, `added root Actors[1] "root.A"`, `changed root.A Mood "Fire" "Ice"`}},
		"a map": {func(l *Level) { l.Actors[0].Counts = map[string]int{"a": 1, "b": 2} }, func(l *Level) { l.Actors[0].Counts = map[string]int{"b": 3, "c": 4} },
			[]string{`removed root.Actors[0] Counts["a"] 1`, `changed root.Actors[0] Counts["b"] 2 3`, `added root.Actors[0] Counts["c"] 4`}},
		"a map keyed by objects": {func(l *Level) { l.Grudge = map[*Actor]int{l.Actors[1]: 1, l.Actors[2]: 2} }, func(l *Level) { l.Actors[1].Health = 50 },
			[]string{`changed root.Actors[1] Health 1 50`}},
		"nil and empty": {nothing, func(l *Level) { l.Actors[0].Tags = []string{} }, []string{`changed root.Actors[0] Tags null []`}},
		"a list that becomes packed": {func(l *Level) { l.Actors[0].Scores = make([]int, 15) },
			func(l *Level) { l.Actors[0].Scores = slices.Insert(l.Actors[0].Scores, 4, -7) }, []string{`added root.Actors[0] Scores[4] -7`}},
	} {
		t.Run(name, func(t *testing.T) {
			level := crowd(5)
			c.prepare(level)
			old := save(level)
			c.edit(level)
			got := changes(old, save(level))
			for i := range got { // labels are hashes
				if before, _, isLabelled := strings.Cut(got[i], ` "Item#`); isLabelled {
					got[i] = before + " by labels"
				}
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got\n\t%s\nwant\n\t%s", strings.Join(got, "\n\t"), strings.Join(c.want, "\n\t"))
			}
		})
	}
}

func edited(file []byte, oldNew ...string) []byte {
	return must(document.Pack([]byte(strings.NewReplacer(oldNew...).Replace(dump(file))), nil))
}

func TestDiffKnowsEachFilesDefaults(t *testing.T) {
	level := crowd(2)
	level.Actors[0].Health = 100
	old := save(level)
	// The first actor follows the default, and the second has its value by another way.
	checkChanges(t, old, edited(old, `"default": 100`, `"default": 1`, `"Health": 1,`, ``),
		`changed Health {"type": "float32", "default": 100} {"type": "float32", "default": 1}`, `changed root.Actors[0] Health 100 1`)
	checkChanges(t, old, edited(old, `"type": "float32", "default": 100`, `"type": "int64", "default": 100`),
		`changed Health {"type": "float32", "default": 100} {"type": "int64", "default": 100}`)
	checkChanges(t, old, edited(old, `"Fire": 0,`, `"Earth": 4, "Fire": 0,`))
	checkChanges(t, old, edited(old, `"Power": {`, `"Weight": {"owner": "t.Item", "type": "bool", "default": true}, "Power": {`),
		`added Weight {"type": "bool", "default": true}`)
}

func TestDiffOfHeaders(t *testing.T) {
	level := crowd(1)
	checkChanges(t, save(level), save(level, serialize.Compress(), serialize.WithMetadata("title", []byte("x"))),
		`changed compressed false true`, `added metadata.title "x"`)
}

func TestDiffSeesEveryKind(t *testing.T) {
	old := save(everything(t))
	for want, edit := range map[string]func(*Everything){
		`changed root Double -0 0`:                            func(e *Everything) { e.Double = 0 },
		`changed root Blob "" "AQ=="`:                         func(e *Everything) { e.Blob = []byte{1} },
		`changed root Hash[3] 255 4`:                          func(e *Everything) { e.Hash[3] = 4 },
		`changed root Mood 9 "Ice"`:                           func(e *Everything) { e.Mood = 1 },
		`changed root Boxes[2].X 3 5`:                         func(e *Everything) { e.Boxes[2].(*Vec).X = 5 },
		`changed root Springs[0].$named.hidden 3 4`:           func(e *Everything) { e.Springs[0].hidden = 4 },
		`changed root.$named.extra["k"] Power 0 2`:            func(e *Everything) { e.extra["k"].Power = 2 },
		`changed root Maybe 0 null`:                           func(e *Everything) { e.Maybe = nil },
		`changed root Kind "t.Actor" null`:                    func(e *Everything) { e.Kind = nil },
		`changed root Later "/Items/Sword" "/Items/Axe"`:      func(e *Everything) { e.Later = uobject.MakeSoft[Item]("/Items/Axe") },
		`removed root Opened["root#2"] "Wake"`:                func(e *Everything) { e.Opened.Unbind(e.Target) },
		`changed root ByVec[{"X": 1, "Y": 2}][0] "x" "y"`:     func(e *Everything) { e.ByVec[Vec{1, 2}][0] = "y" },
		`changed root.Bag[1] $outer "root" "root.Part"`:       func(e *Everything) { must(0, uobject.Move(e.Bag[1], e.Held, "")) },
		`changed root Held2 "root.Part" {"type": "t.Vec", "v`: func(e *Everything) { e.Held2 = Vec{} },
	} {
		e := everything(t)
		edit(e)
		if got := changes(old, save(e)); len(got) != 1 || !strings.HasPrefix(got[0], want) {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}

func TestDiffSeesTheOrderOfListeners(t *testing.T) {
	e := everything(t)
	must(0, e.Opened.BindFunction(e, "Wake"))
	old := save(e)
	e.Opened.Unbind(e.Target)
	must(0, e.Opened.BindFunction(e.Target, "Wake"))
	checkChanges(t, old, save(e), `removed root Opened["root#2"] "Wake"`, `added root Opened["root#2"] "Wake"`)
}

func TestDiffOfKeysWithNils(t *testing.T) {
	level := crowd(1)
	left, right := [2]*Actor{level.Actors[0], nil}, [2]*Actor{nil, level.Actors[0]}
	var files [][]byte
	for _, duels := range []map[[2]*Actor]int{{left: 1}, {right: 1}, {left: 1, right: 1}} {
		level.Duels = duels
		files = append(files, save(level))
	}
	for i, want := range []int{2, 1, 1} {
		if got := changes(files[i], files[(i+1)%3]); len(got) != want {
			t.Errorf("file %d against the next: got %q, want %d changes", i, got, want)
		}
	}
}

// However objects are matched, files that hold different graphs differ, and others don't.
func TestDiffMissesNothing(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		level := crowd(4)
		mutate := func() {
			pick := func() *Actor { return rapid.SampledFrom(level.Actors).Draw(r, "actor") }
			switch a, b := pick(), pick(); rapid.IntRange(0, 7).Draw(r, "edit") {
			case 0:
				a.Health = b.Health
			case 1:
				a.Target = b
			case 2:
				a.Held, b.Held = b.Held, a.Held
			case 3:
				a.Bag = append(a.Bag, b.Held)
			case 4:
				level.Actors = slices.Insert(level.Actors, slices.Index(level.Actors, a), uobject.New[Actor](level))
			case 5:
				level.Actors[slices.Index(level.Actors, a)] = b
			case 6:
				a.Held = uobject.New[Item](level)
			case 7:
				a.Scores = rapid.SliceOfN(rapid.IntRange(0, 2), 0, 20).Draw(r, "scores")
			}
		}
		var files [2][]byte
		for i := range files {
			for range rapid.IntRange(0, 8).Draw(r, "edits") {
				mutate()
			}
			files[i] = save(level)
		}
		if got := changes(files[0], files[1]); (len(got) == 0) != bytes.Equal(files[0], files[1]) {
			r.Fatalf("got %q for\n%s\n%s", got, dump(files[0]), dump(files[1]))
		}
	})
}
