//go:build marrowcheck

package script_test

import "testing"

func TestADeadObjectNamesTheLineThatDestroyedIt(t *testing.T) {
	w := newWorld(t)
	w.load("a = spawn('game.Actor')\ndestroy(a)")
	w.fails(w.vm.Run("x", "x = a.Health"), "destroyed by a script at a.lua:2")
}
