package script_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

// A Meddler calls meddle from each place where Marrow runs a game's code.
type Meddler struct {
	uobject.Object
	Seal Seal
}

type Seal struct{ mark []byte }

var (
	meddle = func(hook string) {}
	_      = uclass.Register[Meddler]("hooks.Meddler", uobject.ObjectClass)
	_      = uclass.RegisterStruct[Seal]("hooks.Seal")
)

func (m *Meddler) PostInit()                       { meddle("PostInit") }
func (m *Meddler) Serialize(*serialize.Archive)    { meddle("Serialize") }
func (m *Meddler) AddReferences(func(uobject.Any)) { meddle("AddReferences") }
func (m *Meddler) BeginDestroy()                   { meddle("BeginDestroy") }

func (s Seal) MarshalText() ([]byte, error) {
	meddle("MarshalText")
	return s.mark, nil
}

func (s *Seal) UnmarshalText(text []byte) error {
	meddle("UnmarshalText")
	s.mark = bytes.Clone(text)
	return nil
}

// meddleOnce has the next call of the hook run do.
func meddleOnce(t *testing.T, hook string, do func()) {
	t.Cleanup(func() { meddle = func(string) {} })
	meddle = func(called string) {
		if called == hook {
			meddle = func(string) {}
			do()
		}
	}
}

const (
	oldPurse = `P = class("m.Purse", "hooks.Meddler", {Wax = prop("hooks.Seal"), Gold = prop("int"), HP = prop("int")}) `
	newPurse = `P = class("m.Purse", "hooks.Meddler", {Mana = prop("m.Purse"), Wax = prop("hooks.Seal"), Gold = prop("int"), HP = prop("int")}) `
)

func purseOf(w *world, global string) *Meddler {
	value, err := w.vm.Get(global)
	w.must(err)
	return value.(*Meddler)
}

func TestNoClassChangesUnderWorkThatUsesIt(t *testing.T) {
	for _, c := range []struct {
		name, hook string
		work       func(w *world, p *Meddler, file []byte) (*Meddler, error)
	}{
		{"load", "PostInit", loadPurse},
		{"load", "Serialize", loadPurse},
		{"load", "UnmarshalText", loadPurse},
		{"save", "Serialize", savePurse},
		{"save", "MarshalText", savePurse},
		{"Duplicate", "PostInit", duplicatePurse},
		{"Duplicate", "MarshalText", duplicatePurse},
		{"Set", "UnmarshalText", func(_ *world, p *Meddler, _ []byte) (*Meddler, error) { return p, uobject.Set(p, "Wax", "c") }},
		{"Get", "MarshalText", func(_ *world, p *Meddler, _ []byte) (*Meddler, error) {
			_, err := uobject.Get(p, "Wax")
			return p, err
		}},
		{"StateOf", "MarshalText", func(_ *world, p *Meddler, _ []byte) (*Meddler, error) {
			state, err := uobject.StateOf(p)
			if err != nil {
				return nil, err
			}
			return p, state.Swap()
		}},
		{"mark", "AddReferences", func(w *world, p *Meddler, _ []byte) (*Meddler, error) { w.collect(); return p, nil }},
		{"sweep", "BeginDestroy", func(w *world, p *Meddler, _ []byte) (*Meddler, error) {
			w.run("spawn(P)")
			w.collect()
			return p, nil
		}},
	} {
		t.Run(c.name+" "+c.hook, func(t *testing.T) {
			w := newWorld(t)
			w.load(oldPurse)
			w.run(`p = spawn(P); p.Gold, p.HP, p.Wax, p.Seal = 500, 7, "b", "b"`)
			var file bytes.Buffer
			w.must(serialize.Save(&file, purseOf(w, "p")))

			refusal := errors.New("the hook was not called")
			var harmless error
			meddleOnce(t, c.hook, func() {
				refusal = w.vm.Load(files(newPurse))
				harmless = w.vm.Load(files(oldPurse + "function P:Jingle() return 'clink' end"))
			})
			result, err := c.work(w, purseOf(w, "p"), file.Bytes())
			w.must(errors.Join(err, harmless, w.vm.Set("result", result)))
			w.fails(refusal, "a.lua:1: class m.Purse: a load, a save, a copy or the collector is using it")
			w.load(newPurse + "function P:Jingle() end")
			w.collect()
			w.expect("result.Mana, result.Gold, result.HP", "nil 500 7")
		})
	}
}

func loadPurse(w *world, _ *Meddler, file []byte) (*Meddler, error) {
	loaded, _, err := serialize.Load[Meddler](bytes.NewReader(file), w.heap)
	return loaded, err
}

func savePurse(w *world, p *Meddler, _ []byte) (*Meddler, error) {
	var file bytes.Buffer
	if err := serialize.Save(&file, p); err != nil {
		return nil, err
	}
	return loadPurse(w, nil, file.Bytes())
}

func duplicatePurse(w *world, p *Meddler, _ []byte) (*Meddler, error) {
	return uobject.Duplicate(p, w.heap)
}

func TestAReloadThatLoadsAnAssetChangesItsClassAfterwards(t *testing.T) {
	const later = `class("m.Coin", "game.Actor")`
	dir, first, w := t.TempDir(), newWorld(t), newWorld(t)
	store, err := asset.OpenDir(first.heap, dir)
	first.must(err)
	first.load(oldPurse + "p = spawn(P); p.Gold, p.HP = 500, 7")
	first.must(errors.Join(store.Adopt(purseOf(first, "p"), "/Purse"), store.Save(purseOf(first, "p"))))
	_, err = asset.OpenDir(w.heap, dir)
	w.must(err)

	const hook = `function onInit() coin = spawn("m.Coin") end `
	for _, declared := range []string{oldPurse, oldPurse + later} {
		w.load(hook, declared)
		meddleOnce(t, "PostInit", func() { _, err = w.vm.Call("onInit") })
		// b.lua runs early, if the hook asks for a class that only it declares.
		loadErr := w.vm.Load(files(hook+`p = loadasset("/Purse")`, newPurse+later))
		if err != nil && !strings.Contains(err.Error(), "is using it") {
			t.Error(err)
		}
		w.must(loadErr)
		w.collect()
		w.expect("p.Mana, p.Gold, p.HP", "nil 500 7")
		w.run("destroy(p); destroy(coin); collect()")
	}
}
