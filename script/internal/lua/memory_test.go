package lua

import (
	"errors"
	"io"
	"runtime"
	"testing"
)

func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func bytesInUse() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

const testLimit = 2 << 20

func newLimitedState() *State {
	return New(Config{Budget: 100_000_000, MemoryLimit: testLimit, Output: io.Discard})
}

func TestNothingEscapesTheMemoryLimit(t *testing.T) {
	for _, grow := range []string{
		"hoard[i] = i",
		"hoard[-i] = i",
		"hoard = {hoard}",
		"hoard[i] = 'text ' .. i",
		"hoard[i] = tostring(i + 0.5)",
		"hoard[i] = ('%d %s'):format(i, 'words')",
		"hoard[i] = ('x'):rep(1e5)",
		"hoard[i] = ('x'):rep(1e5):sub(1, 200)",
		"hoard[i] = ('x'):rep(1e4):match(('.'):rep(200))",
		"hoard[i] = ('x'):rep(1e5):gmatch('.')",
		"hoard[i] = ('x'):rep(1e4):upper()",
		"hoard[i] = select(2, pcall(assert, false, ('x'):rep(3000)))",
		"hoard.s = (hoard.s or 's'):rep(2)",
		"local last = hoard; hoard = function() last = last end",
		"hoard[i] = coroutine.create(print)",
		"hoard[i] = coroutine.wrap(function(...) coroutine.yield() end); hoard[i](unpack({}, 1, 5000))",
		"hoard[i] = loadstring(('x = 1 '):rep(500))",
		"hoard[i] = loadstring('', ('n'):rep(1e4))",
		"table.insert(hoard, i)",
		"hoard[i] = {unpack({}, 1, 200000)}",
		"local function deep() return (('x'):rep(1e5) .. 'y'):gsub('y', deep) end deep()",
		"hoard[i] = ('x'):rep(1e3); table.concat(hoard, hoard[1])",
	} {
		before := bytesInUse()
		s := newLimitedState()
		err := run(s, "grow", "hoard = {} for i = 1, 1e9 do "+grow+" end")
		if !errors.Is(err, ErrMemory) {
			t.Errorf("%s: %.200v", grow, err)
		}
		s.takeCensus()
		if held := bytesInUse() - before; held > testLimit*3/2 {
			t.Errorf("%s: holds %d bytes", grow, held)
		}
		mustRun(t, s, "hoard = nil; local again = ('x'):rep(1e6)")
	}
}

func TestGarbageAndSharingAreNotCounted(t *testing.T) {
	mustRun(t, newLimitedState(), `
		local long, same = ("x"):rep(5e5), {}
		for i = 1, 20000 do same[i] = long end
		for i = 1, 100000 do local t = {i, "n" .. i, function() return i end} end
		local set = {}
		for i = 1, 200 do local key = {("k"):rep(1e5)}; set[key] = true; set[key] = nil end`)
}

func TestCatchingTheErrorGainsNoMemory(t *testing.T) {
	s := newLimitedState()
	s.config.Budget = 2_000_000
	err := run(s, "creep", "local function grow() hoard = {hoard} end while true do pcall(grow) end")
	if inUse := s.takeCensus(); !errors.Is(err, ErrBudget) && !errors.Is(err, ErrMemory) || inUse > testLimit+testLimit/slackShare+1024 {
		t.Errorf("%d bytes, and %v", inUse, err)
	}
}
