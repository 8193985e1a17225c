// Package serialize saves objects to self-describing files, and loads them
// into classes that have changed since.
//
// To save and load: [SaveFile] and [LoadFile], or [Save] and [Load]. [Capture]
// leaves compressing and writing to another goroutine.
//
// To load with no hitch: [Begin], then [Loading.Step] in each frame.
//
// To learn what a load skipped, added or converted: [Report], [Strict].
//
// To follow a rename: a was= tag, or [Redirects].
//
// To migrate values, or to save what is no property: a Serialize hook, which gets an [Archive].
//
// To play with a mod switched off: [KeepUnknown].
//
// To fill a load menu: [WithMetadata], [ReadHeaderFile].
//
// To keep a change from losing data: [Schema], [CheckSchema].
//
// docs/format.md gives the file format, and docs/changing-a-class.md what each
// kind of change does to old files.
package serialize
