package main

import (
	"embed"
	"fmt"
	"math"
	"os/exec"
	"runtime"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

func init() { suites["lua"] = benchPrograms }

// Each file returns a function that does that many rounds of work, and returns a checksum.
//
//go:embed lua/*.lua
var programFiles embed.FS

var programs = []struct {
	name   string
	rounds int
}{
	{"nbody", 8000}, {"recursion", 60}, {"arrays", 15}, {"trees", 60}, {"maps", 50},
	{"strings", 100}, {"closures", 15000}, {"methods", 600}, {"coroutines", 150},
}

func benchPrograms(t *table) {
	const gopher, reference = "gopher-lua", "lua5.1"
	_, missing := exec.LookPath(reference)
	toGopher, toReference := 1.0, 1.0
	for _, p := range programs {
		source := fmt.Sprintf("local work = (function() %s end)() function run() return work(%d) end",
			must(programFiles.ReadFile("lua/"+p.name+".lua")), max(scaled(p.rounds), 1))
		_, vm := newScriptWorld()
		L := lua.NewState()
		check(vm.Run(p.name, source))
		check(L.DoString(source))
		var ours, theirs float64
		var referenceTimes []float64
		contenders := []contender{
			{runtime.GC, func() { ours = must(vm.Call("run"))[0].(float64) }},
			{runtime.GC, func() {
				check(L.CallByParam(lua.P{Fn: L.GetGlobal("run"), NRet: 1, Protect: true}))
				theirs = float64(L.CheckNumber(-1))
				L.Pop(1)
			}},
		}
		if missing == nil {
			contenders = append(contenders, contender{run: func() {
				referenceTimes = append(referenceTimes, timeInReference(reference, source, ours))
			}})
		}
		times := turns(7, contenders...)
		if ours != theirs {
			panic(fmt.Sprint(p.name, " gives ", ours, ", and in gopher-lua ", theirs))
		}
		t.add(row{p.name, gopher, 0.6}, times[0], times[1], nanoseconds)
		toGopher *= times[0] / times[1]
		if missing == nil {
			median := percentile(referenceTimes[1:], 0.5)
			t.add(row{p.name, reference, 0}, times[0], median, nanoseconds)
			toReference *= times[0] / median
		}
	}
	mean := func(product float64) float64 { return math.Pow(product, 1/float64(len(programs))) }
	share := func(x float64) string { return fmt.Sprintf("%.2f", x) }
	t.add(row{"geometric mean", gopher, 0.33}, mean(toGopher), 1, share)
	if missing == nil {
		t.add(row{"geometric mean", reference, 1}, mean(toReference), 1, share)
	} else {
		t.note("lua5.1", "not installed")
	}
}

// timeInReference returns the nanoseconds that run takes by the interpreter's
// own clock, which leaves out starting it.
func timeInReference(interpreter, source string, want float64) float64 {
	cmd := exec.Command(interpreter, "-")
	cmd.Stdin = strings.NewReader(source + " local start = os.clock(); local sum = run(); print(sum, os.clock() - start)")
	sum, seconds, _ := strings.Cut(strings.TrimSpace(string(must(cmd.Output()))), "\t")
	if must(strconv.ParseFloat(sum, 64)) != want {
		panic(fmt.Sprint(interpreter, " gives ", sum, ", not ", want))
	}
	return max(must(strconv.ParseFloat(seconds, 64))*1e9, 1)
}
