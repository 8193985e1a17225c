package content

import (
	"strings"
	"testing"

	"github.com/marrow/marrow/internal/wire"
)

const level = `class: game.Level
versions: {engine: 1.0.0-5, object: 1}
Tags: [dark, wet]
Actors:
  - Guard
  - Chest
inner:
  Guard:
    class: game.Monster
    Health: 10 # tough
    Pos: [1, 2]
    Route:
      - {X: 1}
      - {X: 2}
  Chest:
    prefab: /Props/Chest
    inner:
      Lock: {Level: 2}
      Gem:
        class: game.Item
        Price: 3
`

// edited applies pairs of old and new text.
func edited(t *testing.T, text string, pairs ...string) string {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if !strings.Contains(text, pairs[i]) {
			t.Fatalf("there is no %q in\n%s", pairs[i], text)
		}
		text = strings.Replace(text, pairs[i], pairs[i+1], 1)
	}
	return text
}

func mergeOf(t *testing.T, base, ours, theirs string) *Merged {
	t.Helper()
	merged, err := Merge(Version{"base", []byte(base)}, Version{"ours", []byte(ours)}, Version{"theirs", []byte(theirs)}, 7)
	if err != nil {
		t.Fatal(err)
	}
	return merged
}

const (
	gem   = "      Gem:\n        class: game.Item\n        Price: 3\n"
	guard = "  Guard:\n    class: game.Monster\n    Health: 10 # tough\n    Pos: [1, 2]\n    Route:\n      - {X: 1}\n      - {X: 2}\n"
)

func TestEditsThatMerge(t *testing.T) {
	type edits = []string
	for name, c := range map[string]struct{ ours, theirs, want edits }{
		"neighbouring lines":  {ours: edits{"Health: 10", "Health: 11"}, theirs: edits{"[1, 2]", "[1, 3]"}},
		"one line":            {edits{"[1, 2]", "[0, 2]"}, edits{"[1, 2]", "[1, 3]"}, edits{"[1, 2]", "[0, 3]"}},
		"a value and a note":  {ours: edits{"Health: 10", "Health: 11"}, theirs: edits{"# tough", "# too tough"}},
		"the same change":     {edits{"Health: 10", "Health: 11"}, edits{"Health: 10", `Health: "11"`}, edits{"Health: 10", "Health: 11"}},
		"two additions":       {edits{"wet]", "wet, cold]"}, edits{"wet]", "wet, old]"}, edits{"wet]", "wet, cold, old]"}},
		"inside one element":  {edits{"{X: 2}", "{X: 3}"}, edits{"{X: 2}", "{X: 2, Y: 1}"}, edits{"{X: 2}", "{X: 3, Y: 1}"}},
		"a removal, and more": {ours: edits{guard, "", "  - Guard\n", ""}, theirs: edits{"  - Chest\n", "  - Chest\n  - /Boss\n"}},
		"both reorder": {edits{"  - Guard\n  - Chest\n", "  - Chest\n  - Guard\n"}, edits{"  - Guard\n  - Chest\n", "  - Chest\n  - Guard\n  - /Boss\n"},
			edits{"  - Guard\n  - Chest\n", "  - Chest\n  - Guard\n  - /Boss\n"}},
		"a rename":       {ours: edits{"- Guard", "- Sentry", "  Guard:\n", "  Sentry:\n    id: Guard\n"}, theirs: edits{"Health: 10", "Health: 11"}},
		"a prefab's own": {edits{"{Level: 2}", "{Level: 3}"}, edits{"{Level: 2}", "{Level: 2, Rusty: true}"}, edits{"{Level: 2}", "{Level: 3, Rusty: true}"}},
		"a move": {edits{gem, "  Gem:\n    id: Chest.Gem\n    class: game.Item\n    Price: 3\n"}, edits{"Price: 3", "Price: 4"},
			edits{gem, "  Gem:\n    id: Chest.Gem\n    class: game.Item\n    Price: 4\n"}},
		"two builds": {edits{"1.0.0-5", "1.0.0-7", "dark", "dim"}, edits{"1.0.0-5", "1.0.0-9", "Price: 3", "Price: 4"},
			edits{"1.0.0-5", "1.0.0-9", "dark", "dim", "Price: 3", "Price: 4"}},
		"added to what was renamed": {edits{"  Guard:\n", "  Sentry:\n    id: Guard\n"}, edits{"  Chest:\n", "    inner:\n      Hat: {class: game.Item}\n  Chest:\n"},
			edits{"  Guard:\n", "  Sentry:\n    id: Guard\n", "  Chest:\n", "    inner:\n      Hat: {id: Guard.Hat, class: game.Item}\n  Chest:\n"}},
	} {
		if c.want == nil {
			c.want = append(c.ours, c.theirs...)
		}
		ours, theirs, want := edited(t, level, c.ours...), edited(t, level, c.theirs...), edited(t, level, c.want...)
		if got := mergeOf(t, level, ours, theirs); got.Conflicts > 0 || string(got.Data) != want {
			t.Errorf("%s: got\n%s", name, got.Data)
		}
		if got := mergeOf(t, level, theirs, ours); got.Conflicts > 0 || len(strings.Fields(string(got.Data))) != len(strings.Fields(want)) {
			t.Errorf("%s, the other way round: got\n%s", name, got.Data)
		}
	}
}

func TestConflictsAreMarkedInPlace(t *testing.T) {
	type edits = []string
	for name, c := range map[string]struct {
		ours, theirs edits
		want         string
	}{
		"one value":        {edits{"Health: 10", "Health: 11"}, edits{"Health: 10", "Health: 12"}, "Monster\n<<<<<<< ours\n    Health: 11 # tough\n=======\n    Health: 12 # tough\n>>>>>>> theirs\n    Pos"},
		"removed, changed": {edits{gem, ""}, edits{"Price: 3", "Price: 4"}, "<<<<<<< ours\n=======\n      Gem:\n"},
		"one name twice":   {edits{gem, gem + "  Bat: {class: a.B}\n"}, edits{gem, gem + "  Bat: {class: a.B, X: 1}\n"}, "<<<<<<< ours\n  Bat: {class: a.B}\n=======\n"},
		"renamed into one": {edits{"  Guard:\n", "  Bat:\n    id: Guard\n"}, edits{gem, gem + "  Bat: {class: a.B}\n"}, "=======\n  Bat: {class: a.B}\n"},
		"two renames":      {edits{"  Guard:\n", "  A:\n    id: Guard\n"}, edits{"  Guard:\n", "  B:\n    id: Guard\n"}, "<<<<<<< ours\n  A:\n"},
		"one slot":         {edits{"[dark, wet]", "[Guard, null]"}, edits{"[dark, wet]", "[Chest, null]"}, "Tags:\n<<<<<<< ours\n  - Guard\n=======\n  - Chest\n"},
		"numbers added":    {edits{"[1, 2]", "[1, 2, 3]"}, edits{"[1, 2]", "[1, 2, 4]"}, "<<<<<<< ours\n    Pos: [1, 2, 3]\n"},
		"one side migrated": {edits{"object: 1", "object: 2", "Health: 10", "Health: 100"}, edits{"Price: 3", "Price: 4"},
			"<<<<<<< ours\nversions: {engine: 1.0.0-5, object: 2}\n"},
	} {
		got := mergeOf(t, level, edited(t, level, c.ours...), edited(t, level, c.theirs...))
		if got.Conflicts != 1 || !strings.Contains(string(got.Data), c.want) {
			t.Errorf("%s: %d conflicts in\n%s", name, got.Conflicts, got.Data)
		}
	}
}

func TestBothAddTheFile(t *testing.T) {
	got := mergeOf(t, "", "class: a.B\r\nX: 1\r\n", "class: a.B\nY: 2\n")
	if want := "class: a.B\r\nX: 1\r\nY: 2\r\n"; string(got.Data) != want {
		t.Errorf("got %q", got.Data)
	}
}

func FuzzMerge(f *testing.F) {
	f.Add(level, strings.Replace(level, gem, "", 1), strings.Replace(level, "  Guard:\n", "  A:\n    id: Guard\n", 1))
	f.Fuzz(func(t *testing.T, base, ours, theirs string) {
		merged, err := Merge(Version{"base", []byte(base)}, Version{"ours", []byte(ours)}, Version{"theirs", []byte(theirs)}, 7)
		if err != nil {
			return
		}
		if marked := strings.Contains(string(merged.Data), "<<<<<<< ours"); merged.Conflicts > 0 && !marked {
			t.Errorf("%d conflicts are not marked in\n%s", merged.Conflicts, merged.Data)
		}
		if ours == base && merged.Conflicts == 0 {
			if _, err := Parse("merged", merged.Data, wire.Limits{}); err != nil {
				t.Error(err)
			}
		}
	})
}
