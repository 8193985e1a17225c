package lua

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func newState(t testing.TB) (*State, *strings.Builder) {
	t.Helper()
	out := &strings.Builder{}
	return New(Config{Budget: 2_000_000, Output: out}), out
}

func run(s *State, name, source string) error {
	fn, err := s.Compile(name, source)
	if err != nil {
		return err
	}
	return s.Protect(func(*Thread) { s.Call(fn) })
}

func ours(t *testing.T, name, source string) string {
	t.Helper()
	s, out := newState(t)
	if err := run(s, name, source); err != nil {
		t.Error(err)
	}
	return out.String()
}

func reference(t *testing.T, name, source string) string {
	t.Helper()
	if _, err := exec.LookPath("lua5.1"); err != nil {
		t.Skip("lua5.1 is not installed, so nothing is compared with it")
	}
	cmd := exec.Command("lua5.1", name)
	cmd.Dir = t.TempDir()
	if err := os.WriteFile(filepath.Join(cmd.Dir, name), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Errorf("lua5.1: %v", err)
	}
	return string(out)
}

// checkFiles runs Lua files, which must print what follows each "--> " in them.
func checkFiles(t *testing.T, glob string, interpret func(t *testing.T, name, source string) string) {
	paths, _ := filepath.Glob(glob)
	if len(paths) == 0 {
		t.Fatalf("no files match %s", glob)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			want := ""
			for _, m := range regexp.MustCompile(`--> ([^\r\n]*)`).FindAllSubmatch(source, -1) {
				want += string(m[1]) + "\n"
			}
			if diff := cmp.Diff(want, interpret(t, filepath.Base(path), string(source))); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestPlainLua(t *testing.T)            { checkFiles(t, "testdata/*.lua", ours) }
func TestPlainLuaOnReference(t *testing.T) { checkFiles(t, "testdata/*.lua", reference) }
func TestBeyondPlainLua(t *testing.T)      { checkFiles(t, "testdata/beyond/*.lua", ours) }

// agree runs lines that each print one line, here and in lua5.1.
func agree(t *testing.T, prelude string, lines []string) {
	source := prelude + "\n" + strings.Join(lines, "\n")
	want := strings.Split(reference(t, "random.lua", source), "\n")
	got := strings.Split(ours(t, "random.lua", source), "\n")
	if len(got) != len(lines)+1 || len(want) != len(got) {
		t.Fatalf("%d lines printed %d here and %d in lua5.1", len(lines), len(got)-1, len(want)-1)
	}
	for i, wrong := 0, 0; i < len(lines) && wrong < 5; i++ {
		if got[i] != want[i] {
			t.Errorf("%s\n got %q\nwant %q", lines[i], got[i], want[i])
			wrong++
		}
	}
}

func pick(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

func TestRandomStatementsAgreeWithReference(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var expr func(depth int) string
	expr = func(depth int) string {
		if depth == 0 || r.IntN(5) == 0 {
			return pick(r, "a", "b", "c", "p", "g", "up", "t.x", "t.y", "nil", "true", "false", "1", `"s"`, "...", "two()")
		}
		form := pick(r, "(@ and @)", "(@ or @)", "@ and @", "@ or @", "(not @)", "(@ == @)", "(@ ~= @)", "id(@)", "(id(@, @))",
			"({@, k = @}).k", "({@, @})[2]", "(tostring((@)) .. ((@) and 'y' or 'n' .. 1))", "(((@) and 1 or 2) + 1)", "t:m(@)")
		return regexp.MustCompile("@").ReplaceAllStringFunc(form, func(string) string { return expr(depth - 1) })
	}
	var lines []string
	for range 1500 {
		body := ""
		for range 3 {
			form := pick(r, "# = @", "#, # = @, @", "#, #, # = @, @", "# = @, @", "local b = @", "local a, c = @", "local c",
				"if @ then # = @ else local z; # = z end", "while @ do # = @ break end", "repeat local z = @; # = z until z or true")
			body += regexp.MustCompile("[#@]").ReplaceAllStringFunc(form, func(hole string) string {
				if hole == "#" {
					return pick(r, "a", "b", "c", "p", "g", "up", "t.x", "t.y")
				}
				return expr(3)
			}) + "; "
		}
		lines = append(lines, "try(function(p, ...) local a, b, c = 2, false; "+body+"print(a, b, c, p, g, up, t.x, t.y) end)")
	}
	agree(t, `local up, t
		function id(...) return ... end
		function two() return 8, 9 end
		function try(f) g, up, t = 3, nil, {x = 4, m = function(_, v) return v end}; f(5, 6, 7) end`, lines)
}

func TestRandomPatternsAgreeWithReference(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	var lines []string
	for range 2000 {
		var text, pattern string
		for range r.IntN(8) {
			text += pick(r, "a", "b", "A", "1", " ", "(", ")", "-", "]")
		}
		for range r.IntN(5) {
			pattern += pick(r, "a", "b", ".", "%a", "%D", "%s", "%p", "[ab]", "[^a]", "[]a-c%d]", "*", "+", "-", "?",
				"(", ")", "()", "(.)", "(a*)", "%1", "^", "$", "%b()", "%f[%w]", "%", "[")
		}
		call := pick(r, "find, %q, %q", "find, %q, %q, -3", "match, %q, %q, 2", "gsub, %q, %q, '<%%1>'", "gsub, %q, %q, type, 2", "sub, %q..%q, -4, 3")
		lines = append(lines, "show(pcall(string."+fmt.Sprintf(call, text, pattern)+"))")
	}
	agree(t, "function show(ok, ...) if ok then print(...) else print('error') end end", lines)
}
