package main

import (
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/versioning"
)

// The versions of a save. testdata/v0 declares the first, and has a save from it.
// Its other differences need no code: HP is now Health (see the was= tag), and
// what it lacks keeps its default.
const (
	versionFirst = iota
	versionPack  // a count of potions became a pack of items
)

var saveVersion = versioning.RegisterCustom(versioning.GUID(0x6d617272, 0x6f772064, 0x756e6765, 0x6f6e0001), versionPack, "dungeon")

// Serialize reads what an older Hero had and this one lacks.
func (h *Hero) Serialize(ar *serialize.Archive) {
	ar.UsingCustomVersion(saveVersion)
	if ar.CustomVersion(saveVersion) < versionPack {
		ar.Stored("Potions", &h.oldPotions)
	}
}

// PostLoad turns old potions into items. Potions never numbered more than a pack holds.
func (h *Hero) PostLoad() error {
	for range min(h.oldPotions, len(h.Pack)) {
		potion, err := uobject.MakeSoft[ItemDef]("/Items/Potion").Load(h.Heap())
		if err != nil {
			return err
		}
		if err := h.give(potion); err != nil {
			return err
		}
	}
	return nil
}
