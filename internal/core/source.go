package core

import (
	"reflect"

	"github.com/marrow/marrow/internal/mem"
)

// A SourceType is a type that is known from source code, and has no values.
// Through it the vet tool finds mistakes with the code that registration runs.
type SourceType interface {
	reflect.Type
	Pointer() reflect.Type
	// Declares reports whether the type has the method, other than from an embedded field.
	Declares(method string) bool
}

func pointerTo(g reflect.Type) reflect.Type {
	if source, is := g.(SourceType); is {
		return source.Pointer()
	}
	return reflect.PointerTo(g)
}

func isWritten(receiver reflect.Type, method reflect.Method) bool {
	if source, is := receiver.(SourceType); is {
		return source.Declares(method.Name)
	}
	return mem.IsWritten(method)
}

// CheckClass returns the mistake that registering the struct t would find, and registers nothing.
func CheckClass(t *Type) error {
	if err := checkStruct(t); err != nil {
		return err
	}
	own := t.Fields
	if t.parent != nil {
		own = own[len(t.parent.Fields):]
	}
	if _, err := classHooks(t.Go); err != nil {
		return err
	}
	return checker{}.fields(own, t.Props)
}

// TagMistake returns what is wrong with a field's uprop tag alone, or "".
func TagMistake(declared reflect.StructField) string {
	var f Field
	f.parseTag(declared)
	return f.mistake
}
