package script_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestALinkedFolderIsRead(t *testing.T) {
	w, scripts, library := newWorld(t), t.TempDir(), t.TempDir()
	w.must(os.WriteFile(filepath.Join(library, "a.lua"), []byte(`print("read")`), 0o600))
	if err := os.Symlink(library, filepath.Join(scripts, "lib")); err != nil {
		t.Skip("needs links:", err)
	}
	w.must(w.vm.Load(os.DirFS(scripts)))
	if got := strings.TrimSpace(w.out.String()); got != "read" {
		t.Errorf("the scripts printed %q", got)
	}
}
