package codec

import (
	"io"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/wire"
)

// Snapshot is a save that has yet to be compressed and written. It shares nothing with the heap.
type Snapshot struct {
	header wire.Header
	limits wire.Limits
	body   [][]byte
}

// Write writes the file.
func (s *Snapshot) Write(w io.Writer) error { return wire.Write(w, s.header, s.limits, s.body...) }

// Save encodes root and what it reaches, and gives the result to deliver. The
// objects count as saved only if that succeeds.
func Save(root *core.Header, cfg *Config, deliver func(*Snapshot) error) error {
	snapshot, dropped, err := encode(root, cfg)
	if err == nil {
		err = deliver(snapshot)
	}
	if err != nil {
		return err
	}
	for _, h := range dropped {
		h.Extra.Unresolved = nil
	}
	return nil
}
