//go:build !wasm

package watch

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// A desk is a folder with a watched one, "root", in it.
type desk struct {
	*testing.T
	dir     string
	watcher *Watcher
}

func newDesk(t *testing.T) *desk {
	d := &desk{T: t, dir: t.TempDir()}
	d.save("root/sub/a.lua")
	d.save("elsewhere/b.lua")
	var err error
	d.watcher, err = New([]string{d.at("root")}, func(name string) bool { return strings.HasSuffix(name, ".lua") })
	d.must(err)
	t.Cleanup(func() { d.must(d.watcher.Close()) })
	return d
}

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) at(name string) string { return filepath.Join(d.dir, name) }

func (d *desk) save(name string) {
	d.must(os.MkdirAll(filepath.Dir(d.at(name)), 0o777))
	d.must(os.WriteFile(d.at(name), []byte("x"), 0o666))
}

func (d *desk) rename(from, to string) { d.must(os.Rename(d.at(from), d.at(to))) }

func (d *desk) link(name, target string) {
	if err := os.Symlink(d.at(target), d.at(name)); err != nil {
		d.Skip("needs links:", err)
	}
}

func (d *desk) signals(within time.Duration) bool {
	select {
	case <-d.watcher.Changes():
		return true
	case <-time.After(within):
		return false
	}
}

func TestASaveSignalsAfterFoldersChange(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*desk)
		saved  string
	}{
		"renamed subfolder": {func(d *desk) { d.rename("root/sub", "root/other") }, "root/other/a.lua"},
		"moved in":          {func(d *desk) { d.rename("elsewhere", "root/sub/in") }, "root/sub/in/b.lua"},
		"new and deep":      {func(d *desk) { d.save("root/a/b/c/d.txt") }, "root/a/b/c/d.lua"},
		"root swapped":      {func(d *desk) { d.rename("root", "old"); d.rename("elsewhere", "root") }, "root/b.lua"},
		"root made again":   {func(d *desk) { d.must(os.RemoveAll(d.at("root"))); d.save("root/sub/x") }, "root/sub/a.lua"},
		"root back later": {func(d *desk) {
			d.must(os.RemoveAll(d.at("root")))
			d.signals(10 * time.Second)
			d.save("root/sub/x")
		}, "root/sub/a.lua"},
		"linked folder": {func(d *desk) { d.link("root/lib", "elsewhere"); d.link("elsewhere/back", "root") }, "elsewhere/b.lua"},
		"linked file":   {func(d *desk) { d.save("elsewhere/c"); d.link("root/c.lua", "elsewhere/c") }, "elsewhere/c"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t)
			c.change(d)
			if !d.signals(10 * time.Second) {
				t.Fatal("the change of folders gave no signal")
			}
			for d.signals(2 * rootCheckTime) {
			}
			d.save(c.saved)
			if !d.signals(10 * time.Second) {
				t.Error("the save gave no signal")
			}
		})
	}
}

func TestOtherFilesGiveNoSignal(t *testing.T) {
	d := newDesk(t)
	d.save("root/notes.txt")
	d.save("root/.git/a.lua")
	d.must(os.Remove(d.at("root/notes.txt")))
	if d.signals(2 * rootCheckTime) {
		t.Error("there was a signal")
	}
	d.must(d.watcher.Close()) // and again when the test ends
}

func TestWalkEntersLinksButNoLoop(t *testing.T) {
	d := newDesk(t)
	d.link("root/lib", "elsewhere")
	d.link("elsewhere/back", "root")
	var got []string
	d.must(Walk(os.DirFS(d.at("root")), func(name string, _ fs.DirEntry, err error) error {
		got = append(got, name)
		return err
	}))
	if want := []string{".", "lib", "lib/b.lua", "sub", "sub/a.lua"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
