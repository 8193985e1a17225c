package script_test

import (
	"bytes"
	"testing"
	"testing/fstest"

	"github.com/marrow/marrow/script"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Belfry struct {
	uobject.Object
	Rung   uobject.Event[int]
	Heard  int
	Ringer *uobject.Object
}

var _ = uclass.Register[Belfry]("dormant.Belfry", uobject.ObjectClass)

func ringerScript(function string) fstest.MapFS {
	return fstest.MapFS{"ringer.lua": {Data: []byte(`
		local Ringer = class("mod.Ringer", "marrow.Object")
		function Ringer:` + function + `(n) belfry.Heard = belfry.Heard + n end
		if belfry then
			belfry.Ringer = belfry.Ringer or spawn(Ringer, belfry)
			belfry.Rung:Bind(belfry.Ringer, "` + function + `")
		end`)}}
}

func TestABindingLiesDormantWithoutItsFunction(t *testing.T) {
	ok := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	heap := uobject.NewHeap()
	belfry := uobject.New[Belfry](heap)
	vm, err := script.New(heap)
	ok(err)
	ok(vm.Set("belfry", belfry))
	ok(vm.Load(ringerScript("Hear")))
	var saved, again bytes.Buffer
	ok(serialize.Save(&saved, belfry))

	ok(vm.Load(ringerScript("Listen")))
	ok(belfry.Rung.Broadcast(1))
	ok(vm.Run("ring", "belfry.Rung:Broadcast(10)"))
	if belfry.Heard != 11 {
		t.Errorf("after a rename it heard %d, want 11", belfry.Heard)
	}

	unmodded, _, err := serialize.Load[Belfry](&saved, uobject.NewHeap())
	ok(err)
	ok(unmodded.Rung.Broadcast(1))
	ok(serialize.Save(&again, unmodded))

	ok(vm.Load(ringerScript("Hear")))
	restored, _, err := serialize.Load[Belfry](&again, heap)
	ok(err)
	ok(restored.Rung.Broadcast(100))
	if belfry.Heard != 111 {
		t.Errorf("with the mod back it heard %d, want 111", belfry.Heard)
	}
}
