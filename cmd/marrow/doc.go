// Marrow reads, compares, edits and cooks Marrow's files. They describe
// themselves, so it needs none of the game's code.
//
//   - One file: info, dump, pack, diff, verify.
//   - A folder of assets: ls, deps, cook.
//   - Builds: check-manifests, update-local-version.
//
// Run "marrow help COMMAND" for examples. docs/tool.md is the manual.
//
// # Values in a dump
//
// An object's key is its label. The root's is root, and a named object's is its path. Any other
// has its class and a hash: of its id in an asset, and otherwise of its values and, if others
// are alike, of its first referrer. So adding an object leaves the other labels alone. To pack
// a label is any unique string: add an object under a label of your own, and refer to it.
//
//   - integer: A number; in quotes beyond 2^53.
//   - float: The shortest number that is exact, -0, "+Inf", "-Inf", "NaN", or "NaN:7f800001"
//     with its bits.
//   - string, metadata: A string, or {"base64": "..."} if it is not UTF-8.
//   - []byte: A string of base64.
//   - array, slice: A list. Nil is null, and empty is [].
//   - map: An object if the keys are text, else a list of [key, value].
//   - struct: An object with every field.
//   - pointer to a plain value: null or the value; [value] if the value could be null itself.
//   - enum: The member's name, or a number that is no member.
//   - object, Weak: A label, {"import": "/Path"} or null.
//   - Soft, class: The path or the name.
//   - interface: As an object, or {"type": "game.Vec", "value": ...}.
//   - event: A list of [listener, "Function"].
//   - time.Time, uuid.UUID, a text marshaler: Its text.
//   - any other binary marshaler: {"base64": "..."}.
//   - what Serialize wrote: Under "$named", each as {"type": ..., "value": ...}.
//
// The second of two classes, types or properties with one name has the key Name#2. A name with
// #, $, " or invalid UTF-8 in it is quoted as in Go, inside the key.
//
// # Instances in a dump
//
//   - $base: The prefab's values when the file was saved. A property is an override where it
//     differs from these, or from the class's default if they lack it. A long list or map keeps
//     only the edits and their neighbours.
//   - $pins: Paths that are overrides even if they don't differ.
//   - $gone: The ids of the prefab's objects that the instance lacks.
//   - $renamed, $movedTo: A member's name and outer, in place of the prefab's.
//   - $id: An asset's object has this if its id is not its path. When you rename one in a dump,
//     give it its old path here.
//   - $whole: The object has all its properties, in spite of SaveGame.
//
// Leave order, fromText, $label and $baseClass as they are, whatever else you edit: pack needs
// them to give the same file.
//
// # How diff compares
//
// An object is matched by its id or its path. If it has neither, diff guesses: from an equal
// object in the same list, then from the same place in a matched object, then from content that
// only one object in each file has. A wrong guess makes the list of changes longer, and hides
// none.
//
// A property is compared by its value, whether the object or that file's default supplies it. A
// property that was added, removed, retyped or given another default is also reported once for
// its class. An element that moves within a list, or a listener within an event, is one removal
// and one addition. A change inside a type that leaves every value reading the same, such as an
// enum's numbers or the width of a struct's field, is not listed.
//
// # Flags of update-local-version
//
// Flags match in any letter case, and one that is left out changes nothing. It warns if
// CompatibleChangelist ends up so high that the build could not load its own files.
//
//   - -CL=N, -CompatibleCL=N: Set Changelist and CompatibleChangelist.
//   - -Build=TEXT: Sets BuildVersion.
//   - -Branch=NAME: Sets BranchName, with + for each /.
//   - -Licensee[=BOOL], -Promoted[=BOOL]: Set IsLicenseeVersion and IsPromotedBuild.
//   - -SkipHeader: Leaves build_version.go alone.
package main
