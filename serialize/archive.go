package serialize

import (
	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/versioning"
)

// Archive is what a Serialize hook gets, on a class or a plain struct:
//
//	func (v *Vehicle) Serialize(ar *serialize.Archive)
//
// The hook runs after the properties are saved or loaded, once for each object
// or struct. A save starts over, hooks and all, if it finds that a weak
// reference leads to an object that only a hook or a placeholder writes. A hook
// may not keep the Archive.
type Archive codec.Archive

// IsLoading reports whether values are being read, not written.
func (ar *Archive) IsLoading() bool { return (*codec.Archive)(ar).IsLoading() }

// Value writes *ptr under a name, or reads into it, with the conversions that
// a property gets. Loading, it reports whether the file has a value that fits,
// and otherwise leaves *ptr alone. A name is written once for each object or
// struct. A value that no hook reads is in the [Report] as removed.
func (ar *Archive) Value(name string, ptr any) (present bool) {
	return (*codec.Archive)(ar).Value(name, ptr)
}

// Stored reads into *ptr a property as the file has it, at its default or not,
// though it has been removed, renamed or retyped since. It reports whether
// there is one that fits; saving, there never is. What it reads whole is not
// in the [Report] as a loss.
func (ar *Archive) Stored(name string, ptr any) (present bool) {
	return (*codec.Archive)(ar).Stored(name, ptr)
}

// EngineVersion returns the version of the program that saved, or is saving, the file.
func (ar *Archive) EngineVersion() versioning.Engine { return (*codec.Archive)(ar).EngineVersion() }

// ObjectVersion returns the file's object version.
func (ar *Archive) ObjectVersion() int { return (*codec.Archive)(ar).ObjectVersion() }

// LicenseeVersion returns the file's licensee version.
func (ar *Archive) LicenseeVersion() int { return (*codec.Archive)(ar).LicenseeVersion() }

// UsingCustomVersion marks the file being saved as one that a program with an
// older custom can't load.
func (ar *Archive) UsingCustomVersion(custom *versioning.Custom) {
	(*codec.Archive)(ar).UsingCustomVersion(custom)
}

// CustomVersion returns the latest version when saving. Loading, it returns
// the file's, or -1 if the program that saved it did not have custom.
func (ar *Archive) CustomVersion(custom *versioning.Custom) int {
	return (*codec.Archive)(ar).CustomVersion(custom)
}

// Fail makes the save or load fail with err, unless that is nil, when the hook returns.
func (ar *Archive) Fail(err error) { (*codec.Archive)(ar).Fail(err) }
