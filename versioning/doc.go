// Package versioning says which program wrote a file, and whether this one
// may read it. The scheme and the file formats are Unreal's.
//
//   - Declare the program's versions, once at start: [ParseBuild], [Program],
//     [SetProgram]. Every file saved from then on carries them.
//   - Version one system's data, without sharing a counter with other teams:
//     [GUID], [RegisterCustom].
//   - Parse, print and order engine versions: [ParseEngine], [Engine].
//   - Edit a Build.version file: [ParseBuild], [Build.Encode].
//   - Ask whether a file is too new, and why: [Stamp.Check], [ErrTooNew],
//     [TooNewError].
//   - Refuse content made for another build: [ParseManifest],
//     [Manifest.Check], [ErrStale].
//
// The package's functions are safe to call from any goroutine.
package versioning
