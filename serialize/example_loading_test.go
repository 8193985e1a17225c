package serialize_test

import (
	"fmt"
	"log"
	"time"

	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

func ExampleBegin() {
	file, heap := saved(uobject.New[Hero](uobject.NewHeap())), uobject.NewHeap()
	drawFrame := func(progress float64) {}

	loading := serialize.Begin[Hero](file, heap)
	for !loading.Step(time.Millisecond) {
		drawFrame(loading.Progress())
	}
	hero, report, err := loading.Result()
	if err != nil {
		log.Fatal(err)
	}
	heap.AddRoot(hero)
	fmt.Println(hero.Health, len(report.Entries), loading.Progress())
	// Output: 100 0 1
}

func ExampleLoading_Cancel() {
	file, heap := saved(uobject.New[Hero](uobject.NewHeap())), uobject.NewHeap()

	loading := serialize.Begin[Hero](file, heap)
	loading.Cancel() // the player has turned back
	_, _, err := loading.Result()
	fmt.Println(err)
	// Output: serialize: load: it was cancelled
}
