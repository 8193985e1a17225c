// Package undo records changes to objects of any class as named transactions,
// and takes them back.
//
// To record: [New], [History.Do], and in it [Transaction.Modify],
// [Transaction.Add], [Transaction.Delete] and [Transaction.Move].
//
// To go back and forth: [History.Undo], [History.Redo]; for a menu,
// [History.UndoNames] and [History.RedoNames].
//
// A step holds only the properties that it changed, so the game may run on
// between steps. Unexported and untraced fields are not recorded.
//
// A deleted object is suspended (see [uobject.Suspend]), not destroyed, so it
// comes back as the same object with every reference to it intact. Meanwhile
// those references lead to an invalid object, as they do between a Destroy and
// the next collection. It is destroyed when its step leaves the history.
package undo
