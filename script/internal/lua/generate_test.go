package lua

import (
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var programs = flag.Int("programs", 300, "how many generated programs to compare with lua5.1")

// A generator writes programs that end, and whose output Lua 5.1 defines. In a
// form, each of these stands for something new:
//
//	N S V  a number, a string, any value     n s v  a variable that holds one
//	T      a list of numbers                 B      a block
//	@n @s @v  declare a variable, in scope from the next | to a & or the form's end
type generator struct {
	*rand.Rand
	variables map[byte][]string
	names     int
}

var forms = map[byte][]string{
	'N': {"$n", "$n", "$n", "1", "2", "7", "-3", "0.5", "$T[1]", "rec.x", "obj.y", "select('#', ...)", // the leaves
		"($N + $N)", "($N - $N)", "($N * $N % 97)", "($N / 4)", "($N % 5)", "(3 - $N)", "(- $N)", "(($N % 4) ^ 2)", "#$S", "#$T",
		"math.floor($N)", "math.abs($N)", "math.min($N, $N)", "math.max($N, $N, $N)", "($V and $N or $N)", "(id($N, $V))", "obj:add($N)",
		"(vec($N) + $N).x", "(2 * vec($N)).x", "(-vec($N)).x", "vec($N)($N)", "('10' + $N)", "sum($N, unpack($T))", "sum(two())",
		"($S:byte(-1) or 0)", "(function(...) $n = $N return $N end)($V)", "({$N, $N, k = $V})[2]", "({[$S] = 1, z = $N}).z", "proxy[$N]"},
	'S': {"$s", "$s", "$s", "'a'", "\"b c\"", "[[x1]]", "('')", "('Zz\\65')", "type($v)", "_VERSION", "obj.name", "show($v)",
		"($S .. $S):sub(-9)", "($S .. text($N) .. $S):sub(1, 12)", "$S:upper()", "$S:rep(2):sub(2, 9)", "$S:reverse()", "show($V)",
		"($S:gsub('%a', '%0.', 2))", "($S:match('%w+') or '-')", "('%5.2f|%s'):format($N + 0.001, $S):sub(1, 14)", "(vec($N) .. $S)"},
	'V': {"$v", "$v", "$v", "$n", "$s", "nil", "true", "false", "(...)", "rec.any", "rec.none", "obj.missing",
		"$N", "$S", "($V and $V)", "($V or $V)", "($V and $V or $V)", "(not $V)", "($V == $V)", "($V ~= $V)", "($N < $N)", "($N >= 2)", "(1 <= $N)",
		"($N > $N or $V)", "($S < $S)", "($S == 'a')", "(vec($N) < vec($N))", "(vec($N) <= vec($N))", "(vec($N) == vec($N))",
		"(id($V, $V))", "(select(2, $V, $V, ...))", "({$V, ...})[2]", "not ($V and $V)", "(pcall(error, $V))", "$T[$N]"},
	'T': {"list", "list", "other"},
	'B': {"$n = $N", "$s = $S", "$v = $V", "emit($V, $N, $S)", "rec.x = $N", "rec.any = $V", "obj.y = $N", "$T[1] = $N", "proxy[$N] = $V",
		"$n, $v = $N, $V", "emit($v, ...)", "$v, $n, rec.any = $V, $N, id($V, $V)",
		"local @n, @v = $N|; $B; $B", "local @s = $S|; $B; $B", "local @v, @v, @v = id($V, ...)|; $B", "$B; $B; $B",
		"if $V then $B end", "if $V then $B elseif $V then $B else $B end", "do $B end",
		"for @n = 1, $N % 3 do| $B end", "for @n = 2, 1, -0.5 do| $B; if $V then break end; $B end",
		"for @n, @v in ipairs({$N, $S}) do| $B end", "for @n, @n in pairs({$N, $N}) do| $B end", "for @s in $S:gmatch('%a') do| $B; if $V then break end end",
		"for @n, @v in upto(2) do| local f = function(...) return $N end; later[#later % 9 + 1] = f; $B end",
		"do local left = 2; while left > 0 and $V do left = left - 1; $B end end",
		"do local left = 2; repeat local @v = $V|; left = left - 1; $B until left <= 0 or $V end",
		"later[#later % 9 + 1] = function(...) $n = $N; return $V, $S end",
		"emit((function(@n, @v, ...)| $B; return $V, ... end)&($N, $V, $V))",
		"do local function f(depth, ...) if depth == 0 then return $V, ... end $B; return f(depth - 1, $V, ...) end emit(f(2)) end",
		"emit(pcall(function(...) $B; if $V then error($S, 0) end; return $N end, $V))",
		"emit((pcall(function(...) return $V + 1, #$v end)))",
		"do local co = coroutine.wrap(function(...) $B; local @v = coroutine.yield($V, ...)|; $B; return $V end)& emit(co($V)) emit(co($V)) end",
		"table.insert($T, 1, $N) table.remove($T == list and #list > 2 and list or {})", "table.sort($T)", "list[1], list[2] = list[2], list[1]",
		"list, other = other, list"},
}

// leaves is how many of each kind's forms may be used at the deepest level.
const leaves = 12

func (g *generator) expand(kind byte, depth int) string {
	if names := g.variables[kind]; names != nil {
		return names[len(names)-1-min(g.IntN(len(names)), g.IntN(len(names)))]
	}
	choices := forms[kind]
	if depth <= 0 {
		choices = choices[:min(leaves, len(choices))]
	}
	n, s, v := g.variables['n'], g.variables['s'], g.variables['v']
	endScope := func() { g.variables['n'], g.variables['s'], g.variables['v'] = n, s, v }
	defer endScope()
	var out strings.Builder
	var declared []string
	for form := choices[g.IntN(len(choices))]; form != ""; form = form[1:] {
		switch form[0] {
		case '$':
			form = form[1:]
			inner := g.expand(form[0], min(depth-1-g.IntN(2), maxDepthOf(form[0])))
			if form[0] == 'S' || form[0] == 'V' && strings.HasPrefix(form[1:], " +") {
				inner = "(" + inner + ")"
			}
			out.WriteString(inner)
		case '@':
			form = form[1:]
			g.names++
			declared = append(declared, fmt.Sprintf("%c%d", form[0], g.names))
			out.WriteString(declared[len(declared)-1])
		case '|':
			if len(declared) == 0 {
				out.WriteByte('|')
			}
			for _, name := range declared {
				g.variables[name[0]] = append(g.variables[name[0]], name)
			}
		case '&':
			endScope()
		default:
			out.WriteByte(form[0])
		}
	}
	return out.String()
}

func maxDepthOf(kind byte) int {
	if kind == 'B' {
		return 9
	}
	return 3
}

const generatedPrelude = `
function id(...) return ... end
function two() return 8, 9 end
function sum(...) local total = 0 for i = 1, math.min(select("#", ...), 5) do total = total + select(i, ...) end return total % 1000 end
function text(n) return n ~= n and "nan" or ("%.10g"):format(n == 0 and 0 or n) end
function show(v) return type(v) == "number" and text(v) or tostring(v) end
function emit(...) for i = 1, select("#", ...) do said[#said + 1] = show((select(i, ...))) end said[#said + 1] = ";" end
function upto(n) return function(_, i) if i < n then return i + 1, i == 1 end end, nil, 0 end
local Vec, Base = {}, {name = "base", add = function(self, n) return self.y + n end}
function vec(x) return setmetatable({x = x}, Vec) end
local function x(v) return type(v) == "table" and v.x or v end
function Vec.__add(a, b) return vec(x(a) + x(b)) end
function Vec.__mul(a, b) return vec(x(a) * x(b) + (type(a) == "number" and 1 or 0)) end
function Vec.__unm(a) return vec(-a.x) end
function Vec.__call(a, n) return a.x - n end
function Vec.__concat(a, b) return "v" .. b end
function Vec.__lt(a, b) return a.x < b.x end
function Vec.__eq(a, b) return a.x == b.x end
function try(program)
	said, later, list, other, rec, ng, sg, vg = {}, {}, {3, 1, 2}, {5, 4}, {x = 1}, 6, "g", nil
	obj = setmetatable({y = 2}, {__index = setmetatable({}, {__index = Base})})
	proxy = setmetatable({}, {__index = function(_, k) return k + 1 end, __newindex = function(_, k, v) emit(k, v) end})
	emit(pcall(program, 4, nil, "va"))
	for _, f in ipairs(later) do emit(f()) end
	print(table.concat(said, " "))
end`

func generateProgram(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 5)), variables: map[byte][]string{
		'n': {"ng", "na", "nb"}, 's': {"sg", "sa"}, 'v': {"vg", "va", "vb"},
	}}
	body := ""
	for range 6 {
		body += g.expand('B', 6) + "; "
	}
	return "try(function(na, va, ...) local nb, sa, vb = 2, 'ab'; " + body + "emit(ng, na, nb, sg, sa, vg, va, vb, rec.x, rec.any, unpack(list)) end)"
}

func TestGeneratedProgramsAgreeWithReference(t *testing.T) {
	const batch = 100
	for first := 0; first < *programs; first += batch {
		var lines []string
		for seed := range batch {
			lines = append(lines, generateProgram(uint64(first+seed)))
		}
		agree(t, generatedPrelude, lines)
	}
}

// FuzzCompile also runs what compiles, since the loop trusts the compiler.
func FuzzCompile(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.lua")
	for _, path := range append(paths, "testdata/beyond/syntax.lua", "testdata/beyond/yield.lua") {
		source, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for part := range strings.SplitSeq(string(source), "\n\n") {
			f.Add(part)
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		s := New(Config{Budget: 5000, MemoryLimit: 1 << 20, Output: io.Discard})
		err := run(s, "fuzz", source)
		if err != nil && strings.Contains(err.Error(), "Go panic") && !strings.Contains(source, "Go panic") {
			t.Fatal(err)
		}
		s.takeCensus()
	})
}

func TestDeepSourceIsAnError(t *testing.T) {
	s, _ := newState(t)
	for _, c := range []struct{ start, open, middle, end string }{
		{"x = ", "(", "1", ")"}, {"x = ", "{", "", "}"}, {"x = ", "not ", "y", ""}, {"x = ", "y .. ", "y", ""}, {"x = ", "y ^ ", "y", ""},
		{"x = y", "", "", " + y"}, {"x = y", "", "", " or y"}, {"x = y", "", "", " == y"}, {"x = y", "", "", ".z"}, {"y", "", "", "()"}, {"y", "", "", ":m()"},
		{"", "do ", "", " end"}, {"", "if y then ", "", " end"}, {"", "return function() ", "", " end"}, {"", "f(", "", ")"},
		{"while y", "", "", " and y"}, {"x = ", "y[", "1", "]"},
	} {
		source := func(n int) string {
			text := c.start + strings.Repeat(c.open, n) + c.middle + strings.Repeat(c.end, n)
			if strings.HasPrefix(text, "while") {
				text += " do end"
			}
			return text
		}
		if _, err := s.Compile("deep", source(450)); err != nil {
			t.Errorf("%s: %v", source(2), err)
		}
		if _, err := s.Compile("deep", source(50_000)); err == nil || err.Error() != "deep:1: the code is nested too deeply" {
			t.Errorf("%s: %v", source(2), err)
		}
	}
}
