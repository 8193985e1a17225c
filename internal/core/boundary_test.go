package core

import (
	"runtime/debug"
	"testing"
)

func TestModuleOf(t *testing.T) {
	deps := []*debug.Module{{Path: "example.com/game/tools", Version: "v1.0.0"}, {Path: "example.com/db", Version: "v1.0.0"}}
	for build, info := range map[string]*debug.BuildInfo{
		"go run .":       {Main: debug.Module{Path: "example.com/game"}, Deps: deps},
		"go run main.go": {Deps: append(deps, &debug.Module{Path: "example.com/game", Version: "(devel)"})},
	} {
		for pkg, want := range map[string]string{
			"main":                         "main",
			"example.com/game/world":       "main",
			"example.com/game_test":        "main",
			"example.com/game/tools/atlas": "example.com/game/tools",
			"example.com/db/pool":          "example.com/db",
			"example.com/gamepad":          "example.com/gamepad",
			"database/sql":                 "database/sql",
		} {
			if got := moduleOf(pkg, modulesOf(info)); got != want {
				t.Errorf("%s: %s is in %q, want %q", build, pkg, got, want)
			}
		}
	}
}
