package lua

// builtinSource names the prelude, whose frames errors never mention.
const builtinSource = "[builtin]"

// Thread.catch gives pcall its meaning.
const prelude = `
local function pcall(f, ...) return true, f(...) end
local function handle(handler, ok, ...)
	if ok then return true, ... end
	local _, result = pcall(handler, (...))
	return false, result
end
local function xpcall(f, handler, ...) return handle(handler, pcall(f, ...)) end
return pcall, xpcall, function(f, ...) return f(...) end`

// Modules lists the globals that are tables of the standard library.
var Modules = []string{"_G", "coroutine", "math", "string", "table"}

func (s *State) openLibraries() {
	set := func(t *Table, name string, v Value) { s.Set(t, s.Constant(name), v) }
	module := func(functions Library) *Table {
		t := s.NewTable(0, 0)
		s.Install(t, functions)
		return t
	}
	s.Install(s.Globals, s.baseLibrary())
	s.openIteration()
	text, numbers := module(s.stringLibrary()), module(s.mathLibrary())
	set(text, "gfind", text.Get(String("gmatch")))
	s.completeMath(numbers)
	s.stringMeta = s.NewTable(0, 0)
	s.Set(s.stringMeta, eventIndex, text.Value())

	chunk, err := s.Compile(builtinSource, prelude)
	if err != nil {
		panic(err)
	}
	s.main.Push(chunk)
	made := s.main.CallPushed(0, 3)
	s.pcall, s.relay, s.main.top = made[0].function().proto, made[2], 0

	set(s.Globals, "pcall", made[0])
	set(s.Globals, "xpcall", made[1])
	set(s.Globals, "string", text.Value())
	set(s.Globals, "math", numbers.Value())
	set(s.Globals, "table", module(s.tableLibrary()).Value())
	set(s.Globals, "coroutine", module(s.coroutineLibrary()).Value())
	set(s.Globals, "_G", s.Globals.Value())
	set(s.Globals, "_VERSION", String("Lua 5.1"))
}
