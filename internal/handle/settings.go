package handle

import (
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/versioning"
)

// Settings returns the limits and the program's versions that a
// []serialize.Option comes to. Package serialize, which imports this one, sets it.
var Settings func(opts any) (wire.Limits, versioning.Stamp)
