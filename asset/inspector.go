package asset

import (
	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/serialize"
)

// PublicStore lets the inspector find a heap's store.
func (s source) PublicStore() *Store { return s.Store }

// HasUnsavedEdits reports whether a loaded asset differs from the file that it came from.
func (s source) HasUnsavedEdits(root *core.Header) bool { return s.isEdited(root) }

// AcceptLoss lets the next save of a text drop the lines that its load passed over.
func (s source) AcceptLoss(path string) { s.forgetSkipped(path) }

// ReloadInstances is [Store.Reload] for an asset that has just been saved. It
// leaves the asset's own objects alone, so an undo can still bring back those that were deleted.
func (s source) ReloadInstances(path string) (*serialize.Report, error) {
	report, err := codec.Reload(handle.Heap(s.heap), s.config(), []string{path}, nil)
	return codec.Publish[serialize.Report](report), about("reload", "", err)
}
