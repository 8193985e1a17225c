package inspect

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/marrow/marrow/uobject"
)

// seenOn returns what the page sends with an edit of the row at path.
func (w *world) seenOn(obj uobject.Any, path string, open ...string) (seen []seenElement) {
	rows := w.rows(obj, open...)
	for end := range len(path) + 1 {
		if r := rows[path[:end]]; r != nil && r.Seen.Hash != "" {
			seen = append(seen, r.Seen)
		}
	}
	return seen
}

func TestAnEditHitsTheElementThatWasShownOrNone(t *testing.T) {
	for _, c := range []struct {
		name, path string
		meanwhile  func(*machine)
		refused    bool
	}{
		{"shifted", "Queue[0]", func(m *machine) { m.Queue = append(m.Queue[1:], 5) }, true},
		{"shifted onto its equal", "Queue[1]", func(m *machine) { m.Queue = m.Queue[1:] }, true},
		{"cut off", "Queue[3]", func(m *machine) { m.Queue = m.Queue[:3] }, true},
		{"grown", "Queue[0]", func(m *machine) { m.Queue = append(m.Queue, 5) }, false},
		{"a neighbour changed", "Queue[1]", func(m *machine) { m.Queue[0]++ }, false},
		{"structs swapped", "Orders[0].Steps[0]", func(m *machine) { slices.Reverse(m.Orders) }, true},
		{"pointers swapped", "Plans[0].Name", func(m *machine) { slices.Reverse(m.Plans) }, true},
		{"changed behind its pointer", "Plans[0].Name", func(m *machine) { m.Plans[0].Steps = []int{1} }, false},
		{"objects swapped", "Crew[0]", func(m *machine) { slices.Reverse(m.Crew) }, true},
		{"the object changed", "Crew[0]", func(m *machine) { m.Crew[0].Big++ }, false},
		{"an array's slot changed", "Slots[0]", func(m *machine) { m.Slots[0]++ }, false},
	} {
		w, m := newMachine(t)
		m.Queue, m.Crew = []int{1, 2, 2, 3}, []*actor{w.hero, uobject.New[actor](m)}
		m.Orders, m.Plans = []order{{"dig", []int{1}}, {"run", []int{1}}}, []*order{{}, {}}
		request := w.editOf(m, c.path, "set", "70")
		if c.path == "Crew[0]" {
			request.Action = "clear"
		}
		request.Seen = w.seenOn(m, c.path, "Queue", "Orders", "Orders[0]", "Orders[0].Steps", "Plans", "Plans[0]", "Crew", "Slots")
		c.meanwhile(m)
		status := w.serve(post("edit", request)).Code
		if edited := w.in.history != nil; edited == c.refused || (status == http.StatusConflict) != c.refused {
			t.Errorf("%s: status %d, and edited is %v", c.name, status, edited)
		}
	}
}

func TestARemovalSentTwiceRemovesOne(t *testing.T) {
	for _, queue := range [][]int{{1, 2, 3}, {5, 5, 5}} {
		w, m := newMachine(t)
		m.Queue = queue
		request := w.editOf(m, "Queue", "remove", "[0]")
		request.Seen = w.seenOn(m, "Queue[0]", "Queue")
		w.do("edit", request)
		w.refused("edit", request, errShifted.Error())
		if !slices.Equal(m.Queue, queue[1:]) {
			t.Errorf("%v became %v", queue, m.Queue)
		}
	}
}

func TestAnEditsReplyLetsTheNextOneThrough(t *testing.T) {
	w, m := newMachine(t)
	m.Queue = []int{1}
	request := w.editOf(m, "Queue[0]", "set", "70")
	request.Seen = w.seenOn(m, "Queue[0]", "Queue")
	request.Seen = ask[editReply](w, "edit", request).Seen
	request.Text = "75"
	w.do("edit", request)
	if m.Queue[0] != 75 {
		t.Errorf("got %v", m.Queue)
	}
}

func TestEditsJoinOnlyTheirOwnStep(t *testing.T) {
	w := newWorld(t)
	w.do("edit", w.edit("Big", "set", "1"))
	request := w.edit("Health", "set", "0") // no change, so no step to join
	for _, text := range []string{"0", "1", "1", "2", "3"} {
		request.Text = text
		request.Continue = ask[editReply](w, "edit", request).Step
	}
	w.do("undo", nil)
	if w.hero.Health != 0 || w.hero.Big != 1 {
		t.Errorf("one undo left Health %v and Big %d", w.hero.Health, w.hero.Big)
	}
}

func TestOnlyTheNamedStepIsTaken(t *testing.T) {
	w := newWorld(t)
	first := ask[editReply](w, "edit", w.edit("Big", "set", "1")).UndoStep
	second := ask[editReply](w, "edit", w.edit("Big", "set", "2")).UndoStep
	w.refused("undo", stepRequest{first}, errOtherStep.Error())
	w.do("undo", stepRequest{second})
	w.do("undo", stepRequest{first})
	w.refused("redo", stepRequest{second}, errOtherStep.Error())
	w.do("redo", stepRequest{first})
	if w.hero.Big != 1 {
		t.Errorf("got %d", w.hero.Big)
	}
}

func TestARequestThatArrivesTooLateIsNotCarriedOut(t *testing.T) {
	for until, want := range map[string]int{
		fmt.Sprint(time.Now().Add(-time.Second).UnixMilli()): http.StatusServiceUnavailable,
		fmt.Sprint(time.Now().Add(time.Hour).UnixMilli()):    http.StatusOK,
		"soon": http.StatusBadRequest,
	} {
		w := newWorld(t)
		got := w.serve(post("edit&until="+until, w.edit("Big", "set", "7"))).Code
		w.in.Poll()
		if got != want || (w.hero.Big == 7) != (want == http.StatusOK) {
			t.Errorf("until %s: status %d, and Big is %d", until, got, w.hero.Big)
		}
	}
}

// stoppedTimer is a context whose timer has yet to fire, as in a process that has just been resumed.
type stoppedTimer struct{ context.Context }

func (stoppedTimer) Deadline() (time.Time, bool) { return time.Now().Add(-time.Minute), true }

func TestPollSkipsAJobWhoseTimerIsLate(t *testing.T) {
	w := newWorld(t)
	response := w.serve(post("edit", w.edit("Big", "set", "7")).WithContext(stoppedTimer{t.Context()}))
	if response.Code != http.StatusServiceUnavailable || w.hero.Big != 0 {
		t.Errorf("status %d, and Big is %d", response.Code, w.hero.Big)
	}
}

func TestADeletedObjectKeepsItsIDAndIsListed(t *testing.T) {
	w := newWorld(t)
	w.hero.Target = named[actor](w.hero, "Pet")
	id := w.id(w.hero.Target)
	w.do("delete", objectRequest{id})
	w.in.ids.prune()
	if got := ask[deletedReply](w, "deleted", nil); got.Total != 1 || !slices.Equal(got.Names, []string{"Pet"}) {
		t.Errorf("the deleted are %+v", got)
	}
	if got := w.rows(w.hero)["Target"].Target.Name; got != "(deleted)" {
		t.Errorf("a reference to it reads %q", got)
	}
	w.do("undo", nil)
	if got := ask[detailsReply](w, "details", detailsRequest{ID: id}); got.Name != "Pet" || ask[deletedReply](w, "deleted", nil).Total != 0 {
		t.Errorf("restored, it is %+v", got.link)
	}
}

func TestTheChartKeepsShortPeaks(t *testing.T) {
	for _, polled := range []bool{true, false} {
		w := newWorld(t)
		w.in.Poll()
		for range 1000 {
			uobject.New[uobject.Object](w.heap)
		}
		if polled {
			w.in.collector = nil
			w.in.Poll()
		}
		w.collector.Collect()
		peak := 0
		for _, s := range ask[statusReply](w, "status", nil).Samples {
			peak = max(peak, s.Peak)
		}
		if peak != 1001 {
			t.Errorf("with polled %v the peak is %d", polled, peak)
		}
	}
}

func TestSearchTakesPathsAsTheyAreShown(t *testing.T) {
	w := newWorld(t)
	level := uobject.New[actor](w.heap)
	uobject.New[knight](level)
	named[knight](named[actor](w.hero, "Pack"), "Ærin")
	for text, want := range map[string]string{
		"Actor#2.Knight#3": "Knight#3", "actor#2.knight#3": "Knight#3", "hero.pack.ærin": "Ærin", "Pack.Ærin": "Ærin",
		"Hero.Ærin": "", "Actor#2.Hero": "", "Above.Hero.Pack": "",
	} {
		if got := names(ask[*listing](w, "search", searchRequest{Text: text})); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	if uobject.Find[actor](w.heap, "Actor#2") != nil {
		t.Error("searching stored an automatic name")
	}
}

func TestHoldersAreNotLostAmongInnerObjects(t *testing.T) {
	w := newWorld(t)
	level := named[actor](w.heap, "Level")
	for range 80 {
		level.Squad = append(level.Squad, uobject.New[actor](level))
	}
	w.hero.Rival = named[knight](w.heap, "Late")
	w.hero.Target, w.hero.Rival.(*knight).Target = level, level
	why := ask[whyReply](w, "why", objectRequest{w.id(level)})
	var holders []string
	for _, h := range why.Referrers {
		holders = append(holders, h.Object.Name)
	}
	if strings.Join(holders, " ") != "Hero Late" || why.Inner != 80 || why.Total != 82 {
		t.Errorf("got %v, %d inner and %d in all", holders, why.Inner, why.Total)
	}
}

func TestFunctionsHaveSignatures(t *testing.T) {
	if got := describeClass(machineClass, nil, 0).Signatures["Start"]; got != "func(float32, ...*test.Actor) (int, error)" {
		t.Errorf("got %q", got)
	}
}

func TestWhyGoesOnWhileTheGameRuns(t *testing.T) {
	w := newWorld(t)
	friend := named[actor](w.heap, "Friend")
	w.hero.Squad = append(make([]*actor, 2_000_000), friend)
	frames := 0
	w.eachFrame = func() { frames++ }
	why := ask[whyReply](w, "why", objectRequest{w.id(friend)})
	if len(why.Chain) != 2 || why.Chain[1].Path != "Squad[2000000]" || why.Total != 1 || frames < 6 {
		t.Errorf("in %d frames: %+v", frames, why)
	}
	w.eachFrame = func() { uobject.Destroy(friend) }
	w.refused("why", objectRequest{w.id(friend)}, errGone.Error())
}
