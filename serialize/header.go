package serialize

import (
	"io"
	"os"

	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/versioning"
)

// Header is the start of a file, which has a checksum of its own.
type Header struct {
	Versions versioning.Stamp
	// Class is the name that the root's class was saved under.
	Class   string
	Objects int
	// Imports is the paths of the objects outside the file that it refers to.
	Imports []string
	// Soft is the paths that its soft references hold, sorted.
	Soft []string
	// Metadata is what [WithMetadata] was given.
	Metadata   map[string][]byte
	Compressed bool
}

// ReadHeader reads a file's header and nothing after it. It accepts a file
// that is too new to load, so that a menu can show it: see [Header.Check].
// Only a load finds that the rest of the file is cut off or damaged.
func ReadHeader(r io.Reader) (*Header, error) {
	h, err := wire.ReadHeader(r)
	if err != nil {
		return nil, codec.About("read the header", nameOf(r), err)
	}
	return &Header{Versions: h.Versions, Class: h.Root[len(h.Root)-1], Objects: h.Objects,
		Imports: h.Imports, Soft: h.Soft, Metadata: h.Metadata, Compressed: h.Compressed}, nil
}

// ReadHeaderFile is [ReadHeader] for the file at path.
func ReadHeaderFile(path string) (*Header, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, codec.About("read the header", "", err)
	}
	defer file.Close()
	return ReadHeader(file)
}

// Check returns a [*versioning.TooNewError] if a load with these options would refuse the file's versions.
func (h *Header) Check(opts ...Option) error { return configure(opts).Stamp().Check(h.Versions) }
