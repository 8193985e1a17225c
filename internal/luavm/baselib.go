package luavm

import (
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

type library map[string]lua.LGFunction

// builtinSource names the prelude, whose frames errors never mention.
const builtinSource = "[builtin]"

// The loop gives pcall its meaning: see Thread.catch.
const prelude = `
local function pcall(f, ...) return true, f(...) end
local function handle(handler, ok, ...)
	if ok then return true, ... end
	local _, result = pcall(handler, (...))
	return false, result
end
local function xpcall(f, handler, ...) return handle(handler, pcall(f, ...)) end
return pcall, xpcall, function(f, ...) return f(...) end`

// openLibraries installs an allow-list of gopher-lua's functions, and our own
// where those are wrong or unbounded.
func (s *State) openLibraries(L *lua.LState) {
	stock := lua.NewState(lua.Options{SkipOpenLibs: true, CallStackSize: 8, RegistrySize: 128})
	open := func(into *lua.LTable, load lua.LGFunction, allowed string, own library) *lua.LTable {
		if load != nil {
			load(stock)
			for name := range strings.FieldsSeq(allowed) {
				own[name] = stock.ToTable(-1).RawGetString(name).(*lua.LFunction).GFunction
			}
		}
		s.Install(into, own)
		return into
	}
	open(s.Globals, lua.OpenBase, "getfenv setfenv getmetatable rawequal select type", s.baseLibrary())
	text := open(NewTable(), lua.OpenString, "char", s.stringLibrary())
	numbers := open(NewTable(), lua.OpenMath, `abs acos asin atan atan2 ceil cos cosh deg exp floor fmod
		frexp ldexp log log10 max min modf pow rad sin sinh sqrt tan tanh`, s.mathLibrary())
	numbers.RawSetString("pi", lua.LNumber(math.Pi))
	numbers.RawSetString("huge", lua.LNumber(math.Inf(1)))
	methods := NewTable()
	methods.RawSetString("__index", text)
	L.SetMetatable(lua.LString(""), methods)

	fn, err := s.Compile(builtinSource, prelude)
	if err != nil {
		panic(err)
	}
	L.Push(fn)
	L.Call(0, 3)
	s.pcall, s.start = L.ToFunction(-3).Proto, L.ToFunction(-1)

	set := s.Globals.RawSetString
	set("pcall", L.Get(-3))
	set("xpcall", L.Get(-2))
	set("string", text)
	set("math", numbers)
	set("table", open(NewTable(), nil, "", s.tableLibrary()))
	set("coroutine", open(NewTable(), nil, "", s.coroutineLibrary()))
	set("_G", s.Globals)
	set("_VERSION", lua.LString(lua.LuaVersion))
}

// Install puts functions in a table, in the order of their names.
func (s *State) Install(into *lua.LTable, functions map[string]lua.LGFunction) {
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		s.Set(into, lua.LString(name), s.Func(functions[name]))
	}
}

func (s *State) baseLibrary() library {
	next := func(L *lua.LState) int {
		var key, value lua.LValue
		if proxy, ok := proxyOf(L.Get(1)).(Iterable); !ok {
			var skipped int
			key, value, skipped = tableOf(L.CheckTable(1)).next(L.Get(2))
			s.Charge(skipped / scannedPerInstruction)
		} else if IsNil(L.Get(2)) {
			key, value = proxy.Iterate()()
		} else {
			s.Raise("next gives only the first entry of a view; use pairs")
		}
		if IsNil(key) {
			return Return(L, key)
		}
		return Return(L, key, value)
	}
	nextEntry := s.Func(next)
	nextItem := s.Func(func(L *lua.LState) int {
		i := L.CheckInt(2) + 1
		key := s.Number(float64(i))
		if t, ok := L.Get(1).(*lua.LTable); ok {
			if value := Get(t, key); !IsNil(value) {
				return Return(L, key, value)
			}
		} else if list := s.checkList(L, 1); i <= list.Len() {
			return Return(L, key, list.Index(key))
		}
		return 0
	})
	return library{
		"next": next,
		"pairs": func(L *lua.LState) int {
			if proxy, ok := proxyOf(L.Get(1)).(Iterable); ok {
				step := proxy.Iterate()
				return Return(L, s.Func(func(L *lua.LState) int {
					key, value := step()
					return Return(L, key, value)
				}, L.Get(1)))
			}
			return Return(L, nextEntry, L.CheckTable(1), lua.LNil)
		},
		"ipairs": func(L *lua.LState) int {
			if L.Get(1).Type() != lua.LTTable {
				s.checkList(L, 1)
			}
			return Return(L, nextItem, L.Get(1), lua.LNumber(0))
		},
		"unpack": s.unpack,
		"rawget": func(L *lua.LState) int { return Return(L, Get(L.CheckTable(1), L.CheckAny(2))) },
		"rawset": func(L *lua.LState) int {
			s.Set(L.CheckTable(1), L.CheckAny(2), L.CheckAny(3))
			return Return(L, L.Get(1))
		},
		"setmetatable": s.setMetatable,
		"tonumber":     s.toNumber,
		"tostring":     func(L *lua.LState) int { return Return(L, lua.LString(toString(L, L.CheckAny(1)))) },
		"print":        s.print,
		"assert": func(L *lua.LState) int {
			if lua.LVIsFalse(L.CheckAny(1)) {
				s.Raise("%s", L.OptString(2, "assertion failed!"))
			}
			return L.GetTop()
		},
		"error": func(L *lua.LState) int {
			value := L.Get(1)
			if level := L.OptInt(2, 1); level > 0 && lua.LVCanConvToString(value) {
				value = lua.LString(s.Where(level) + textOf(value))
			}
			panic(&Error{value: value})
		},
		"loadstring": func(L *lua.LState) int { return s.load(L, L.CheckString(1)) },
		"load": func(L *lua.LState) int {
			var source strings.Builder
			for reader := L.CheckFunction(1); ; {
				piece := lua.LVAsString(s.Call(reader))
				if piece == "" {
					return s.load(L, source.String())
				}
				s.write(&source, piece)
			}
		},
	}
}

func proxyOf(v lua.LValue) any {
	if ud, ok := v.(*lua.LUserData); ok {
		return ud.Value
	}
	return nil
}

func (s *State) load(L *lua.LState, source string) int {
	s.Charge(100 + len(source))
	fn, err := s.Compile(strings.TrimLeft(L.OptString(2, "[string]"), "=@"), source)
	if err != nil {
		return Return(L, lua.LNil, lua.LString(err.Error()))
	}
	return Return(L, fn)
}

func (s *State) setMetatable(L *lua.LState) int {
	t := L.CheckTable(1)
	L.CheckTypes(2, lua.LTNil, lua.LTTable)
	if L.GetMetaField(t, "__metatable") != lua.LNil {
		s.Raise("cannot change a protected metatable")
	}
	if old := t.Metatable; s.journal != nil {
		s.OnRollback(func() { t.Metatable = old }, old)
	}
	t.Metatable = L.Get(2)
	return Return(L, t)
}

func toString(L *lua.LState, v lua.LValue) string {
	if !lua.LVCanConvToString(v) {
		v = L.ToStringMeta(v)
	}
	return textOf(v)
}

func (s *State) print(L *lua.LState) int {
	words := make([]string, L.GetTop())
	for i := range words {
		words[i] = toString(L, L.Get(i+1))
	}
	line := strings.Join(words, "\t") + "\n"
	s.Charge(100 + len(line)/bytesPerInstruction)
	if _, err := io.WriteString(s.config.Output, line); err != nil {
		s.Raise("print: %w", err)
	}
	return 0
}
