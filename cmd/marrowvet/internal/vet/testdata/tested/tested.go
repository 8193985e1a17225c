package tested // want package:"classes"

import "github.com/marrow/marrow/uobject"

// Importers register these. That a test registers one does not change that.
type (
	Door  struct{ uobject.Object }
	Chest struct{ uobject.Object }
)
