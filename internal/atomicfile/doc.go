// Package atomicfile writes a file or a folder so that a reader, or the disk
// after a crash, has either all of the old one or all of the new.
//
//   - Replace or create a file: [Write]. Only if it is as expected: [WriteIf].
//   - Create a file that must be new: [Create].
//   - Replace or create a folder: [WriteFolder].
//
// What a killed process leaves behind is removed by a later write to the same
// folder, once nothing has touched it for ten minutes.
package atomicfile
