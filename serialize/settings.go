package serialize

import (
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/versioning"
)

// Package asset reads files without loading them, and must hold them to the same options.
func init() {
	handle.Settings = func(opts any) (wire.Limits, versioning.Stamp) {
		c := configure(opts.([]Option))
		return c.limits, c.stamp()
	}
}
