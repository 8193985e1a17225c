// Package base has classes for other packages to derive from.
package base

import (
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Actor struct {
	uobject.Object
	Health int
}

func (*Actor) PostLoad() error              { return nil }
func (*Actor) BeginDestroy()                {}
func (*Actor) Serialize(*serialize.Archive) {}
func (*Actor) ReadyForFinishDestroy() bool  { return true }

// Declare registers a class for another package.
func Declare[T any](name string) error {
	uclass.Register[T](name, ActorClass)
	return nil
}

type Item struct{ uobject.Object }

var (
	ActorClass = uclass.Register[Actor]("base.Actor", uobject.ObjectClass)
	ItemClass  = uclass.Register[Item]("base.Item", uobject.ObjectClass)
)
