// Package document shows a file to people, and takes their edits back. It
// needs none of the game's classes. docs/tool.md describes the JSON.
//
//   - Read and check a whole file: [Read], [Document.Sizes], [Document.Prefabs].
//   - To JSON and back: [Document.Dump], [Pack].
//   - Compare two files: [Diff].
//
// Each job decodes one object at a time, and keeps a few words for each.
package document
