package luavm

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// A journal is how to take back what Atomically's body has done so far.
type journal struct {
	undo []func()
	kept []lua.LValue // what a rollback would bring back
}

// Atomically runs body. If it fails, every change that Lua made to tables,
// metatables and upvalues is undone, along with what was given to OnRollback.
// Calls don't nest.
func (s *State) Atomically(body func() error) error {
	j := &journal{}
	s.journal = j
	defer func() { s.journal = nil }()
	err := body()
	if err != nil {
		s.journal = nil
		for _, undo := range slices.Backward(j.undo) {
			undo()
		}
	}
	return err
}

// Journaling reports whether Atomically is running.
func (s *State) Journaling() bool { return s.journal != nil }

// OnRollback has a failing Atomically call undo, and keeps some values
// reachable until it ends. Outside of Atomically it does nothing.
func (s *State) OnRollback(undo func(), keep ...lua.LValue) {
	if j := s.journal; j != nil {
		j.undo, j.kept = append(j.undo, undo), append(j.kept, keep...)
	}
}

func (s *State) rememberField(t *lua.LTable, key lua.LValue) {
	if n, ok := key.(lua.LNumber); IsNil(key) || ok && n != n {
		return
	}
	old := Get(t, key)
	s.OnRollback(func() { s.Set(t, key, old) }, key, old)
}

func (s *State) rememberUpvalue(u *lua.Upvalue) {
	old := u.Value()
	s.OnRollback(func() { u.SetValue(old) }, old)
}
