// Package plain holds what the save suite gives to Marrow's peers: ordinary
// structs with indices for references, and msgp's generated code for them.
package plain

//go:generate go run github.com/tinylib/msgp@v1.6.5 -io=false -tests=false

// Vec is a position or a direction.
type Vec struct{ X, Y, Z float32 }

// Unit has a dozen mixed fields.
type Unit struct {
	Title, Model       string
	Health             float32
	Speed              float64
	Level              int32
	Experience         int64
	Hostile            bool
	Team               uint8
	Position, Velocity Vec
	Items              []int32
	Target             int32 // 1 + an index into World.Units, or 0
}

// World is the root of a file.
type World struct{ Units []Unit }
