package script_test

import (
	"io"
	"testing"

	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Ledger struct {
	uobject.Object
	Saved   map[any]int
	Nested  map[struct{ Of any }]int
	Scratch map[any]int `uprop:"transient"`
}

var _ = uclass.Register[Ledger]("test.Ledger", uobject.ObjectClass)

func TestKeysThatAreInterfaces(t *testing.T) {
	w := newWorld(t)
	ledger := uobject.New[Ledger](w.heap)
	w.must(w.vm.Set("l", ledger))
	for source, want := range map[string]string{
		`l.Scratch[{}] = 1`:      "can't be a key",
		`return l.Scratch[{}]`:   "can't be a key",
		`l.Scratch = {[{}] = 1}`: "can't be a key",
		`l.Nested[{Of={}}] = 1`:  "can't be a key",
		`l.Saved.x = 1`:          "which a save can hold",
		`l.Saved = {x = 1}`:      "which a save can hold",
		`l.Nested[{Of=1}] = 1`:   "which a save can hold",
	} {
		w.fails(w.vm.Run("test", source), want)
	}
	w.run(`l.Scratch.x = 1; l.Saved[l] = 2; l.Saved.x = nil; assert(l.Saved.x == nil)`)
	if ledger.Scratch["x"] != 1 || ledger.Saved[ledger] != 2 {
		t.Errorf("got %v and %v", ledger.Scratch, ledger.Saved)
	}
	w.must(serialize.Save(io.Discard, ledger))
}
