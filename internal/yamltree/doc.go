// Package yamltree is YAML as a tree that remembers how it was written, so
// that a change to one value changes only that value's lines. A library does
// the parsing. The package knows nothing of objects or types.
//
//   - Read a file: [Parse], or [ParseToEdit] to keep its layout and comments.
//   - Make nodes: [Word], [Text], [Bytes], [NewList], [NewMapping].
//   - Change a tree: nodes never change, so use [Update], [Arrange], [Node.With] and [Entry.With].
//   - Write a file: [File.Print].
//   - Join two sets of changes: [Merger].
package yamltree
