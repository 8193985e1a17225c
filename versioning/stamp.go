package versioning

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/google/uuid"

	"github.com/marrow/marrow/internal/text"
)

// Stamp holds the versions that a file carries.
type Stamp struct {
	// SavedBy is the program that wrote the file, and CompatibleWith the
	// oldest that may read it. They differ for a hotfix.
	SavedBy, CompatibleWith Engine
	Object, Licensee        int
	Customs                 []CustomStamp
}

// CustomStamp is one custom version in a [Stamp].
type CustomStamp struct {
	ID      uuid.UUID
	Name    string
	Version int
	// Used says that data in the file depends on this version.
	Used bool
}

// ErrTooNew matches, with [errors.Is], every error about a file that only a
// newer program may read.
var ErrTooNew = errors.New("saved by a newer program")

// TooNewError says which version makes a file too new.
type TooNewError struct {
	// Name is "engine", "object", "licensee" or a custom version's name.
	Name string
	// Saved is that version in the file, and Program in the program.
	Saved, Program string
}

// Error gives the version's name and both numbers.
func (e *TooNewError) Error() string {
	return fmt.Sprintf("%v: %s version is %s in the file and %s in this program",
		ErrTooNew, text.Safe(e.Name), text.Safe(e.Saved), text.Safe(e.Program))
}

// Unwrap returns [ErrTooNew].
func (e *TooNewError) Unwrap() error { return ErrTooNew }

// Check returns nil if the program with this stamp may load file, and
// otherwise a [*TooNewError]. A custom version counts only if the file used
// it and the program lists it.
func (program Stamp) Check(file Stamp) error {
	// The second test lets a program read its own files even if Build.version
	// has a CompatibleChangelist above its Changelist.
	if !program.SavedBy.CanLoad(file.CompatibleWith) && program.CompatibleWith.Compare(file.CompatibleWith) != 0 {
		return &TooNewError{Name: "engine", Saved: describe(file.CompatibleWith), Program: describe(program.SavedBy)}
	}
	if file.Object > program.Object {
		return tooNew("object", file.Object, program.Object)
	}
	if file.Licensee > program.Licensee {
		return tooNew("licensee", file.Licensee, program.Licensee)
	}
	known := make(map[uuid.UUID]int, len(program.Customs))
	for i, c := range program.Customs {
		known[c.ID] = i
	}
	for _, saved := range file.Customs {
		if i, ok := known[saved.ID]; ok && saved.Used && saved.Version > program.Customs[i].Version {
			ours := program.Customs[i]
			return tooNew(cmp.Or(ours.Name, saved.Name, saved.ID.String()), saved.Version, ours.Version)
		}
	}
	return nil
}

func tooNew(name string, saved, program int) error {
	return &TooNewError{Name: name, Saved: strconv.Itoa(saved), Program: strconv.Itoa(program)}
}

// describe adds the flag that String leaves out, without which a refused
// version could look the older of the two.
func describe(e Engine) string {
	if e.Licensee {
		return e.String() + " (licensee)"
	}
	return e.String()
}
