package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"
)

func TestOnlyOneCreates(t *testing.T) {
	for name, rename := range map[string]func(from, to string) error{"links": renameToNew, "no links": claimAndRename} {
		path := filepath.Join(t.TempDir(), "slot")
		var writers sync.WaitGroup
		errs := make([]error, 8)
		for i := range errs {
			writers.Go(func() { errs[i] = disk{openTemporary, rename}.write(path, content(fmt.Sprint(i))) })
		}
		writers.Wait()
		winner := slices.Index(errs, nil)
		for i, err := range errs {
			if i != winner && !errors.Is(err, fs.ErrExist) {
				t.Errorf("%s: writer %d got %v", name, i, err)
			}
		}
		wantOnly(t, path, fmt.Sprint(winner))
	}
}

func TestWriteIfGivesUp(t *testing.T) {
	path := filepath.Join(t.TempDir(), "slot")
	must(t, Create(path, content("old")))
	if err := WriteIf(path, content("new"), func() error { return errInjected }); !errors.Is(err, errInjected) {
		t.Errorf("got %v", err)
	}
	wantOnly(t, path, "old")
}

func leave(t *testing.T, name string, age time.Duration, inside ...string) {
	t.Helper()
	for _, folder := range inside {
		must(t, os.MkdirAll(filepath.Join(name, folder), 0o777))
	}
	if inside == nil {
		must(t, os.WriteFile(name, nil, 0o666))
	}
	must(t, os.Chtimes(name, time.Now().Add(-age), time.Now().Add(-age)))
}

func TestStaleWorkIsRemoved(t *testing.T) {
	for kind, write := range map[string]func() error{
		"file":   func() error { return Write("out", content("x")) },
		"folder": func() error { return WriteFolder("out", func(put Put) error { return put("a/b", nil) }) },
	} {
		t.Chdir(t.TempDir())
		inUse := temporaryName()
		leave(t, temporaryName(), time.Hour)
		leave(t, ".cook1", time.Hour, "new/Items", "old")
		leave(t, inUse, time.Minute)
		leave(t, ".cook2", time.Minute, "new")
		leave(t, ".cook3", time.Hour, "recipes")
		leave(t, ".notes.tmp", time.Hour)
		must(t, write())
		left, _ := filepath.Glob("*")
		if want := []string{inUse, ".cook2", ".cook3", ".notes.tmp", "out"}; !slices.Equal(left, want) {
			t.Errorf("writing a %s left %q, want %q", kind, left, want)
		}
	}
}

func TestALargeFolderIsListedLessOften(t *testing.T) {
	t.Chdir(t.TempDir())
	for i := range 2 * entriesPerWrite {
		leave(t, fmt.Sprint(i), 0)
	}
	must(t, Write("0", content("x")))
	stale := temporaryName()
	leave(t, stale, time.Hour)
	for i, wantGone := range []bool{false, false, true} {
		must(t, Write("0", content("x")))
		if _, err := os.Stat(stale); (err != nil) != wantGone {
			t.Errorf("after write %d: %v", i, err)
		}
	}
	writesToSkip.Clear()
}
