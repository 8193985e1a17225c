package uobject

import "github.com/marrow/marrow/internal/prop"

// Get returns a deep copy of what a property path leads to, as its own Go
// type. A path goes through structs, references, indices from 0 and keys:
// Stats.Rolls[2], Target.Bag["rope"]. A key that is a struct or an array of
// numbers is written as JSON: Tiles[{"X":1,"Y":2}], Cells["[1,2]"].
func Get(obj Any, path string) (value any, err error) {
	err = prop.VisitProperty("get", obj, path, false, func(p prop.Place) (err error) {
		value, err = p.Load()
		return err
	})
	if err != nil {
		return nil, err
	}
	return value, nil
}

// Set stores a deep copy of value where a property path leads, as [Get] reads
// it; a last key that its map lacks is added. A number must fit exactly, an
// enum takes a member's name too, and an object must be valid and of the right
// class. Set keeps to readonly, min and max. On an error nothing changes.
//
// Each kind of property takes:
//
//   - number: any number that fits exactly; a float32 takes the nearest to a float64.
//   - enum: its own type, or a member's name or number.
//   - array, slice: any array or slice, element by element.
//   - reference: nil, or a valid object of the same heap and the right class.
//   - Soft: a string in the form of a path, whether or not anything is there; not a file's
//     name, such as Sword.marrow.
//   - type with a text marshaler: a string.
//
// The flag readonly covers all inside a property, up to the next object. Setting a whole
// struct, also behind a pointer or in an interface, is refused if it would change a readonly
// field. Setting a whole slice or map does not compare elements, and a nil may replace a
// struct.
func Set(obj Any, path string, value any) error {
	return prop.VisitProperty("set", obj, path, true, func(p prop.Place) error { return p.Store(value) })
}
