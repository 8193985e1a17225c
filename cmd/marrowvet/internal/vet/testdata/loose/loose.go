// Package loose leaves registering to its importers.
package loose

import "github.com/marrow/marrow/uobject"

type (
	Door struct{ uobject.Object }
	Key  struct{ uobject.Object }
)
