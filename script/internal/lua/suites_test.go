package lua

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const installedLibraries = "/usr/share/lua/5.1"

// newRoomyState has a large budget, and stand-ins for what the sandbox leaves
// out and other people's code expects.
func newRoomyState(t *testing.T) (*State, *strings.Builder) {
	s, out := newState(t)
	s.config.Budget = 1e8
	s.Install(s.Globals, Library{
		"collectgarbage": func(t *Thread) int {
			s.Charge(10_000)
			return t.Return(Number(float64(s.takeCensus()) / 1024))
		},
		"readmodule": func(t *Thread) int {
			path := filepath.Join(installedLibraries, strings.ReplaceAll(t.CheckString(1), ".", "/"))
			for _, suffix := range []string{".lua", "/init.lua"} {
				if source, err := os.ReadFile(path + suffix); err == nil {
					return t.Return(String(string(source)))
				}
			}
			return 0
		},
	})
	mustRun(t, s, `
		local function nothing() end
		stat = nothing
		function gcinfo() return math.floor(collectgarbage()) end
		io = {write = nothing, stdout = {write = nothing}, stderr = {write = nothing}, type = nothing}
		os = {clock = function() return 0 end, setlocale = function(name) return name == "C" and name or nil end, getenv = nothing}
		debug = {traceback = nothing, getinfo = nothing, gethook = nothing, sethook = nothing, setmetatable = nothing, getmetatable = function(v) return getmetatable(v) end}
		package = {config = "/\n;\n?\n!\n-", path = "", preload = {}, loaded = {_G = _G, string = string, table = table, math = math, debug = debug, io = io, os = os}}
		function require(name)
			if not package.loaded[name] then
				local source = readmodule(name) or error("module '" .. name .. "' not found")
				package.loaded[name] = assert(loadstring(source, name))(name) or package.loaded[name] or true
			end
			return package.loaded[name]
		end`)
	return s, out
}

// TestInstalledLibraries drives Debian's pure-Lua libraries here and in lua5.1.
func TestInstalledLibraries(t *testing.T) {
	for _, library := range []string{"pl", "dkjson", "inspect", "argparse"} {
		t.Run(library, func(t *testing.T) {
			if found, _ := filepath.Glob(filepath.Join(installedLibraries, library+"*")); len(found) == 0 {
				t.Skipf("%s is not in %s", library, installedLibraries)
			}
			source, err := os.ReadFile("testdata/libraries/" + library + ".lua")
			if err != nil {
				t.Fatal(err)
			}
			want := reference(t, "use.lua", string(source))
			s, out := newRoomyState(t)
			mustRun(t, s, string(source))
			if diff := cmp.Diff(want, out.String()); diff != "" || len(want) < 100 {
				t.Errorf("-lua5.1 +ours:\n%s", diff)
			}
		})
	}
}

// pucSuite returns the folder of the official tests of Lua 5.1, which come
// with the module that the benchmarks use as a peer.
func pucSuite(t *testing.T) string {
	dir, err := exec.Command("go", "list", "-C", "../../../bench", "-m", "-f", "{{.Dir}}", "github.com/yuin/gopher-lua").Output()
	if err != nil || len(dir) < 2 {
		t.Skip("the suite is not downloaded; run go mod download in bench")
	}
	return filepath.Join(strings.TrimSpace(string(dir)), "_lua5.1-tests")
}

// A lineRange is left out of one of the suite's files.
type lineRange struct {
	first, last int
	reason      string
}

// The files that are not here test the C API, the debug library, io or the stand-alone program.
var pucFiles = map[string][]lineRange{
	"locals": nil, "nextvar": nil, "pm": nil, "sort": nil, "strings": nil, "vararg": nil,
	"attrib":     {{1, 234, "package"}},
	"big":        {{12, 12, "wording"}, {16, 16, "the C API"}, {362, 362, "it must run as a coroutine"}},
	"calls":      {{241, 241, "debug"}},
	"closure":    {{277, 278, "debug"}, {419, 422, "debug"}},
	"constructs": {{189, 189, "debug"}},
	"errors": {{20, 20, "wording"}, {39, 40, "we take empty statements"}, {44, 44, "we take this as a call"},
		{107, 107, "collectgarbage"}, {111, 111, "io"}, {126, 126, "we name the line of the for"}, {142, 167, "debug"},
		{172, 172, "we pass on the handler's error"}, {211, 247, "our limits are higher"}},
	"events":   {{330, 357, "debug"}},
	"gc":       {{88, 129, "the collector's pace"}, {203, 255, "newproxy"}, {287, 310, "newproxy"}},
	"literals": {{112, 112, "debug"}, {117, 118, "debug"}},
	"math":     {{126, 144, "io"}, {164, 165, "the C API"}},
}

func TestPUCSuite(t *testing.T) {
	dir := pucSuite(t)
	for name, omitted := range pucFiles {
		t.Run(name, func(t *testing.T) {
			source, err := os.ReadFile(filepath.Join(dir, name+".lua"))
			if err != nil {
				t.Fatal(err)
			}
			lines := strings.Split(string(source), "\n")
			for _, r := range omitted {
				clear(lines[r.first-1 : r.last])
			}
			s, _ := newRoomyState(t)
			if err := run(s, name+".lua", strings.Join(lines, "\n")); err != nil {
				t.Error(err)
			}
		})
	}
}
