// Package override compares and merges the values of a prefab's object and of
// an instance's, by the rules under "Applying a change" in docs/format.md.
//
// It works on values as files have them. Those hold what Serialize writes and
// what a placeholder carries, and they stay as they are when a class changes.
// All the values in one call must be of one program's types, and number their
// references alike.
package override
