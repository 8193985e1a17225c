package main

import "testing"

func TestPrefabs(t *testing.T) { runScript(t, "prefabs") }
