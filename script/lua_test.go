package script_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// TestLuaFiles runs each file in testdata. A line that ends in "--> text" must
// print that. One that ends in "--! text" must fail, at that line, with an
// error that contains the text. Plain Lua is tested in internal/luavm.
func TestLuaFiles(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.lua")
	if len(paths) == 0 {
		t.Fatal("no files")
	}
	marker := regexp.MustCompile(`^(.*?)\s*--([>!]) (.*?)\r?$`)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			w := newWorld(t)
			source, err := os.ReadFile(path)
			w.must(err)
			lines, want := strings.Split(string(source), "\n"), []*regexp.Regexp{}
			for i, line := range lines {
				if m := marker.FindStringSubmatch(line); m != nil && m[2] == ">" {
					want = append(want, regexp.MustCompile("^"+regexp.QuoteMeta(m[3])+"$"))
				} else if m != nil {
					lines[i] = "print(select(2, pcall(function() " + m[1] + "; return 'no error' end)))"
					want = append(want, regexp.MustCompile("^test:"+strconv.Itoa(i+1)+": .*"+regexp.QuoteMeta(m[3])))
				}
			}
			if err := w.vm.Run("test", strings.Join(lines, "\n")); err != nil {
				t.Error(err)
			}
			got := strings.Split(strings.ReplaceAll(strings.TrimSuffix(w.out.String(), "\n"), "\t", " "), "\n")
			for i := range min(len(got), len(want)) {
				if !want[i].MatchString(got[i]) {
					t.Errorf("got %q\nwant %s", got[i], want[i])
				}
			}
			if len(got) != len(want) {
				t.Errorf("%d lines were printed, want %d", len(got), len(want))
			}
		})
	}
}
