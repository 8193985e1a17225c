// Package inline casts as a game does, for a look at the compiler's report.
package inline

import (
	"github.com/marrow/marrow/cast"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Actor struct{ uobject.Object }

func To(obj uobject.Any) *Actor { return cast.To[Actor](obj) }

func IsA(obj uobject.Any, class *uclass.Class) bool { return cast.IsA(obj, class) }
