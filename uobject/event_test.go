package uobject_test

import (
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/marrow/marrow/uobject"
)

func ExampleEvent() {
	heap := uobject.NewHeap()
	gun, spare := uobject.New[Gun](heap), uobject.New[Gun](heap)
	err := errors.Join(
		gun.Fired.Bind(gun, func(rounds int) { fmt.Println("fired", rounds) }),
		gun.Fired.BindFunction(spare, "Load"),
		gun.Fired.Broadcast(3))
	uobject.Destroy(spare)
	_ = gun.Fired.Broadcast(4)
	fmt.Println(spare.Ammo, err)
	// Output:
	// fired 3
	// fired 4
	// 3 <nil>
}

func TestEventChangedDuringBroadcast(t *testing.T) {
	heap := uobject.NewHeap()
	gun := func() *Gun { return uobject.New[Gun](heap) }
	source, a, b, c, d := gun(), gun(), gun(), gun(), gun()
	calls := ""
	note := func(name string) func(int) { return func(int) { calls += name } }
	err := errors.Join(source.Fired.Bind(a, func(int) {
		source.Fired.Unbind(a)
		uobject.Destroy(b)
		_ = source.Fired.Bind(d, note("D"))
		calls += "A"
	}), source.Fired.Bind(b, note("B")), source.Fired.Bind(c, note("C")), source.Fired.Broadcast(0), source.Fired.Broadcast(0))
	if err != nil || calls != "ACCD" {
		t.Errorf("%s, %v", calls, err)
	}
}

func TestEventBindingsByName(t *testing.T) {
	heap := uobject.NewHeap()
	gun := uobject.New[Gun](heap)
	if gun.Fired.BindFunction(gun, "Take") == nil || gun.Fired.BindFunction(gun, "Missing") == nil ||
		gun.Fired.BindFunction(nil, "Load") == nil || gun.Fired.Bind(gun, nil) == nil {
		t.Error("a bad binding was taken")
	}
	for _, name := range []string{"Jam", "Load", "Load"} {
		if err := gun.Fired.BindFunction(gun, name); err != nil {
			t.Fatal(err)
		}
	}
	twin, err := uobject.Duplicate(gun, heap)
	if err != nil {
		t.Fatal(err)
	}
	if err := twin.Fired.Broadcast(2); !errors.Is(err, io.ErrNoProgress) || twin.Ammo != 2 || gun.Ammo != 0 {
		t.Errorf("the copy has %d and the original %d; %v", twin.Ammo, gun.Ammo, err)
	}
}

func TestBroadcastToClosuresAllocatesNothing(t *testing.T) {
	gun := uobject.New[Gun](uobject.NewHeap())
	_ = gun.Fired.Bind(gun, func(int) {})
	if n := testing.AllocsPerRun(100, func() { _ = gun.Fired.Broadcast(1000) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
