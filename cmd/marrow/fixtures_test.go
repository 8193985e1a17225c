package main

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/versioning"
)

type (
	Item struct {
		uobject.Object
		Price int32
	}
	Weapon struct{ Item }
	Actor  struct {
		uobject.Object
		Health float32
		Held   *Item
	}
	Level struct {
		uobject.Object
		Actors []*Actor
		Next   uobject.Soft[Level]
	}
)

var (
	itemClass = uclass.Register[Item]("game.Item", uobject.ObjectClass)
	_         = uclass.Register[Weapon]("game.Weapon", itemClass)
	_         = uclass.Register[Level]("game.Level", uobject.ObjectClass)
	_         = uclass.Register[Actor]("game.Actor", uobject.ObjectClass, uclass.Defaults(func(a *Actor) { a.Health = 100 }))
	_         = versioning.RegisterCustom(versioning.GUID(1, 2, 3, 4), 2, "Inventory")
)

func savedBy(changelist uint32) serialize.Option {
	return serialize.WithProgram(versioning.Program{Object: 3,
		Build: versioning.Build{MajorVersion: 1, MinorVersion: 2, Changelist: changelist, BranchName: "++Game+Main"}})
}

// writeFixtures saves slot.marrow, later.marrow, cut.marrow and the assets in Content.
func writeFixtures(dir string) error {
	content := filepath.Join(dir, "Content")
	if err := os.MkdirAll(content, 0o777); err != nil {
		return err
	}
	heap := uobject.NewHeap()
	store, err := asset.OpenDir(heap, content)
	if err != nil {
		return err
	}
	sword, err1 := asset.Create[Weapon](store, "/Items/Sword")
	apple, err2 := asset.Create[Item](store, "/Items/Apple")
	start, err3 := asset.Create[Level](store, "/Maps/Start")
	cave, err4 := asset.Create[Level](store, "/Maps/Cave")
	if err := errors.Join(err1, err2, err3, err4); err != nil {
		return err
	}
	guard := uobject.New[Actor](start)
	guard.Held, start.Actors = &sword.Item, []*Actor{guard}
	start.Next, cave.Next = uobject.MakeSoft[Level]("/Maps/Cave"), uobject.MakeSoft[Level]("/Maps/Start")
	err = errors.Join(store.Save(sword, savedBy(100)), store.Save(apple, savedBy(0)), store.Save(start, savedBy(100)), store.Save(cave, savedBy(200)))

	slot := uobject.New[Level](heap)
	hero, goblin := uobject.Subobject[Actor](slot, "Hero"), uobject.New[Actor](heap)
	hero.Held, goblin.Health, slot.Actors = &sword.Item, 7, []*Actor{hero, goblin}
	save := func(name string) error {
		return serialize.SaveFile(filepath.Join(dir, name), slot, savedBy(100), serialize.Compress(), serialize.WithMetadata("title", []byte("Day 1\x1b[2J")))
	}
	err = errors.Join(err, save("slot.marrow"))
	hero.Health, slot.Actors = 40, []*Actor{uobject.New[Actor](heap), hero, goblin}
	err = errors.Join(err, save("later.marrow"))
	whole, err1 := os.ReadFile(filepath.Join(dir, "slot.marrow"))
	return errors.Join(err, err1, os.WriteFile(filepath.Join(dir, "cut.marrow"), whole[:len(whole)*9/10], 0o666))
}
