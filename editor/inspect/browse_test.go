package inspect

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"weak"

	"github.com/marrow/marrow/uobject"
)

func TestTreePages(t *testing.T) {
	w := newWorld(t)
	var last *uobject.Object
	for i := range 3000 {
		last = named[uobject.Object](w.hero, fmt.Sprint("n", i))
	}
	named[actor](w.heap, "Late")
	top := ask[*listing](w, "tree", treeRequest{})
	if inner := top.Nodes[0].Inner; names(top) != "Hero Late" || inner.Nodes != nil || inner.Total != lookAhead || !inner.More {
		t.Errorf("the top is %q, and the closed Hero has %+v", names(top), inner)
	}
	inner := func(offset uint32, selected objectID) *listing {
		return ask[*listing](w, "tree", treeRequest{map[objectID]uint32{w.id(w.hero): offset}, selected}).Nodes[0].Inner
	}
	if page := inner(2998, 0); names(page) != "n2998 n2999" || page.Total != 3000 || page.More {
		t.Errorf("the last page is %q of %d", names(page), page.Total)
	}
	if page := inner(9000, w.id(last)); page.Offset != 0 || !strings.HasSuffix(names(page), "n48 n49 n2999") {
		t.Errorf("past the end, and with the last selected, it is %q", names(page))
	}
}

func TestSearch(t *testing.T) {
	w := newWorld(t)
	named[knight](w.hero, "Ærin")
	rock := uobject.New[uobject.Object](w.heap)
	for _, c := range []struct{ text, reference, want string }{
		{" hER ", "", "Hero"},
		{"æRIN", "", "Ærin"},
		{"Hero", "", "Hero"},
		{"Hero.Ærin", "", "Ærin"},
		{"knight", "", "Ærin"},
		{"t#3", "", "Object#3"},
		{"is:test.Actor", "", "Hero Ærin"},
		{"nobody", "", ""},
		{"", "Target", "Hero Ærin"},
		{"", "Seen", "Hero Ærin"},
		{"", "Rival", "Ærin"},
		{"Hero", "Rival", ""},
		{"", "Extra", "Hero Ærin Object#3"},
	} {
		request := searchRequest{Text: c.text}
		if c.reference != "" {
			request.For = &place{w.id(w.hero), c.reference}
		}
		if got := names(ask[*listing](w, "search", request)); got != c.want {
			t.Errorf("%q for %q: got %q, want %q", c.text, c.reference, got, c.want)
		}
	}
	if uobject.Find[uobject.Object](w.heap, "Object#3") == rock {
		t.Error("searching stored an automatic name")
	}
}

func TestScanGoesOnWhileTheGameRuns(t *testing.T) {
	w := newWorld(t)
	var want []string
	for i := range 4 * stepSize {
		if obj := uobject.New[uobject.Object](w.hero); i%100 == 0 {
			w.heap.AddRoot(obj)
			want = append(want, obj.Name())
		}
	}
	frames := 0
	w.eachFrame = func() { frames++; w.collector.Collect() }
	var got []string
	done := make(chan error)
	go func() {
		done <- w.in.scan(t.Context(), func(obj *uobject.Object) bool {
			w.in.deadline = time.Time{}
			if slices.Contains(want, obj.Name()) {
				got = append(got, obj.Name())
			}
			return true
		})
	}()
	for {
		select {
		case <-w.in.Ready():
			w.in.Poll()
			w.eachFrame()
		case err := <-done:
			if err != nil || frames < 2 || !slices.Equal(got, want) {
				t.Errorf("in %d frames: %v, %v; want %v", frames, got, err, want)
			}
			return
		}
	}
}

func TestLookingKeepsNothingAlive(t *testing.T) {
	w := newWorld(t)
	stray := named[actor](w.heap, "Stray")
	stray.Grudge = map[*actor]int{stray: 1}
	id, memory := w.id(stray), weak.Make(stray)
	w.rows(stray, "Grudge")
	w.do("tree", treeRequest{Selected: id})
	w.do("search", searchRequest{Text: "Stray"})
	if why := ask[whyReply](w, "why", objectRequest{id}); why.Chain != nil {
		t.Errorf("it is alive by %v", why.Chain)
	}
	w.do("collect", nil)
	uobject.New[actor](w.heap) // takes its slot
	if err := w.try("details", objectRequest{id}); err == nil || err.Error() != errGone.Error() {
		t.Errorf("got %v", err)
	}
	if runtime.GC(); memory.Value() != nil {
		t.Error("Go's collector could not free it")
	}
	status := ask[statusReply](w, "status", nil)
	if c := status.Collections; len(c) != 1 || c[0].Freed != 1 || status.Samples[len(status.Samples)-1].Objects != 2 {
		t.Errorf("the status is %+v", status)
	}
}

func TestTablesStayBounded(t *testing.T) {
	w := newWorld(t)
	hero, now := w.id(w.hero), time.Now()
	for i := range 20_000 {
		obj := uobject.New[uobject.Object](w.heap)
		w.id(obj)
		uobject.Destroy(obj)
		w.in.takeSample(now.Add(time.Duration(i) * time.Second))
	}
	if len(w.in.ids.objects) > 5000 || len(w.in.samples) != samplesKept || w.id(w.hero) != hero {
		t.Errorf("%d IDs and %d samples", len(w.in.ids.objects), len(w.in.samples))
	}
}

func TestWhy(t *testing.T) {
	w := newWorld(t)
	friend := named[actor](w.heap, "Friend")
	w.hero.Squad = []*actor{nil, friend}
	why := ask[whyReply](w, "why", objectRequest{w.id(friend)})
	want := []hop{{"root", "", w.in.link(w.hero)}, {"field", "Squad[1]", w.in.link(friend)}}
	if !slices.Equal(why.Chain, want) || !slices.Equal(why.Referrers, []hop{{"field", "Squad[1]", w.in.link(w.hero)}}) {
		t.Errorf("got %+v", why)
	}
	last := w.hero
	for range 99 {
		last.Target = uobject.New[actor](w.heap)
		last = last.Target
	}
	why = ask[whyReply](w, "why", objectRequest{w.id(last)})
	if len(why.Chain)+why.Skipped != 100 || why.Chain[2*chainEnds-1].Object != w.in.link(last) {
		t.Errorf("a chain of 100 is %d and %d skipped", len(why.Chain), why.Skipped)
	}
}

func TestClasses(t *testing.T) {
	w := newWorld(t)
	uobject.New[knight](w.heap)
	uobject.New[knight](w.heap)
	classes := ask[[]classInfo](w, "classes", nil)
	got := ""
	for _, i := range classes[slices.IndexFunc(classes, func(c classInfo) bool { return c.Name == "test.Knight" })].Chain {
		got += fmt.Sprintf("%s %d %t, ", classes[i].Name, classes[i].Objects, classes[i].CastFlag != "")
	}
	if want := "marrow.Object 0 false, test.Actor 1 true, test.Knight 2 false, "; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
