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
func Set(obj Any, path string, value any) error {
	return prop.VisitProperty("set", obj, path, true, func(p prop.Place) error { return p.Store(value) })
}
