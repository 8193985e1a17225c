package main

import (
	"strings"
	"testing"

	"github.com/marrow/marrow/editor/inspect"
	"github.com/marrow/marrow/uobject"
)

func TestTheInspectorKeepsItsPortUnlessItIsTaken(t *testing.T) {
	run := func(address string) (*inspect.Inspector, string) {
		inspector := inspect.New(uobject.NewHeap(), nil, nil)
		t.Cleanup(func() { inspector.Close() })
		url, err := serve(inspector, address)
		if err != nil {
			t.Fatal(err)
		}
		return inspector, strings.Trim(strings.TrimPrefix(url, "http:"), "/")
	}
	first, address := run("localhost:0")
	if _, beside := run(address); beside == address {
		t.Errorf("two games have %s", address)
	}
	first.Close()
	if _, again := run(address); again != address {
		t.Errorf("the next run has %s, want %s", again, address)
	}
}
