//go:build !race && !js

package layouttest

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func goTool(t *testing.T, args ...string) string {
	t.Helper()
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), "GOOS=linux")
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, output)
	}
	return string(output)
}

func TestCastAndGCLinkNoOtherModule(t *testing.T) {
	for path := range strings.FieldsSeq(goTool(t, "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", module+"cast", module+"gc")) {
		if strings.Contains(path, "/") && !strings.HasPrefix(path, module) && !strings.HasPrefix(path, "golang.org/x/exp/") {
			t.Errorf("they link %s", path)
		}
	}
}

func TestAProgramOfTheCoreIsStaticAndSmall(t *testing.T) {
	build := func(name string) (file string, size int64) {
		file = filepath.Join(t.TempDir(), name)
		goTool(t, "build", "-ldflags=-s -w", "-o", file, "./testdata/"+name)
		info, err := os.Stat(file)
		if err != nil {
			t.Fatal(err)
		}
		return file, info.Size()
	}
	_, plainSize := build("plain")
	file, size := build("core")
	t.Logf("%d bytes, against %d with fmt alone", size, plainSize)
	if size > 2*plainSize {
		t.Error("it is more than twice the size")
	}
	program, err := elf.Open(file)
	if err != nil {
		t.Fatal(err)
	}
	defer program.Close()
	if libraries, err := program.ImportedLibraries(); err != nil || len(libraries) > 0 {
		t.Errorf("it needs %v: %v", libraries, err)
	}
}
