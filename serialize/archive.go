package serialize

import (
	"fmt"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/wire"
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
type Archive struct {
	_        core.Private
	versions *versioning.Stamp
	codecs   codecs
	writer   *hookWriter // one of the two is set, until the hook returns
	reader   *hookReader
	loading  bool
	err      error
}

type serializer interface{ Serialize(*Archive) }

func (ar *Archive) run(target serializer) {
	defer guard("Serialize")
	target.Serialize(ar)
	if ar.writer, ar.reader = nil, nil; ar.err != nil {
		wire.Fail(ar.err)
	}
}

// IsLoading reports whether values are being read, not written.
func (ar *Archive) IsLoading() bool { return ar.loading }

// Value writes *ptr under a name, or reads into it, with the conversions that
// a property gets. Loading, it reports whether the file has a value that fits,
// and otherwise leaves *ptr alone. A name is written once for each object or
// struct. A value that no hook reads is in the [Report] as removed.
func (ar *Archive) Value(name string, ptr any) (present bool) {
	return ar.access("Value", name, ptr, func(c *codec, a mem.Addr) bool {
		if ar.loading {
			return ar.reader.value(name, c.t, a)
		}
		ar.writer.value(name, c, a)
		return true
	})
}

// Stored reads into *ptr a property as the file has it, at its default or not,
// though it has been removed, renamed or retyped since. It reports whether
// there is one that fits; saving, there never is. What it reads whole is not
// in the [Report] as a loss.
func (ar *Archive) Stored(name string, ptr any) (present bool) {
	return ar.loading && ar.access("Stored", name, ptr, func(c *codec, a mem.Addr) bool {
		return ar.reader.stored(name, c.t, a)
	})
}

// access keeps a failure for later, so that it does not unwind through the hook.
func (ar *Archive) access(method, name string, ptr any, do func(*codec, mem.Addr) bool) (present bool) {
	if ar.err != nil || ar.writer == nil && ar.reader == nil {
		return false
	}
	defer func() {
		if ar.err != nil {
			ar.err = fmt.Errorf("%s(%q): %w", method, name, ar.err)
		}
	}()
	defer wire.Catch(&ar.err)
	if ptr == nil || core.TypeOfValue(ptr).Kind != core.Pointer || mem.Words(ptr).Data.IsNil() {
		wire.Fail(fmt.Errorf("it got a %T; pass the address of a variable or a field", ptr))
	}
	return do(ar.codecs.checked(core.TypeOfValue(ptr).Elem), mem.Words(ptr).Data)
}

// EngineVersion returns the version of the program that saved, or is saving, the file.
func (ar *Archive) EngineVersion() versioning.Engine { return ar.versions.SavedBy }

// ObjectVersion returns the file's object version.
func (ar *Archive) ObjectVersion() int { return ar.versions.Object }

// LicenseeVersion returns the file's licensee version.
func (ar *Archive) LicenseeVersion() int { return ar.versions.Licensee }

// UsingCustomVersion marks the file being saved as one that a program with an
// older custom can't load.
func (ar *Archive) UsingCustomVersion(custom *versioning.Custom) {
	if at := indexOfCustom(ar.versions, custom); at >= 0 && ar.writer != nil {
		ar.versions.Customs[at].Used = true
	}
}

// CustomVersion returns the latest version when saving. Loading, it returns
// the file's, or -1 if the program that saved it did not have custom.
func (ar *Archive) CustomVersion(custom *versioning.Custom) int {
	at := indexOfCustom(ar.versions, custom)
	if at < 0 {
		return -1
	}
	if ar.reader != nil {
		ar.reader.d.askedFor(ar.versions.Customs[at])
	}
	return ar.versions.Customs[at].Version
}

// Fail makes the save or load fail with err, unless that is nil, when the hook returns.
func (ar *Archive) Fail(err error) {
	if ar.err == nil && err != nil {
		ar.err = fmt.Errorf("in Serialize: %w", err)
	}
}
