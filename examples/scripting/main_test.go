package main

import (
	"log"
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func Example() {
	if err := play(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// Hero hits Snik for 3
	// Snik hits Hero for 1
	// Hero hits Snik for 3
	// Snik hits Hero for 1
	// Snik finds a knife
	// Hero hits Snik for 3
	// Snik hits Hero for 3
	// Hero hits Snik for 3
	// Snik drops a rusty key and a knife
	// Hero has 25 health left
}

func TestReloadInMidFight(t *testing.T) {
	var out strings.Builder
	g, err := newGame(os.DirFS("scripts"), &out)
	if err == nil {
		err = g.playRound()
	}
	if err == nil {
		err = g.vm.Load(os.DirFS("scripts"), fstest.MapFS{"goblin.lua": {Data: []byte(`
			local Goblin = class("arena.Goblin", "arena.Monster", {Loot = prop("[]string")})
			function Goblin:Act() print("Snik begs, at " .. self.Health) end`)}})
	}
	if err == nil {
		err = g.playRound()
	}
	if err != nil || !strings.Contains(out.String(), "Snik begs, at 4\n") {
		t.Errorf("%v\n%s", err, &out)
	}
}
