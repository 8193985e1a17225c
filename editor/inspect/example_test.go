package inspect_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/marrow/marrow/editor/inspect"
	"github.com/marrow/marrow/editor/undo"
	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/uobject"
)

func Example() {
	heap := uobject.NewHeap()
	collector := gc.New(heap)

	inspector := inspect.New(heap, collector, nil)
	defer inspector.Close()
	url, err := inspector.Listen("localhost:7070")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("the inspector is at", url)

	for range time.Tick(time.Second / 60) {
		inspector.Poll()
		collector.Step(time.Millisecond)
	}
}

// A game that blocks on input waits for the inspector too.
func ExampleInspector_Ready() {
	inspector := inspect.New(uobject.NewHeap(), nil, nil)
	defer inspector.Close()
	keys := make(chan rune, 1)
	keys <- 'q'

	for {
		select {
		case key := <-keys:
			fmt.Printf("pressed %c\n", key)
			return
		case <-inspector.Ready():
			if inspector.Poll() {
				fmt.Println("draw again")
			}
		}
	}
	// Output: pressed q
}

// A game with a server and a history of its own shares them.
func ExampleInspector_ServeHTTP() {
	heap := uobject.NewHeap()
	collector, history := gc.New(heap), undo.New(heap, 100)
	mux := http.NewServeMux()

	inspector := inspect.New(heap, collector, history)
	mux.Handle("/debug/heap", inspector)

	server := httptest.NewServer(mux)
	defer server.Close()
	response, err := http.Get(server.URL + "/debug/heap")
	if err != nil {
		log.Fatal(err)
	}
	defer response.Body.Close()
	fmt.Println(response.Status, response.Header.Get("Content-Type"))
	// Output: 200 OK text/html; charset=utf-8
}
