package lua

import (
	"io"
	"strings"
)

func (s *State) baseLibrary() Library {
	return Library{
		"assert":       s.assert,
		"error":        s.throw,
		"getfenv":      s.getEnvironment,
		"setfenv":      s.setEnvironment,
		"getmetatable": s.getMetatable,
		"setmetatable": s.setMetatable,
		"load":         s.loadPieces,
		"loadstring":   func(t *Thread) int { return s.load(t, t.CheckString(1), chunkName(t)) },
		"print":        s.print,
		"select":       selectArguments,
		"tonumber":     s.parse,
		"tostring":     func(t *Thread) int { return t.Return(s.toString(t.CheckAny(1))) },
		"type":         s.typeFunction(),
		"unpack":       s.unpack,
		"rawequal":     func(t *Thread) int { return t.Return(Bool(RawEqual(t.CheckAny(1), t.CheckAny(2)))) },
		"rawget":       func(t *Thread) int { return t.Return(t.CheckTable(1).Get(t.CheckAny(2))) },
		"rawset": func(t *Thread) int {
			s.Set(t.CheckTable(1), t.CheckAny(2), t.CheckAny(3))
			return t.Return(t.Arg(1))
		},
	}
}

func (s *State) typeFunction() Func {
	var names [len(typeNames)]Value
	for i, name := range typeNames {
		names[i] = s.Constant(name)
	}
	return func(t *Thread) int { return t.Return(names[t.CheckAny(1).Type()]) }
}

func (s *State) assert(t *Thread) int {
	if !t.CheckAny(1).IsTrue() {
		s.Raise("%s", t.OptString(2, "assertion failed!"))
	}
	return t.ArgCount()
}

func (s *State) throw(t *Thread) int {
	value := t.Arg(1)
	if level := t.optInt(2, 1); level > 0 && value.isText() {
		value = s.join([]Value{String(t.Where(level)), value})
	}
	panic(&Error{value: value})
}

func selectArguments(t *Thread) int {
	count := t.ArgCount() - 1
	if text, _ := t.Arg(1).AsString(); strings.HasPrefix(text, "#") {
		return t.Return(Int(count))
	}
	first := t.checkInt(1)
	if first < 0 {
		first += count + 1
	}
	if first < 1 {
		t.ArgError(1, "index out of range")
	}
	return max(count-first+1, 0)
}

func (s *State) parse(t *Thread) int {
	base, value := t.optInt(2, 10), t.CheckAny(1)
	if base < 2 || base > 36 {
		t.ArgError(2, "base out of range")
	}
	if value.isNumber() && base == 10 {
		return t.Return(value)
	}
	if value.isText() {
		if n, ok := s.parseNumber(value.String(), base); ok {
			return t.Return(Number(n))
		}
	}
	return t.Return(Nil)
}

// toString is tostring. What __tostring returns may be no string.
func (s *State) toString(v Value) Value {
	if v.isString() {
		return v
	}
	if handler := s.metamethod(v, eventToString); !handler.IsNil() {
		v = s.Call(handler, v)
		if !v.isNumber() {
			return v
		}
	}
	text := v.String()
	s.Allocate(len(text))
	return String(text)
}

func (s *State) print(t *Thread) int {
	words := make([]string, t.ArgCount())
	size := len(words)
	for i := range words {
		words[i] = s.toString(t.Arg(i + 1)).String()
		size += len(words[i])
		s.checkStringSize(size)
	}
	s.Charge(100)
	s.chargeString(size)
	if _, err := io.WriteString(s.config.Output, strings.Join(words, "\t")+"\n"); err != nil {
		s.Raise("print: %w", err)
	}
	return 0
}

func (s *State) getMetatable(t *Thread) int {
	v := t.CheckAny(1)
	meta := s.metatable(v)
	switch shown := meta.event(eventMetatable); {
	case v.bits == tagUserdata:
		return t.Return(False) // as if protected
	case meta == nil || !shown.IsNil():
		return t.Return(shown)
	}
	return t.Return(meta.Value())
}

func (s *State) setMetatable(t *Thread) int {
	table, meta := t.CheckTable(1), t.Arg(2).AsTable()
	if meta == nil && !t.Arg(2).IsNil() {
		t.typeError(2, "nil or table")
	}
	if !table.meta.event(eventMetatable).IsNil() {
		s.Raise("cannot change a protected metatable")
	}
	s.beforeChange(table)
	table.meta = meta
	if !s.memory.hasWeakTables && !meta.event(eventMode).IsNil() {
		s.memory.hasWeakTables = true
	}
	return t.Return(table.Value())
}

// functionArgument returns the Lua function that getfenv or setfenv is given,
// itself or by its level. It returns nil for one in Go.
func functionArgument(t *Thread) *Function {
	if v := t.Arg(1); v.bits == tagFunction {
		return v.function()
	} else if v.bits == tagNative {
		return nil
	}
	if f := t.frameAt(t.optInt(1, 1)); f != nil && f.isScripted() {
		return f.fn
	}
	return nil
}

func isLevelZero(v Value) bool { return v.isNumber() && v.float() < 1 }

func (s *State) getEnvironment(t *Thread) int {
	if fn := functionArgument(t); fn != nil {
		return t.Return(fn.env.Value())
	}
	return t.Return(t.env.Value())
}

func (s *State) setEnvironment(t *Thread) int {
	env, fn := t.CheckTable(2), functionArgument(t)
	s.Tracer.Add(env.Value())
	if isLevelZero(t.Arg(1)) {
		t.env = env
		return 0
	}
	if fn == nil {
		s.Raise("'setfenv' cannot change environment of given object")
	}
	fn.env = env
	return t.Return(fn.value())
}

// chunkName is a short copy, since every error of the chunk repeats it.
func chunkName(t *Thread) string {
	const longest = 1024
	name := t.OptString(2, "[string]")
	return strings.Clone(strings.TrimLeft(name[:min(len(name), longest)], "=@"))
}

// compilerBytes is about the most memory that compiling takes for each byte of source.
const compilerBytes = 64

func (s *State) load(t *Thread, source, name string) int {
	s.Charge(100 + len(source))
	s.Allocate(min(len(source), MaxString/4) * compilerBytes)
	chunk, err := s.Compile(name, source)
	if err != nil {
		return t.Return(Nil, String(err.Error()))
	}
	chunk.function().env = t.env
	return t.Return(chunk)
}

func (s *State) loadPieces(t *Thread) int {
	reader, name := t.Check(1, TypeFunction), chunkName(t)
	var source Value
	err := s.Protect(func(*Thread) {
		text := t.newBuffer()
		for piece := s.Call(reader); piece.IsTrue() && piece != String(""); piece = s.Call(reader) {
			if !piece.isText() {
				s.Raise("reader function must return a string")
			}
			text.writeText(piece)
		}
		source = text.finish()
	})
	if err != nil && s.fuel < 0 {
		s.Rethrow(err)
	}
	if err != nil {
		return t.Return(Nil, err.(*Error).value)
	}
	return s.load(t, source.text(), name)
}
