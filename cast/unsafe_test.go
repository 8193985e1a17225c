package cast

import (
	"reflect"
	"testing"
	"unsafe"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/uobject"
)

// A release of Go that moves the kind, or packs flags beside it, fails here first.
func TestRuntimeLayoutIsAsAssumed(t *testing.T) {
	type wrapper struct{ *uobject.Object }
	object := uobject.New[uobject.Object](uobject.NewHeap())
	for _, obj := range []uobject.Any{object, wrapper{object}, &wrapper{object}, struct{ uobject.Any }{object}} {
		v, want := *(*anyValue)(unsafe.Pointer(&obj)), reflect.TypeOf(obj)
		dynamic := (*mem.Itab)(unsafe.Add(nil, v.itab)).Dynamic
		if unsafe.Pointer(dynamic) != reflect.ValueOf(want).UnsafePointer() {
			t.Fatalf("the second word of the itab of %s is not its type", want)
		}
		if reflect.Kind(dynamic.Kind) != want.Kind() || (dynamic.Kind == mem.PointerKind) != (want.Kind() == reflect.Pointer) {
			t.Errorf("the kind byte of %s is %d", want, dynamic.Kind)
		}
	}
	if h := (*header)(unsafe.Pointer(object)); h.seal != ^uintptr(unsafe.Pointer(h)) || h.class != core.HeaderOf(object).Class {
		t.Error("header is not the start of core.Header")
	}
}
