package prefab_test

import (
	"fmt"
	"io/fs"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/prefab"
	"github.com/marrow/marrow/script"
	"github.com/marrow/marrow/uobject"
)

func lua(source string) fstest.MapFS { return fstest.MapFS{"orc.lua": {Data: []byte(source)}} }

func orcSource(rage int, more string) fstest.MapFS {
	return lua(fmt.Sprintf(`class("mod.Orc", "test.Thing", { %s Rage = prop("int", %d) })`, more, rage))
}

func scripted(c content, source fs.FS) (session, *script.VM) {
	s := c.open()
	vm := must(script.New(s.Heap))
	do(vm.Load(source))
	return s, vm
}

// orcs makes "/Orc", of a script's class, and "/Camp", which places one as it is, one that is pinned, and a chief.
func orcs(t *testing.T) content {
	c := content(t.TempDir())
	s, _ := scripted(c, orcSource(1, ""))
	orc := must(uobject.NewOf(s.FindClass("mod.Orc"), s.Heap))
	do(s.store.Adopt(orc, "/Orc"))
	do(s.store.Save(orc))
	camp := must(asset.Create[Thing](s.store, "/Camp"))
	place(camp, "/Orc", "Plain")
	do(prefab.Pin(place(camp, "/Orc", "Pinned"), "Rage"))
	do(uobject.Set(place(camp, "/Orc", "Chief"), "Rage", 9))
	do(s.store.Save(camp))
	return c
}

func rages(camp *Thing) string {
	var all []any
	for _, orc := range camp.Parts {
		all = append(all, must(uobject.Get(orc, "Rage")))
	}
	return fmt.Sprint(all)
}

func TestReloadedDefaultIsFollowedAndIsNoOverride(t *testing.T) {
	c := orcs(t)
	s, vm := scripted(c, orcSource(1, ""))
	running, camp, orc := s.instance("/Camp"), s.asset("/Camp"), s.asset("/Orc")
	do(vm.Load(orcSource(2, `Mana = prop("int", 5),`)))
	later, report, err := prefab.New[Thing](s.Heap, "/Camp", "")
	wantWords(t, must(report, err), "Mana: added")
	same(t, []string{rages(running), rages(camp), rages(later)}, slices.Repeat([]string{"[2 1 9]"}, 3))
	same(t, fmt.Sprint(must(uobject.Get(orc, "Rage"))), "2")
	wantOverrides(t, at(running, "Plain"))
	wantOverrides(t, at(camp, "Plain"))
	do(s.store.Save(camp))
	do(s.store.Save(orc))
	file := save(running)

	s, _ = scripted(c, orcSource(3, `Mana = prop("int", 5),`))
	same(t, rages(clean(s.load(file))), "[3 1 9]")
}

func TestInstanceOfAnUnknownClassSavesBack(t *testing.T) {
	c := orcs(t)
	s, _ := scripted(c, orcSource(1, ""))
	camp := s.instance("/Camp")
	do(uobject.Set(at(camp, "Plain"), "Rage", 4))
	camp, report, err := c.open().load(save(camp))
	wantWords(t, must(report, err), "placeholder")
	at(camp, "Plain").HP = 6
	camp = clean(s.load(save(camp)))
	holds(t, rages(camp) == "[4 1 9]" && at(camp, "Plain").HP == 6, rages(camp))
	wantOverrides(t, at(camp, "Chief"))
}
