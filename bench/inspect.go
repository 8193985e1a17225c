package main

import (
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"time"

	"github.com/marrow/marrow/editor/inspect"
	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

func init() { suites["inspect"] = benchInspect }

type inspectedLevel struct {
	uobject.Object
	Depth  int
	Actors []*inspectedActor
	ByID   map[int]*inspectedActor
}

type inspectedActor struct {
	uobject.Object
	Health int
}

var (
	_ = uclass.Register[inspectedLevel]("bench.Level", uobject.ObjectClass)
	_ = uclass.Register[inspectedActor]("bench.Inspected", uobject.ObjectClass)
)

// What a game feels of a request is its longest Poll, so that is set against
// a frame. The time in all is the sum of its Polls.
func benchInspect(t *table) {
	heap := uobject.NewHeap()
	level := uobject.New[inspectedLevel](heap)
	heap.AddRoot(level)
	level.ByID = map[int]*inspectedActor{}
	for i := range scaled(1_000_000) {
		level.Actors = append(level.Actors, uobject.New[inspectedActor](level))
		level.ByID[i] = level.Actors[i]
	}
	inspector := inspect.New(heap, gc.New(heap), nil)
	defer inspector.Close()
	idOf := func(obj uobject.Any) int64 {
		var found struct{ Nodes []struct{ ID int64 } }
		reply, _, _ := askInspector(inspector, "search", fmt.Sprintf(`{"text": %q}`, obj.UObject().Path()))
		check(json.Unmarshal(reply, &found))
		return found.Nodes[0].ID
	}
	levelID, lastID, middle := idOf(level), idOf(level.Actors[len(level.Actors)-1]), len(level.Actors)/2

	for _, c := range []struct{ name, call, request string }{
		{"a page of the tree", "tree", fmt.Sprintf(`{"open": {"%d": 0}}`, levelID)},
		{"the middle page of the tree", "tree", fmt.Sprintf(`{"open": {"%d": %d}}`, levelID, middle)},
		{"a search that finds nothing", "search", `{"text": "dragon"}`},
		{"a page of a slice of them", "details", fmt.Sprintf(`{"id": %d, "open": {"Actors": %d}}`, levelID, middle)},
		{"a page of a map of them", "details", fmt.Sprintf(`{"id": %d, "open": {"ByID": 0}}`, levelID)},
		{"the class tree", "classes", `{}`},
		{"an edit of one", "edit", fmt.Sprintf(`{"id": %d, "path": "Health", "action": "set", "text": "1"}`, lastID)},
		{"an edit of a number beside the slice and the map", "edit", fmt.Sprintf(`{"id": %d, "path": "Depth", "action": "set", "text": "1"}`, levelID)},
		{"an edit of one element of the slice", "edit", fmt.Sprintf(`{"id": %d, "path": "Actors[0]", "action": "clear"}`, levelID)},
		{"an edit of one entry of the map", "edit", fmt.Sprintf(`{"id": %d, "path": "ByID[7]", "action": "clear"}`, levelID)},
		{"removing one entry of the map", "edit", fmt.Sprintf(`{"id": %d, "path": "ByID", "action": "remove", "text": "[7]"}`, levelID)},
		{"adding to the slice", "edit", fmt.Sprintf(`{"id": %d, "path": "Actors", "action": "add"}`, levelID)},
		{"removing the middle of the slice", "edit", fmt.Sprintf(`{"id": %d, "path": "Actors", "action": "remove", "text": "[%d]"}`, levelID, middle)},
		{"why one is alive", "why", fmt.Sprintf(`{"id": %d}`, lastID)},
	} {
		runtime.GC()
		var longest, total []float64
		for range 3 {
			_, most, sum := askInspector(inspector, c.call, c.request)
			longest, total = append(longest, float64(most)), append(total, float64(sum))
			if c.call == "edit" { // so that the next one changes something too
				askInspector(inspector, "undo", `{}`)
				askInspector(inspector, "forget", `{}`)
			}
		}
		name := fmt.Sprintf("%d objects, %s: longest Poll (%s in all)", len(level.Actors), c.name, nanoseconds(percentile(total, 0.5)))
		t.add(row{name, "a frame at 60 Hz", 0.25}, percentile(longest, 0.5), float64(time.Second/60), nanoseconds)
	}
	const polls = 100_000
	t.note("a Poll with no request", nanoseconds(turns(5, contender{run: func() {
		for range polls {
			inspector.Poll()
		}
	}})[0]/polls))
}

// askInspector makes a request as the page does, and polls until it is answered.
func askInspector(inspector *inspect.Inspector, call, body string) (reply []byte, longest, total time.Duration) {
	request := httptest.NewRequest(http.MethodPost, "http://localhost/?call="+call, strings.NewReader(body))
	request.RemoteAddr = "127.0.0.1:1"
	response, done := httptest.NewRecorder(), make(chan struct{})
	go func() {
		defer close(done)
		inspector.ServeHTTP(response, request)
	}()
	for {
		select {
		case <-inspector.Ready():
			start := time.Now()
			inspector.Poll()
			elapsed := time.Since(start)
			longest, total = max(longest, elapsed), total+elapsed
		case <-done:
			if response.Code != http.StatusOK {
				log.Panicf("%s: %s", call, response.Body)
			}
			return response.Body.Bytes(), longest, total
		}
	}
}
