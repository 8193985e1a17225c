// Package content is the text form of an asset. It turns text into the wire
// format and back, and never touches a live object, so text goes through the
// one loader and the one encoder. docs/content.md describes the form.
//
//   - Find a text's objects, with no classes: [Parse], which gives an [Outline].
//   - Turn it into a file that loads: [Env.Read].
//   - Turn a saved file into text, changing an older text as little as can be: [Env.Write].
//   - Merge two branches' changes: [Merge].
package content
