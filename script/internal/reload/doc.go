// Package reload changes script classes in place, with their objects, and takes
// the change back if the reload fails. It knows nothing of Lua.
//
// Read it in this order: reload.go is one all-or-nothing reload; define.go
// finds the classes that must change; migrate.go carries their objects' values
// over; and column.go keeps the values of the properties that were removed.
package reload
