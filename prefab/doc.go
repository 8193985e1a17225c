// Package prefab makes instances of assets. An instance is saved as its
// differences from its prefab, so a change to the prefab reaches every variant,
// level and saved game that has one.
//
//   - Make one: [New]. To override a value, write to it.
//   - Make a variant: give an instance to Adopt and Save of an asset.Store.
//   - Ask what an object stands for, and how it differs: [Of], [Overrides].
//   - Keep a value, or go back to the prefab's: [Pin], [Revert].
//   - Cut the tie: [Detach].
//   - Make running instances follow changed files: Reload of an asset.Store.
//
// An override is a leaf that differs from the prefab as the instance was made
// from it, or one that is pinned. Structs, arrays and maps are opened, and
// events and slices of references take edits. All else is one leaf: a number, a
// reference, a pointer, an interface, any other slice, a marshaled value, each
// value that Serialize writes, and an object's name and outer, whose paths are
// "(name)" and "(outer)".
//
// A prefab's values are migrated on scratch objects, in a heap of their own. So
// a Serialize hook may run on an object that the game never sees, and must
// change only its own. Such an object gets PostInit only if Serialize panics
// without it. It gets PostLoad only if an old file has overrides in it, and
// Serialize has left work for PostLoad that the prefab's file has had already.
// If that fails there, the report has a loss.
//
// While a prefab's file still needs such a migration, what PostLoad changes in
// an instance is an override, and is pinned. SaveGame then writes all the
// properties of that object, but only the savegame ones of any other.
//
// An unnamed object of a binary asset gets its id from its content when it is
// first saved. Like a name that is used again, an equal object that is added
// after it has been deleted is the same one to old saves.
//
// docs/prefabs.md is the manual.
package prefab
