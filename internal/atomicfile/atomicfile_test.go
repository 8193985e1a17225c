package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

var errInjected = errors.New("injected")

func content(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantOnly checks that path has this content and is alone in its folder.
func wantOnly(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("the file holds %.20q, %v; want %.20q", got, err, want)
	}
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func needUnix(t *testing.T) {
	if runtime.GOOS == "windows" || runtime.GOARCH == "wasm" {
		t.Skip("needs Unix permissions and links")
	}
}

func TestCreateAndReplace(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"slot", strings.Repeat("n", 255)} {
		for _, s := range []string{"a long first version", "short", ""} {
			must(t, Write(name, content(s)))
			wantOnly(t, name, s)
		}
		must(t, os.Remove(name))
	}
}

// A faultyFile fails at one step, or when it has no more room.
type faultyFile struct {
	file
	step string
	room int
}

func (f *faultyFile) Write(p []byte) (int, error) {
	n, err := f.file.Write(p[:min(len(p), f.room)])
	if f.room -= n; n < len(p) {
		err = errInjected
	}
	return n, err
}

func (f *faultyFile) Sync() error  { return f.at("sync", f.file.Sync()) }
func (f *faultyFile) Close() error { return f.at("close", f.file.Close()) }

func (f *faultyFile) at(step string, err error) error {
	if f.step == step {
		return errInjected
	}
	return err
}

func TestFailureLeavesTheOldFile(t *testing.T) {
	const size = 100_000
	for _, fault := range []faultyFile{
		{room: 0}, {room: 1}, {room: 32 << 10}, {room: size - 1},
		{step: "create"}, {step: "callback", room: size}, {step: "sync", room: size},
		{step: "close", room: size}, {step: "rename", room: size},
	} {
		for _, exists := range []bool{true, false} {
			path := filepath.Join(t.TempDir(), "slot")
			if exists {
				must(t, os.WriteFile(path, []byte("old"), 0o666))
			}
			faulty := fault
			d := disk{
				create: func(name string, perm fs.FileMode) (_ file, err error) {
					if fault.step == "create" {
						return nil, errInjected
					}
					faulty.file, err = openTemporary(name, perm)
					return &faulty, err
				},
				rename: func(from, to string) error {
					if fault.step == "rename" {
						return &os.LinkError{Op: "rename", Old: from, New: to, Err: errInjected}
					}
					return os.Rename(from, to)
				},
			}
			err := d.write(path, func(w io.Writer) error {
				for range size / 1000 {
					w.Write(make([]byte, 1000)) // a careless caller, who drops the error
				}
				return faulty.at("callback", nil)
			})
			if !errors.Is(err, errInjected) || err.Error() != "write "+path+": injected" {
				t.Errorf("%+v: error %v", fault, err)
			}
			if exists {
				wantOnly(t, path, "old")
			} else if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 0 {
				t.Errorf("%+v: left %v", fault, entries)
			}
		}
	}
}

func TestPanicLeavesTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "slot")
	must(t, Write(path, content("old")))
	defer func() {
		if r := recover(); r != "boom" {
			t.Errorf("recovered %v", r)
		}
		wantOnly(t, path, "old")
	}()
	Write(path, func(w io.Writer) error {
		w.Write(make([]byte, 1<<17))
		panic("boom")
	})
}

func TestBadPaths(t *testing.T) {
	folder := t.TempDir()
	missing := filepath.Join(folder, "no", "slot")
	if err := Write(missing, content("x")); !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(err.Error(), "write "+missing+": ") || strings.Contains(err.Error(), ".tmp") {
		t.Errorf("missing folder: %v", err)
	}
	for path, want := range map[string]string{folder: "is a directory", "": "the path is empty"} {
		if err := Write(path, content("x")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Write(%q): %v, want %q", path, err, want)
		}
	}
}

func TestPermissions(t *testing.T) {
	needUnix(t)
	t.Chdir(t.TempDir())
	mode := func(name string) fs.FileMode {
		info, err := os.Stat(name)
		must(t, err)
		return info.Mode()
	}
	must(t, os.WriteFile("plain", nil, 0o666))
	must(t, Write("slot", content("x")))
	if mode("slot") != mode("plain") {
		t.Errorf("a new file has mode %v, want %v", mode("slot"), mode("plain"))
	}
	for _, want := range []fs.FileMode{0o600, 0o777, 0o444} {
		must(t, os.Chmod("slot", want))
		must(t, Write("slot", content("y")))
		if mode("slot") != want {
			t.Errorf("mode %v became %v", want, mode("slot"))
		}
	}
}

func TestSymbolicLinks(t *testing.T) {
	needUnix(t)
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("real/links", 0o777))
	must(t, os.Mkdir("real/saves", 0o777))
	must(t, os.Symlink("real/links", "shortcut"))
	must(t, os.Symlink("../saves/slot", "real/links/latest"))
	must(t, os.Symlink("shortcut/latest", "entry"))
	for _, s := range []string{"through a dangling link", "and again"} {
		must(t, Write("entry", content(s)))
		wantOnly(t, "real/saves/slot", s)
	}
	if link, _ := os.Readlink("entry"); link != "shortcut/latest" {
		t.Errorf("the link now points at %q", link)
	}
	must(t, os.Symlink("loop", "loop"))
	if err := Write("loop", content("x")); err == nil || !strings.Contains(err.Error(), "symbolic links") {
		t.Errorf("a loop of links: %v", err)
	}
}

func TestWritersAtOnce(t *testing.T) {
	needUnix(t)
	path := filepath.Join(t.TempDir(), "slot")
	var writers sync.WaitGroup
	for _, letter := range "abcd" {
		writers.Go(func() {
			if err := Write(path, content(strings.Repeat(string(letter), 1<<17))); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	got, err := os.ReadFile(path)
	must(t, err)
	wantOnly(t, path, strings.Repeat(string(got[:1]), 1<<17))
}
