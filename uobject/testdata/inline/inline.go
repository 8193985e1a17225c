// Package inline ticks as a game does, for a look at the compiler's report.
package inline

import "github.com/marrow/marrow/uobject"

type Actor struct{ uobject.Object }

func (a *Actor) Tick(dt float64) {}

var tick = uobject.NewVirtual("Tick", (*Actor).Tick)

func Tick(a *Actor) { tick.Of(a)(a, 1) }
