package codec

import (
	"fmt"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/versioning"
)

// Archive is what a Serialize hook gets. Package serialize documents it.
type Archive struct {
	_        core.Private
	versions *versioning.Stamp
	types    goTypes
	writer   *hookWriter // one of the two is set, until the hook returns
	reader   *hookReader
	loading  bool
	err      error
}

func (ar *Archive) run(cfg *Config, target any) {
	defer guard("Serialize")
	cfg.serialize(target, ar)
	ar.writer, ar.reader = nil, nil
	if ar.err != nil {
		wire.Fail(ar.err)
	}
}

// IsLoading reports whether values are being read, not written.
func (ar *Archive) IsLoading() bool { return ar.loading }

// Value writes or reads a named value.
func (ar *Archive) Value(name string, ptr any) (present bool) {
	return ar.access("Value", name, ptr, func(c *goType, a mem.Addr) bool {
		if ar.loading {
			return ar.reader.value(name, c.t, a)
		}
		ar.writer.value(name, c, a)
		return true
	})
}

// Stored reads a property as the file has it.
func (ar *Archive) Stored(name string, ptr any) (present bool) {
	return ar.loading && ar.access("Stored", name, ptr, func(c *goType, a mem.Addr) bool {
		return ar.reader.stored(name, c.t, a)
	})
}

// access keeps a failure for later, so that it does not unwind through the hook.
func (ar *Archive) access(method, name string, ptr any, do func(*goType, mem.Addr) bool) (present bool) {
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
	return do(ar.types.checked(core.TypeOfValue(ptr).Elem), mem.Words(ptr).Data)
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
