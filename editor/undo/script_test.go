package undo_test

import (
	"bytes"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/marrow/marrow/editor/undo"
	"github.com/marrow/marrow/script"
	"github.com/marrow/marrow/uobject"
)

// A scripted fixture has the globals root and, inside a step, modify, add and delete.
type scripted struct {
	*fixture
	vm *script.VM
}

const goblinProperties = `Anger = prop("int", 1), Loot = prop("[]string"), Chief = prop("mod.Goblin"), Called = prop("Event[int]")`

func newScripted(t *testing.T) scripted {
	f := newFixture(t, 10)
	vm, err := script.New(f.heap)
	f.ok(err, vm.Set("root", f.root))
	s := scripted{f, vm}
	s.load(goblinProperties)
	return s
}

func (s scripted) load(properties string) {
	s.Helper()
	s.ok(s.vm.Load(fstest.MapFS{"goblin.lua": {Data: []byte(`class("mod.Goblin", "undo.Node", {` + properties + `})`)}}))
}

func (s scripted) run(source string) { s.Helper(); s.ok(s.vm.Run("test", source)); s.collect() }

func (s scripted) step(source string) {
	s.Helper()
	s.do(source, func(tx *undo.Transaction) {
		s.ok(s.vm.Set("modify", tx.Modify), s.vm.Set("add", tx.Add), s.vm.Set("delete", tx.Delete))
		s.run(source)
	})
}

const spawnGoblin = `local g = spawn("mod.Goblin", root); add(g); modify(root); table.insert(root.Links, g); `

func TestScriptClassesGiveBackEverySave(t *testing.T) {
	s := newScripted(t)
	saves := [][]byte{s.save()}
	for i, source := range []string{
		spawnGoblin + `g.Anger = 3`,
		spawnGoblin + `g.Chief = root.Links[1]`,
		`local g = root.Links[2]; modify(g); g.Health, g.Anger = 4, 9; table.insert(g.Loot, "key"); g.Called:Bind(root, "Hear")`,
		`delete(root.Links[1])`,
		`local g = root.Links[2]; modify(g); g.Loot[1], g.Chief = "gem", g`,
	} {
		s.step(source)
		saves = append(saves, s.save())
		s.want(!bytes.Equal(saves[i], saves[i+1]), "a step that shows in the save")
		s.load(goblinProperties + strings.Repeat(" ", i+1))
	}
	for i := len(saves) - 2; i >= 0; i-- {
		s.ok(s.history.Undo())
		s.collect()
		s.want(bytes.Equal(s.save(), saves[i]), "the earlier save after an undo")
	}
	for _, save := range saves[1:] {
		s.ok(s.history.Redo())
		s.collect()
		s.want(bytes.Equal(s.save(), save), "the later save after a redo")
	}
}

func TestStepsFollowAReload(t *testing.T) {
	s := newScripted(t)
	s.step(spawnGoblin + `g.Anger, g.mood = 3, "sour"; start(g, function() wait(1); woke = true end)`)
	s.step(`local g = root.Links[1]; modify(g); g.Anger, g.Loot, g.Health = 5, {"key"}, 2`)
	s.step(`delete(root.Links[1])`)
	s.load(`Rage = prop("number", 0, "was=Anger"), Size = prop("int", 7)`)
	s.ok(s.vm.Advance(time.Minute))
	s.run(`assert(not woke and not root.Links[1])`)

	s.ok(s.history.Undo(), s.vm.Advance(0))
	s.run(`local g = root.Links[1]; assert(woke and g.Rage == 5 and g.Size == 7 and g.mood == "sour")`)
	err := s.history.Undo()
	s.want(err != nil && strings.Contains(err.Error(), "Loot: the property has been removed") && strings.Count(err.Error(), "Swap") == 1,
		"an error for the removed property alone")
	s.run(`local g = root.Links[1]; assert(g.Rage == 3 and g.Health == 0)`)

	goblin := s.root.Links[0]
	s.ok(s.history.Undo())
	s.history.Clear()
	s.collect()
	s.want(!uobject.IsValid(goblin) && s.heap.Len() == 2, "only the root and the history left")
}
