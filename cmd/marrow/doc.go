// Marrow reads, compares, edits and cooks Marrow's files. They describe
// themselves, so it needs none of the game's code.
//
//   - One file: info, dump, pack, diff, verify.
//   - A folder of assets: ls, deps, cook.
//   - Builds: check-manifests, update-local-version.
//
// Run "marrow help COMMAND" for examples. docs/tool.md is the manual.
package main
