package versioning

import (
	"bytes"
	"fmt"
)

// Build is the content of a Build.version file. Write one as a literal, or
// read one with [ParseBuild]. Builds can be compared with ==.
//
// The JSON keys are the names of the fields. A hotfix 1.2.1 with Changelist 1250 and
// CompatibleChangelist 1200 writes files that are saved by 1.2.1-1250 and compatible with
// 1.2.0-1200, so 1.2.0 still opens them.
type Build struct {
	MajorVersion, MinorVersion, PatchVersion uint16
	// Changelist is the source control revision, or 0 for a local build.
	Changelist uint32
	// CompatibleChangelist is, for a hotfix, the changelist of the release
	// Major.Minor.0, which can still read its files. Otherwise it is 0.
	CompatibleChangelist uint32
	// IsLicenseeVersion says that the changelists are a game studio's own.
	IsLicenseeVersion bool
	// IsPromotedBuild marks a build made for release to others.
	IsPromotedBuild bool
	BranchName      string
	// BuildID, if set, pins the ID that manifests get. Its key is BuildId.
	BuildID string
	// BuildVersion is free text for display.
	BuildVersion string

	layout layout
}

func (b *Build) fields() []field {
	return []field{
		{"MajorVersion", &b.MajorVersion, required},
		{"MinorVersion", &b.MinorVersion, required},
		{"PatchVersion", &b.PatchVersion, required},
		{"Changelist", &b.Changelist, usual},
		{"CompatibleChangelist", &b.CompatibleChangelist, usual},
		{"IsLicenseeVersion", &b.IsLicenseeVersion, usual},
		{"IsPromotedBuild", &b.IsPromotedBuild, usual},
		{"BranchName", &b.BranchName, usual},
		{"BuildId", &b.BuildID, optional},
		{"BuildVersion", &b.BuildVersion, optional},
	}
}

// ParseBuild reads a Build.version file: JSON in UTF-8, or in UTF-16 with a
// byte order mark. Keys match in any letter case, and only the three version
// numbers are required. An error gives the line and the cause.
func ParseBuild(data []byte) (Build, error) {
	var b Build
	kept, err := decodeObject(data, b.fields())
	if err != nil {
		return Build{}, fmt.Errorf("build version: %w", err)
	}
	// A file laid out as usual gives a Build equal to the same literal.
	plain, _ := encodeObject("", b.fields())
	if asRead, _ := encodeObject(kept, b.fields()); !bytes.Equal(asRead, plain) {
		b.layout = kept
	}
	return b, nil
}

// Encode returns b as a Build.version file, in UTF-8. If b came from
// [ParseBuild], the file's own keys and the order of all keys are kept. It
// fails on a changelist of more than 31 bits or a string that is not UTF-8.
//
// It writes UTF-8 with LF line ends.
func (b Build) Encode() ([]byte, error) {
	data, err := encodeObject(b.layout, b.fields())
	if err != nil {
		return nil, fmt.Errorf("build version: %w", err)
	}
	return data, nil
}

// Engine returns the build's own version, which its files hold as "saved by".
func (b Build) Engine() Engine {
	return Engine{
		Major: b.MajorVersion, Minor: b.MinorVersion, Patch: b.PatchVersion,
		Changelist: b.Changelist, Licensee: b.IsLicenseeVersion, Branch: b.BranchName,
	}
}

// Compatible returns the oldest version that may load the build's files:
// Major.Minor.0 at CompatibleChangelist if that is set, else [Build.Engine].
func (b Build) Compatible() Engine {
	e := b.Engine()
	if b.CompatibleChangelist != 0 {
		e.Patch, e.Changelist = 0, b.CompatibleChangelist
	}
	return e
}
