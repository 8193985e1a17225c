package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestLanguageServerFindsNoProblem(t *testing.T) {
	server, err := exec.LookPath("lua-language-server")
	if err != nil {
		t.Skip("lua-language-server is not installed")
	}
	var annotations bytes.Buffer
	must(t, started(t, 1).vm.WriteAnnotations(&annotations))
	check := func(mistake string) ([]byte, error) {
		dir := t.TempDir()
		must(t, os.CopyFS(dir, os.DirFS("scripts")))
		must(t, os.WriteFile(filepath.Join(dir, "marrow.d.lua"), annotations.Bytes(), 0o600))
		must(t, os.WriteFile(filepath.Join(dir, "mistake.lua"), []byte(mistake), 0o600))
		return exec.Command(server, "--check", dir, "--checklevel", "Warning", "--logpath", t.TempDir(), "--metapath", t.TempDir()).CombinedOutput()
	}
	if report, err := check(""); err != nil {
		t.Errorf("%v\n%s", err, report)
	}
	if report, _ := check(`print(spawn("dungeon.Rat").Helth)`); !bytes.Contains(report, []byte("Helth")) {
		t.Errorf("a misspelt property went unnoticed:\n%s", report)
	}
}
