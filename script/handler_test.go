package script_test

import (
	"sync"
	"testing"

	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Shield struct {
	HP     int
	Broken uobject.Event[struct{}]
}

type Knight struct {
	uobject.Object
	Shield Shield
	Spare  Shield `uprop:"transient"`
	Rack   []Shield
	ByName map[string]Shield
	Heir   *Shield
	Bus    *Bus `uprop:"transient"`
	Chest  *Chest
}

// A Bus is a service: other goroutines use it, under its mutex.
type Bus struct {
	sync.Mutex
	Rang    uobject.Event[struct{}]
	Clients map[int]*Actor
}

// A Chest has a mutex too, but is saved.
type Chest struct {
	sync.Mutex `uprop:"-"`
	Items      []*Actor
}

var _ = uclass.Register[Knight]("hooks.Knight", uobject.ObjectClass)

func newKnight(w *world) *Knight {
	k := uobject.New[Knight](w.heap)
	k.Rack, k.ByName, k.Heir, k.Bus = make([]Shield, 2), map[string]Shield{"a": {}}, &Shield{}, &Bus{}
	w.must(w.vm.Set("k", k))
	w.run(`function listen(event)
		local key = spawn("game.Actor")
		event:Bind(k, function() heard = key.Health end)
	end`)
	return k
}

func TestAHandlerEndsWhenItsEventIsAssignedOver(t *testing.T) {
	for _, c := range []struct {
		event, inLua string
		inGo         func(*Knight)
	}{
		{"k.Shield.Broken", "k.Shield = {HP = 1}", func(k *Knight) { k.Shield = Shield{} }},
		{"k.Spare.Broken", "k.Spare = {}", func(k *Knight) { k.Spare = Shield{} }},
		{"k.Rack[2].Broken", "table.remove(k.Rack)", func(k *Knight) { k.Rack = nil }},
		{"k.ByName.a.Broken", "k.ByName.a = nil", func(k *Knight) { k.ByName["a"] = Shield{} }},
		{"k.Heir.Broken", "k.Heir = {}", func(k *Knight) { k.Heir = nil }},
	} {
		for _, byLua := range []bool{true, false} {
			w := newWorld(t)
			k := newKnight(w)
			w.run("listen(" + c.event + "); start(k, function(held) wait(" + c.event + ") end, spawn('game.Actor'))")
			if freed := w.collect(); freed != 0 {
				t.Errorf("%s: %d were freed while it was bound", c.event, freed)
			}
			if byLua {
				w.run(c.inLua)
			} else {
				c.inGo(k)
			}
			if freed := w.collect(); freed != 2 {
				t.Errorf("%s, by Lua %v: %d were freed", c.event, byLua, freed)
			}
		}
	}
}

func TestAHandlerFollowsItsEventAboutItsObject(t *testing.T) {
	w := newWorld(t)
	k := newKnight(w)
	w.run("listen(k.Rack[2].Broken); table.remove(k.Rack, 1); collect()")
	k.Shield, k.Rack = k.Rack[0], nil
	w.fails(w.vm.Load(files("k.Shield = {}; collect(); error('half')")), "half")
	w.collect()
	w.must(k.Shield.Broken.Broadcast(struct{}{}))
	w.expect("heard", "100")
}

func TestAHandlerOfAServiceOutlastsTheWayToIt(t *testing.T) {
	w := newWorld(t)
	k := newKnight(w)
	bus := k.Bus
	w.run("listen(k.Bus.Rang)")
	k.Bus = nil
	w.collect()
	w.must(bus.Rang.Broadcast(struct{}{}))
	w.expect("heard", "100")
}

func TestTheCollectorSkipsAServiceThatLuaHolds(t *testing.T) {
	for _, hold := range []string{"svc = given", "svc = get()", "svc = given.Clients", "svc = list"} {
		w := newWorld(t)
		bus := newKnight(w).Bus
		bus.Clients = map[int]*Actor{1: uobject.New[Actor](w.heap)}
		w.must(w.vm.Set("given", bus))
		w.must(w.vm.Set("list", []any{bus}))
		w.must(w.vm.Set("get", func() *Bus { return bus }))
		w.run(hold)
		if freed := w.collect(); freed != 1 || bus.Clients[1] == nil {
			t.Errorf("%s: the collector went behind the mutex, and freed %d", hold, freed)
		}
	}
}

func TestLuaKeepsWhatItCopiedFromASavedProperty(t *testing.T) {
	w := newWorld(t)
	k := newKnight(w)
	k.Chest = &Chest{Items: []*Actor{uobject.New[Actor](w.heap)}}
	w.fails(w.vm.Load(files("k.Chest = nil; collect(); error('half')")), "half")
	w.run("kept = copy(k.Chest); k.Chest = nil; collect()")
	w.expect("isvalid(kept.Items[1])", "true")
}
