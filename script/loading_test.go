package script_test

import (
	"bytes"
	"errors"
	"fmt"
	"testing"
	"testing/fstest"
	"time"

	"github.com/marrow/marrow/script"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

func bellScripts(more string) fstest.MapFS {
	return fstest.MapFS{"bell.lua": {Data: fmt.Appendf(nil, `
		local Bell = class("mod.Bell", "marrow.Object", {%s Tone = prop("int")})
		rung, made = rung or 0, made or 0
		function Bell:PostInit() made = made + 1; after(self, 0, "Ring") end
		function Bell:Ring() rung = rung + 1 end
		function newBell() local bell = spawn(Bell, nil, "Bell"); bell.Tone = 7; return bell end
		function state() return made .. " made, " .. rung .. " rung, " .. (find("Bell") and "found" or "not found") end`, more)}}
}

func TestScriptsAndALoadOverFrames(t *testing.T) {
	ok := func(errs ...error) {
		t.Helper()
		if err := errors.Join(errs...); err != nil {
			t.Fatal(err)
		}
	}
	open := func() (*uobject.Heap, *script.VM) {
		heap := uobject.NewHeap()
		vm, err := script.New(heap)
		ok(err, vm.Load(bellScripts("")))
		return heap, vm
	}
	source, sourceVM := open()
	_, err := sourceVM.Call("newBell")
	var file bytes.Buffer
	ok(err, serialize.Save(&file, uobject.Find[uobject.Object](source, "Bell")))

	heap, vm := open()
	state := func() string {
		results, err := vm.Call("state")
		ok(err)
		return fmt.Sprint(results)
	}
	loading := serialize.Begin[uobject.Object](&file, heap)
	ok(vm.Set("loading", loading), vm.Run("wait", `owner = spawn("marrow.Object"); start(owner, function() tone = wait(loading).Tone end)`))
	for loading.Progress() < 0.3 {
		loading.Step(0)
	}
	for _, between := range []func() error{func() error { return nil }, func() error { return vm.Load(bellScripts(`Size = prop("int"),`)) }} {
		ok(between(), vm.Advance(time.Second), vm.Run("look", `assert(tone == nil and #findall("mod.Bell") == 0)`))
		if got := state(); got != "[1 made, 0 rung, not found]" {
			t.Errorf("between steps: %s", got)
		}
	}
	loading.Step(time.Hour)
	ok(vm.Advance(time.Second), vm.Run("look", `assert(tone == 7 and find("Bell").Size == 0)`))
	if got := state(); got != "[1 made, 1 rung, found]" {
		t.Errorf("at the end: %s", got)
	}
}
