// Package wire reads and writes the file format of docs/format.md. It knows
// nothing of Go classes, so a tool can use it without the game's code.
//
//   - The envelope and its checksums: [ReadHeader], [Open], [Write].
//   - The tables: [File.ReadTables] and [Builder].
//   - Prefabs: [Instance], and the ids of objects: [File.ReadIDs], [EncodeIDs].
//   - Values, one by one: [Reader] and the Append functions.
//   - Values as trees: [File.Value], [File.Record], [Builder.AppendValue].
//
// Functions that return no error raise theirs with [Fail]; callers defer [Catch].
package wire
