package uobject_test

import (
	"testing"

	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/uobject"
)

func killTheGoblin(goblin uobject.Any) { uobject.Destroy(goblin) }

func TestTheErrorForADeadObjectSaysHowItDied(t *testing.T) {
	heap := uobject.NewHeap()
	goblin, dropped := must(uobject.NewNamed[Actor](heap, "Goblin")), uobject.New[Actor](heap)
	part := uobject.New[Actor](goblin)
	killTheGoblin(goblin)
	collector := gc.New(heap)
	collector.Collect()
	late := uobject.New[Actor](heap)
	collector.Collect()
	want := map[*Actor]string{goblin: "it was destroyed (", part: "it was destroyed (", dropped: "collected as unreachable ("}
	if core.Checked {
		want = map[*Actor]string{
			goblin:  "it was destroyed by uobject_test.killTheGoblin at death_test.go:",
			part:    ", with all in Goblin",
			dropped: "collected as unreachable in collection 1, called by uobject_test.TestTheError",
			late:    "in collection 2",
		}
	}
	for obj, text := range want {
		wantError(t, uobject.Set(obj, "Health", 1), text)
	}
}
