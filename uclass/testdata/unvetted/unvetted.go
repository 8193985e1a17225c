// Package unvetted has the mistakes that go vet reports too, out of its way.
package unvetted

import "github.com/marrow/marrow/uobject"

type ValueReceiver struct{ uobject.Object }

func (ValueReceiver) BeginDestroy() {}

type MalformedTag struct {
	X int `uprop: "transient"`
}
