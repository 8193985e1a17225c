package main

import (
	"os/exec"
	"testing"
)

func TestText(t *testing.T) { runScript(t, "text") }

func TestMerge(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	runScript(t, "merge")
}
