package document_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/marrow/marrow/asset"
)

func TestPackCookedText(t *testing.T) {
	p := newProject(t)
	texts := map[string]string{
		"Plain": "class: t.Thing\nHP: 0\nParts: [A, B]\ninner:\n  A: {class: t.Lock, id: Old, Bag: {x: 1}}\n  B: {class: t.Thing, Target: A}\n",
		"Aged":  "class: t.Thing\nversions: {object: 0}\nAt: {X: 1}\nRetired: 4\n",
		"Level": `class: t.Thing
Target: Box.Lock
Parts: [Scout, Box]
inner:
  Scout:
    prefab: /Goblin
    HP: 0
    At: {Y: 5}
    Bag: {rope: 1}
    Parts: {remove: [Scout.Hat]}
    inner:
      Knife: {HP: 3, Target: Box}
      Hat: removed
  Box:
    prefab: /Chest
    Parts: {add: [Box.Gem]}
    inner:
      Gem: {class: t.Thing}
`}
	for name, text := range texts {
		must(0, os.WriteFile(filepath.Join(p.dir, name+".marrow.yaml"), []byte(text), 0o666))
	}
	out := filepath.Join(t.TempDir(), "Cooked")
	must(p.store.Cook(t.Context(), out, asset.CookOptions{Roots: []string{"/"}}))
	for name := range texts {
		file := must(os.ReadFile(filepath.Join(out, name+".marrow")))
		checkRoundTrip(t, file)
		checkChanges(t, file, file)
	}
}
