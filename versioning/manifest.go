package versioning

import (
	"errors"
	"fmt"
)

// Manifest is the content of a .modules file, which ties a folder of built
// content to the build that made it.
type Manifest struct {
	// BuildID is opaque: IDs are equal or not, never older or newer.
	BuildID string
	// Modules gives the file of each module, by name.
	Modules map[string]string

	layout layout
}

// ErrStale matches, with [errors.Is], an error from [Manifest.Check].
var ErrStale = errors.New("made by another build")

var errNoBuildID = errors.New("manifest: BuildId is empty")

func (m *Manifest) fields() []field {
	return []field{{"BuildId", &m.BuildID, required}, {"Modules", &m.Modules, usual}}
}

// ParseManifest reads a .modules file, in any form that [ParseBuild] accepts.
// It must have a BuildId. The Modules map of the result is never nil.
func ParseManifest(data []byte) (Manifest, error) {
	m := Manifest{Modules: map[string]string{}}
	kept, err := decodeObject(data, m.fields())
	if err != nil {
		return Manifest{}, fmt.Errorf("manifest: %w", err)
	}
	if m.BuildID == "" {
		return Manifest{}, errNoBuildID
	}
	m.layout = kept
	return m, nil
}

// Encode returns m as a .modules file, with its modules sorted by name. If m
// came from [ParseManifest], the file's other keys are kept in their places.
// It fails on an empty BuildID or a string that is not UTF-8.
func (m Manifest) Encode() ([]byte, error) {
	if m.BuildID == "" {
		return nil, errNoBuildID
	}
	data, err := encodeObject(m.layout, m.fields())
	if err != nil {
		return nil, fmt.Errorf("manifest: %w", err)
	}
	return data, nil
}

// Check returns nil if m belongs to the build with this ID, and otherwise an
// error that wraps [ErrStale] and gives both IDs.
func (m Manifest) Check(buildID string) error {
	if m.BuildID != buildID {
		return fmt.Errorf("stale content, %w: its build ID is %q, and %q is required", ErrStale, m.BuildID, buildID)
	}
	return nil
}
