package main

import (
	"strings"
	"testing"
)

func TestRun(t *testing.T) {
	const want = `iron is used by [/Weapons/Claymore /Weapons/Sword]
re-saved /Weapons/Claymore
re-saved /Weapons/Sword
cooked [/Materials/Iron /Weapons/Claymore /Weapons/Sword] for build 1041
mods 0: hardness 4, with 2 assets loaded
  /Weapons/Claymore has the same blade: true
mods 1: hardness 40, with 2 assets loaded
  /Weapons/Claymore has the same blade: true
`
	var out strings.Builder
	if run(&out, t.TempDir()); out.String() != want {
		t.Errorf("got:\n%s\nwant:\n%s", &out, want)
	}
}
