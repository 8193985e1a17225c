package script_test

import (
	"math"
	"testing"

	"github.com/marrow/marrow/uobject"
)

// The VM reads and writes a float64 itself once an instruction has run, so each case runs twice.
func TestNumbersKeepTheRulesOnceCached(t *testing.T) {
	w := newWorld(t)
	const functions = `function get(c) return c.Mana end function set(c, v) c.Mana = v end c = c or spawn(C) `
	declare := func(props string) string { return `C = class("m.C", "game.Actor", {` + props + `}) ` + functions }
	w.load(declare(`Mana = prop("number", 5)`))
	w.run("oldGet, oldSet = get, set; set(c, 6); set(c, get(c) + get(c))")
	w.fails(w.vm.Load(files(`oldSet(c, 1); oldSet(c, 2); error("no")`)), "no")
	w.expect("get(c), get(c)", "12 12")

	w.load(declare(`First = prop("string"), Mana = prop("number", 5, "max=20")`))
	w.expect("oldGet(c), oldGet(c), (pcall(oldSet, c, 21)), (pcall(oldSet, c, 21))", "12 12 false false")

	w.load(declare(`Mana = prop("number")`))
	w.run("get(c); get(c); set(c, 1); set(c, 1)")
	w.must(uobject.Set(w.actor("c"), "Mana", math.Float64frombits(math.MaxUint64-5)))
	w.expect("type(get(c)), get(c)", "number nan")

	w.run("set(c, 1); destroy(c)")
	w.fails(w.vm.Run("x", "get(c)"), "not alive")
	w.fails(w.vm.Run("x", "set(c, 1)"), "not alive")
}
