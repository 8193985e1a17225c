package inspect

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type (
	guarded struct {
		sync.Mutex
		Count int
	}
	order struct {
		Name  string
		Steps []int
	}

	machine struct {
		uobject.Object
		Own      *guarded    `uprop:"transient,traced"`
		Service  *guarded    `uprop:"transient"`
		Theirs   map[int]int `uprop:"shared"`
		Operator *actor      `uprop:"shared"`
		Loose    any         `uprop:"transient"`

		Cooldown time.Duration `uprop:"min=0,max=60000000000"`
		Waves    map[time.Duration]int
		Ratio    float32 `uprop:"max=0.7"`
		Queue    []int
		Orders   []order
		Plans    []*order
		Crew     []*actor
		Slots    [2]int
		Ranks    map[*actor]int
		Moods    map[mood]int
		Faults   []touchy
	}
)

func (*machine) Start(speed float32, crew ...*actor) (int, error) { return 0, nil }

var machineClass = uclass.Register[machine]("test.Machine", uobject.ObjectClass, uclass.Functions("Start"))

func newMachine(t *testing.T) (*world, *machine) {
	w := newWorld(t)
	m := named[machine](w.heap, "Machine")
	w.heap.AddRoot(m)
	return w, m
}

func (w *world) editOf(obj uobject.Any, path, action, text string) editRequest {
	return editRequest{place: place{w.id(obj), path}, Action: action, Text: text}
}

func (w *world) refused(call string, request any, want string) {
	w.Helper()
	if err := w.try(call, request); err == nil || !strings.Contains(err.Error(), want) {
		w.Errorf("%s %+v: got %v, want %q", call, request, err, want)
	}
}

func TestTracedAndSharedDecideWhatIsOpened(t *testing.T) {
	w, m := newMachine(t)
	m.Own, m.Service, m.Theirs, m.Operator = &guarded{Count: 3}, &guarded{}, map[int]int{1: 1}, w.hero
	rows := w.rows(m, "Own", "Service", "Theirs")
	if count := rows["Own.Count"]; count == nil || count.Text != "3" || !slices.Contains(rows["Own"].Flags, "traced") {
		t.Errorf("the traced one is %+v", rows["Own"])
	}
	if r := rows["Service"]; !r.Locked || r.Rows != nil {
		t.Errorf("the service is %+v", r)
	}
	if r := rows["Theirs"]; r.Text != "(shared)" || !r.Locked || !slices.Contains(r.Flags, "shared") {
		t.Errorf("the shared one is %+v", r)
	}
	if r := rows["Operator"]; r.Target.Name != "Hero" {
		t.Errorf("a shared reference is %+v", r)
	}
	w.do("edit", w.editOf(m, "Own.Count", "set", "4"))
	w.do("undo", nil)
	if m.Own.Count != 3 {
		t.Errorf("undoing gave %d", m.Own.Count)
	}
}

func TestKeysComeInTheOneOrderAndLeadBack(t *testing.T) {
	w, m := newMachine(t)
	m.Ranks, m.Moods = map[*actor]int{}, map[mood]int{1: 5, 0: 6}
	var want []string
	for i := range 3 * pageSize {
		a := uobject.New[actor](m)
		m.Ranks[a] = i
		want = append(want, a.Name())
	}
	var got []string
	for offset := uint32(0); offset < 3*pageSize; offset += pageSize {
		for _, r := range ask[detailsReply](w, "details", detailsRequest{w.id(m), map[string]uint32{"Ranks": offset}}).Rows {
			for _, entry := range r.Rows {
				if rank, err := uobject.Get(m, entry.Path); err != nil || rank != len(got) {
					t.Fatalf("%s is %v: %v", entry.Path, rank, err)
				}
				got = append(got, entry.Name)
			}
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want the oldest first", got)
	}
	w.do("edit", w.editOf(m, "Moods", "remove", `["Angry"]`))
	if r := w.rows(m, "Moods")["Moods"]; len(r.Rows) != 1 || r.Rows[0].Path != `Moods["Calm"]` {
		t.Errorf("got %+v", r.Rows)
	}
}

func TestDurationsAreShownAndTypedWithUnits(t *testing.T) {
	w, m := newMachine(t)
	w.do("edit", w.editOf(m, "Cooldown", "set", "1.5s"))
	w.do("edit", w.editOf(m, "Waves", "add", "2m"))
	rows := w.rows(m, "Waves")
	if r := rows["Cooldown"]; m.Cooldown != 1500*time.Millisecond || r.Text != "1.5s" || r.Min != "0s" || r.Max != "1m0s" {
		t.Errorf("got %v and %+v", m.Cooldown, r)
	}
	if entries := rows["Waves"].Rows; !maps.Equal(m.Waves, map[time.Duration]int{2 * time.Minute: 0}) || entries[0].Name != "2m0s" || entries[0].Locked {
		t.Errorf("got %v and %+v", m.Waves, entries[0])
	}
	w.refused("edit", w.editOf(m, "Cooldown", "set", "2h"), "2h0m0s is out of range: Cooldown is from 0s to 1m0s")
	w.refused("edit", w.editOf(m, "Cooldown", "set", "soon"), "want a duration")
}

func TestARefusalQuotesTheNumberAsTyped(t *testing.T) {
	w, m := newMachine(t)
	w.refused("edit", w.editOf(m, "Ratio", "set", "0.71"), "Ratio: 0.71 is out of range: Ratio is at most 0.7")
}

func TestAnEmptyKeyMustBeQuoted(t *testing.T) {
	w := newWorld(t)
	w.refused("edit", w.edit("Bag", "add", " "), "type the new key")
	request := w.edit("Bag", "add", `""`)
	request.Quoted = true
	w.do("edit", request)
	if !maps.Equal(w.hero.Bag, map[string]int{"": 0}) {
		t.Errorf("got %v", w.hero.Bag)
	}
}

func TestABadElementSpoilsOnlyItsRow(t *testing.T) {
	w, m := newMachine(t)
	m.Faults = []touchy{{}, {Armed: true}}
	rows := w.rows(m, "Faults")
	if rows["Faults"].Error != "" || rows["Faults[0]"].Locked || rows["Faults[1]"].Error != "panic: touched" {
		t.Errorf("got %+v, %+v and %+v", rows["Faults"], rows["Faults[0]"], rows["Faults[1]"])
	}
}

func TestASliceInAnInterfaceGrowsAndShrinks(t *testing.T) {
	w, m := newMachine(t)
	m.Loose = []int{1, 2}
	w.do("edit", w.editOf(m, "Loose", "add", ""))
	w.do("edit", w.editOf(m, "Loose", "remove", "[0]"))
	if !slices.Equal(m.Loose.([]int), []int{2, 2}) {
		t.Errorf("got %v", m.Loose)
	}
}

func TestUndoLeavesTheGamesChangesBesideAnEdit(t *testing.T) {
	w := newWorld(t)
	w.hero.Bag, w.hero.Stats.Rolls = map[string]int{"rope": 1, "torch": 2}, []int{1, 2}
	w.do("edit", w.edit(`Bag["rope"]`, "set", "5"))
	w.do("edit", w.edit("Bag", "remove", `["torch"]`))
	w.do("edit", w.edit("Stats.Rolls[0]", "set", "9"))
	w.hero.Bag["sword"], w.hero.Stats.Rolls[1] = 1, 7
	for range 3 {
		w.do("undo", nil)
	}
	if !maps.Equal(w.hero.Bag, map[string]int{"rope": 1, "torch": 2, "sword": 1}) || !slices.Equal(w.hero.Stats.Rolls, []int{1, 7}) {
		t.Errorf("got %v and %v", w.hero.Bag, w.hero.Stats.Rolls)
	}
}

func TestALongSliceGrowsAndShrinksWithUndo(t *testing.T) {
	w, m := newMachine(t)
	for i := range 2 * longSlice {
		m.Queue = append(m.Queue, i)
	}
	before := m.Queue
	w.do("edit", w.editOf(m, "Queue", "remove", "[7]"))
	w.do("edit", w.editOf(m, "Queue", "add", ""))
	if want := slices.Concat(before[:7], before[8:], []int{2*longSlice - 1}); !slices.Equal(m.Queue, want) || before[7] != 7 {
		t.Errorf("it begins %v, and the game's copy %v", m.Queue[:9], before[:9])
	}
	w.do("undo", nil)
	w.do("undo", nil)
	if !slices.Equal(m.Queue, before) {
		t.Errorf("undone, it begins %v and has %d", m.Queue[:9], len(m.Queue))
	}
}
