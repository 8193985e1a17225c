package inspect

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/marrow/marrow/script"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

func (w *world) saved() []byte {
	var file bytes.Buffer
	if err := serialize.Save(&file, w.hero); err != nil {
		w.Fatal(err)
	}
	return file.Bytes()
}

func TestEachKindIsEditedShownAndUndone(t *testing.T) {
	w := newWorld(t)
	w.hero.Stats.Rolls, w.hero.Data, w.hero.Extra = []int{3}, []byte{1}, point{1, 2}
	w.hero.Tiles, w.hero.Grudge = map[point]mood{{1, -2}: 0}, map[*actor]int{w.hero: 1}
	w.hero.Bag = map[string]int{`a"]. b`: 1}
	open := []string{"Stats", "Stats.Rolls", "Home", "Data", "Extra", "Bag", "Tiles", "Grudge", "Scores"}
	first := w.saved()
	steps := []struct{ path, action, text, shownAt, want string }{
		{"Health", "set", " 0.1 ", "", "0.1"},
		{"Big", "set", "-9223372036854775807", "", "-9223372036854775807"},
		{"Huge", "set", "18446744073709551615", "", "18446744073709551615"},
		{"Awake", "set", "true", "", "true"},
		{"Note", "set", " <b> ", "", " <b> "},
		{"Note", "set", "a\nb", "", `"a\nb"`},
		{"Mood", "set", "Angry", "", "Angry"},
		{"Born", "set", "2001-02-03T04:05:06Z", "", "2001-02-03T04:05:06Z"},
		{"Skin", "set", "/Skins/Red", "", "/Skins/Red"},
		{"Spawns", "set", "test.Knight", "", "test.Knight"},
		{"Spawns", "set", "", "", ""},
		{"Stats.Rolls[0]", "set", "20", "Stats", "{Rolls: [20], Seed: 0}"},
		{"Stats.Rolls", "add", "", "", "[20, 20]"},
		{"Stats.Rolls[1]", "set", "5", "", "5"},
		{"Stats.Rolls", "remove", "[0]", "", "[5]"},
		{"Data[0]", "set", "255", "Data", "[255]"},
		{"Home", "add", "", "", "{X: 0, Y: 0}"},
		{"Home.Y", "set", "4", "", "4"},
		{"Home", "clear", "", "", "nil"},
		{"Extra.X", "set", "9", "Extra", "{X: 9, Y: 2}"},
		{`Bag["a\"]. b"]`, "set", "2", "", "2"},
		{"Bag", "add", "rope", `Bag["rope"]`, "0"},
		{"Bag", "remove", `["a\"]. b"]`, "", "1 keys"},
		{"Scores", "add", "-4", "Scores[-4]", "0"},
		{`Tiles["{\"X\":1,\"Y\":-2}"]`, "set", "Angry", "", "Angry"},
		{`Grudge["Hero"]`, "set", "3", "", "3"},
	}
	for _, s := range steps {
		w.do("edit", w.edit(s.path, s.action, s.text))
		if s.shownAt == "" {
			s.shownAt = s.path
		}
		if got := w.rows(w.hero, open...)[s.shownAt]; got == nil || got.Text != s.want {
			t.Errorf("%+v: got %+v", s, got)
		}
	}
	if w.hero.Big != -math.MaxInt64 || w.hero.Huge != math.MaxUint64 || w.hero.Tiles[point{1, -2}] != 1 {
		t.Errorf("got %d, %d, %v", w.hero.Big, w.hero.Huge, w.hero.Tiles)
	}
	last := w.saved()
	for _, c := range []struct {
		call string
		want []byte
	}{{"undo", first}, {"redo", last}} {
		for range steps {
			w.do(c.call, nil)
		}
		if !bytes.Equal(w.saved(), c.want) {
			t.Errorf("after each %s the save differs", c.call)
		}
	}
}

func TestRefusedEditsChangeNothing(t *testing.T) {
	w := newWorld(t)
	w.hero.Stats.Rolls, w.hero.Bag, w.hero.Target = []int{3}, map[string]int{"rope": 2}, named[actor](w.heap, "Other")
	before := w.saved()
	for _, c := range []struct{ path, action, text, want string }{
		{"Health", "set", "101", "from 0 to 100"},
		{"Health", "set", "NaN", "out of range"},
		{"Big", "set", "1.5", `want int64, got "1.5"`},
		{"Big", "set", "9223372036854775808", "does not fit int64"},
		{"Big", "clear", "", "got nil"},
		{"Big", "add", "", "nothing can be added"},
		{"Big", "double", "", "no action"},
		{"Mood", "set", "Sad", "no member"},
		{"Born", "set", "noon", "parsing time"},
		{"Spawns", "set", "test.Nothing", "no class"},
		{"Stats", "set", "1", "want"},
		{"Stats.Seed", "set", "1", "readonly"},
		{"Stats.Rolls[0]", "set", "0", "from 1 to 20"},
		{"Stats.Rolls", "remove", "[1]", "no element"},
		{"Bag", "add", "rope", "already"},
		{"Bag", "remove", `["torch"]`, "no element"},
		{`Bag["torch"]`, "set", "1", "no key"},
		{"Target.Big", "set", "1", "another object"},
		{"Helth", "set", "1", "Health"},
	} {
		if err := w.try("edit", w.edit(c.path, c.action, c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
	if steps := ask[statusReply](w, "status", nil).Undo; len(steps) > 0 || !bytes.Equal(w.saved(), before) {
		t.Errorf("something changed, and the steps are %q", steps)
	}
}

func TestANewNumberStartsInRange(t *testing.T) {
	w := newWorld(t)
	request := w.edit("Stats.Rolls", "add", "")
	request.Start = "1"
	if w.do("edit", request); !slices.Equal(w.hero.Stats.Rolls, []int{1}) {
		t.Errorf("got %v", w.hero.Stats.Rolls)
	}
	if w.do("edit", w.edit("Dice", "add", "")); !slices.Equal(w.hero.Dice, []dice{{[2]int{4, 4}, -0.5}}) {
		t.Errorf("got %v", w.hero.Dice)
	}
}

func TestReferencesAndDeleting(t *testing.T) {
	w := newWorld(t)
	friend := named[knight](w.heap, "Friend")
	id, paths := w.id(friend), []string{"Target", "Seen", "Rival", "Extra"}
	expect := func(want link) {
		t.Helper()
		for _, path := range paths {
			if got := w.rows(w.hero)[path]; got.Kind != "reference" || got.Target != want {
				t.Errorf("%s is %+v, want %+v", path, got, want)
			}
		}
	}
	for _, path := range paths {
		w.do("edit", editRequest{place: place{w.id(w.hero), path}, Action: "link", Target: id})
	}
	w.hero.Squad = []*actor{&friend.actor, &friend.actor, w.hero}
	w.do("delete", objectRequest{id})
	w.do("collect", nil)
	if top, target := ask[*listing](w, "tree", nil), w.rows(w.hero)["Target"].Target; strings.Contains(names(top), "Friend") || target.ID != 0 {
		t.Errorf("after deleting, the top is %q and Target is %+v", names(top), target)
	}
	if w.do("edit", w.edit("Squad", "remove", "[0]")); !slices.Equal(w.hero.Squad, []*actor{nil, w.hero}) {
		t.Errorf("the squad is %v", w.hero.Squad)
	}
	w.do("undo", nil)
	w.do("undo", nil)
	expect(link{id, "Friend", knightClass.Name()})
	if w.hero.Squad[1] != &friend.actor {
		t.Error("undoing lost a member of the squad")
	}
	for _, path := range paths {
		w.do("edit", w.edit(path, "clear", ""))
	}
	expect(link{})
	w.hero.Squad = nil
	journal := ask[*listing](w, "search", searchRequest{Text: "UndoHistory"}).Nodes[0]
	if err := w.try("delete", objectRequest{journal.ID}); err == nil {
		t.Error("the history was deleted")
	}
	w.do("forget", nil)
	if w.do("collect", nil); uobject.IsValid(friend) {
		t.Error("a cleared history keeps it alive")
	}
}

func TestLongValuesArePaged(t *testing.T) {
	w := newWorld(t)
	w.hero.Data, w.hero.Scores, w.hero.Note = make([]byte, 1<<20), map[int]int{}, strings.Repeat("é", maxText)
	for i := range 5000 {
		w.hero.Scores[i] = -i
	}
	for offset, first := range map[uint32]int{0: 0, 1234: 1234, math.MaxUint32: 4950} {
		for _, r := range ask[detailsReply](w, "details", detailsRequest{w.id(w.hero), map[string]uint32{"Scores": offset}}).Rows {
			if r.Path == "Scores" && !slices.EqualFunc(r.Rows, make([]int, pageSize), func(r *row, _ int) bool {
				first++
				return r.Name == strconv.Itoa(first-1) && r.Text == strconv.Itoa(1-first)
			}) {
				t.Errorf("at offset %d, the %d rows go wrong at key %d", offset, len(r.Rows), first-1)
			}
		}
	}
	rows := w.rows(w.hero, "Data")
	if data := rows["Data"]; data.Total != 1<<20 || len(data.Rows) != pageSize || len(data.Text) > 2*maxSummary {
		t.Errorf("Data has %d of %d rows, and the text %q", len(data.Rows), data.Total, data.Text)
	}
	if note := rows["Note"]; !note.Locked || len(note.Text) > maxText+len("…") {
		t.Errorf("a cut text of %d bytes can be edited: %v", len(note.Text), !note.Locked)
	}
}

func TestWhatIsNotEnteredOrEdited(t *testing.T) {
	w := newWorld(t)
	w.hero.Loop = new(loop)
	w.hero.Loop.Next, w.hero.Mood, w.hero.Target = w.hero.Loop, 9, uobject.New[actor](uobject.NewHeap())
	w.hero.Odd, w.hero.Service, w.hero.Shared = map[hidden]int{{1}: 1, {2}: 2}, &stats{}, map[int]int{1: 1}
	w.hero.Moods = map[mood]int{9: 1}
	rows := w.rows(w.hero, "Loop", "Loop.Next", "Moods", "Odd", "Service", "Shared", "Stats")
	for _, path := range []string{"Moods[#0]", "Odd[#1]", "Service", "Shared", "Status", "Died", "Stats.Seed"} {
		if r := rows[path]; r == nil || !r.Locked || r.Rows != nil {
			t.Errorf("%s is %+v", path, r)
		}
	}
	if rows["Loop.Next.Next"] == nil || rows["Mood"].Text != "9" || rows["Target"].Target.Name != "(in another heap)" {
		t.Errorf("got %+v, %+v and %+v", rows["Loop.Next.Next"], rows["Mood"], rows["Target"])
	}
}

func TestScriptClasses(t *testing.T) {
	w := newWorld(t)
	vm, err := script.New(w.heap)
	if err == nil {
		err = vm.Run("imp.lua", `class("test.Imp", "test.Actor", { Spite = prop("int", 2, "max=9"), Twin = prop("test.Imp") })`)
	}
	if err != nil {
		t.Fatal(err)
	}
	imp, err := uobject.NewOf(w.heap.FindClass("test.Imp"), w.heap)
	if err != nil {
		t.Fatal(err)
	}
	w.do("edit", editRequest{place: place{w.id(imp), "Spite"}, Action: "set", Text: "7"})
	if r := w.rows(imp)["Spite"]; r.Text != "7" || r.Max != "9" || r.Owner != "test.Imp" {
		t.Errorf("got %+v", r)
	}
	if w.do("undo", nil); w.rows(imp)["Spite"].Text != "2" {
		t.Error("undoing did not restore the default")
	}
	if got := ask[*listing](w, "search", searchRequest{For: &place{w.id(imp), "Twin"}}); names(got) != imp.UObject().Name() {
		t.Errorf("a reference to a script class can hold %q", names(got))
	}
	if !slices.ContainsFunc(ask[[]classInfo](w, "classes", nil), func(c classInfo) bool {
		return c.Name == "test.Imp" && c.Objects == 1 && slices.Equal(c.Marks, []string{"script"})
	}) {
		t.Error("the script class is not listed")
	}
}

func TestAnEditCopiesOnlyItsProperty(t *testing.T) {
	w := newWorld(t)
	w.hero.Touchy.Armed = true // a copy of it would panic
	w.hero.Stats.Rolls = []int{3}
	w.do("edit", w.edit(" Stats .Rolls[0]", "set", "4"))
	if w.do("undo", nil); w.hero.Stats.Rolls[0] != 3 {
		t.Errorf("undoing gave %v", w.hero.Stats.Rolls)
	}
}
