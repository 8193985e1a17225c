// Package undo records changes to objects of any class as named transactions,
// and takes them back.
//
// To record: [New], [History.Do], and in it [Transaction.Modify],
// [Transaction.Add], [Transaction.Delete] and [Transaction.Move].
//
// To go back and forth: [History.Undo], [History.Redo]; for a menu,
// [History.UndoNames] and [History.RedoNames]. To make several edits in a row
// one step: [History.Next] and [History.Continue].
//
// A step holds only the fields, elements and entries that it changed, so the
// game may run on between steps. Untraced fields and an object's unexported ones
// are not recorded; a plain struct's go back with the property that holds it.
// Some values go back whole: a pointer that the step replaced, a marshaled value,
// and one whose parts point to each other, such as a tree whose nodes know their
// parents. Binding and unbinding a closure are not recorded, but one that a step
// overwrote comes back.
//
// An element of a slice is known by its index. If the game has changed the
// slice's length, or the value that the step left is now in one other element, it
// goes back only while it still has that value. What a step inserted is looked for
// where the game may have shifted it.
//
// A deleted object is suspended (see [uobject.Suspend]), not destroyed, so it
// comes back as the same object with every reference to it intact. Meanwhile
// those references lead to an invalid object, as they do between a Destroy and
// the next collection. It is destroyed when its step leaves the history.
package undo
