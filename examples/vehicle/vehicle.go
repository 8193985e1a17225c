package main

import (
	"math"

	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/versioning"
)

// The program's object versions. A new one goes just above the last line.
const (
	firstObjectVersion = iota
	angularVelocityInTurns
	latestObjectVersion = iota - 1
)

// The vehicle team's own versions, which no other team's branch competes for.
const (
	firstVehicleVersion = iota
	wheelOffsetIsFromWheel
	latestVehicleVersion = iota - 1
)

var vehicleVersion = versioning.RegisterCustom(
	versioning.GUID(0x6A1C40E2, 0x93B54F07, 0xA8D2115C, 0x7E30B9F4), latestVehicleVersion, "Vehicle")

// Vehicle was tuned, in old files, for springs that push from the axle.
type Vehicle struct {
	uobject.Object
	Mass          float32
	WheelOffset   float32
	LegacySprings bool
	Winch         Constraint
}

var _ = uclass.Register[Vehicle]("garage.Vehicle", uobject.ObjectClass)

// Serialize keeps an old vehicle handling as it did.
func (v *Vehicle) Serialize(ar *serialize.Archive) {
	ar.UsingCustomVersion(vehicleVersion)
	if ar.IsLoading() && ar.CustomVersion(vehicleVersion) < wheelOffsetIsFromWheel {
		v.LegacySprings = true
	}
}

// Constraint is a joint with a motor. It is a plain struct, and migrates wherever it is held.
type Constraint struct {
	AngularVelocity float64 // in turns a second
}

// Serialize converts from radians a second. A re-save has today's version, so this happens once.
func (c *Constraint) Serialize(ar *serialize.Archive) {
	if ar.IsLoading() && ar.ObjectVersion() < angularVelocityInTurns {
		c.AngularVelocity *= 1 / (2 * math.Pi)
	}
}
