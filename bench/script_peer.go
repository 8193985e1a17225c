package main

import lua "github.com/yuin/gopher-lua"

// bindByHand binds a critter as gopher-lua's manual does, with a switch on the
// name and functions that are made once.
func bindByHand(L *lua.LState, c *critter) *lua.LUserData {
	self := func(L *lua.LState) *critter { return L.CheckUserData(1).Value.(*critter) }
	hurt := L.NewFunction(func(L *lua.LState) int {
		L.Push(lua.LNumber(self(L).Hurt(float64(L.CheckNumber(2)), float64(L.CheckNumber(3)))))
		return 1
	})
	aim := L.NewFunction(func(L *lua.LState) int {
		L.Push(lua.LNumber(self(L).Aim(float64(L.CheckNumber(2)), float64(L.CheckNumber(3)), float64(L.CheckNumber(4)))))
		return 1
	})
	say := L.NewFunction(func(L *lua.LState) int {
		L.Push(lua.LNumber(self(L).Say(L.CheckString(2))))
		return 1
	})
	shout := L.NewFunction(func(L *lua.LState) int {
		L.Push(lua.LBool(self(L).Shout(L.CheckString(2), L.CheckBool(3))))
		return 1
	})
	strike := L.NewFunction(func(L *lua.LState) int {
		target := L.CheckUserData(2)
		self(L).Strike(target.Value.(*critter), L.CheckString(3), L.CheckBool(4), L.CheckInt(5), float64(L.CheckNumber(6)))
		L.Push(target)
		return 1
	})
	pos := &lua.LUserData{Value: c, Metatable: L.SetFuncs(L.NewTable(), map[string]lua.LGFunction{
		"__index": func(L *lua.LState) int {
			switch c := self(L); L.CheckString(2) {
			case "X":
				L.Push(lua.LNumber(c.Pos.X))
			case "Y":
				L.Push(lua.LNumber(c.Pos.Y))
			default:
				L.ArgError(2, "no such field")
			}
			return 1
		},
	})}
	return &lua.LUserData{Value: c, Metatable: L.SetFuncs(L.NewTable(), map[string]lua.LGFunction{
		"__index": func(L *lua.LState) int {
			switch c := self(L); L.CheckString(2) {
			case "Health":
				L.Push(lua.LNumber(c.Health))
			case "Pos":
				L.Push(pos)
			case "Hurt":
				L.Push(hurt)
			case "Aim":
				L.Push(aim)
			case "Say":
				L.Push(say)
			case "Shout":
				L.Push(shout)
			case "Strike":
				L.Push(strike)
			default:
				L.ArgError(2, "no such field")
			}
			return 1
		},
		"__newindex": func(L *lua.LState) int {
			if L.CheckString(2) != "Health" {
				L.ArgError(2, "no such field")
			}
			self(L).Health = float64(L.CheckNumber(3))
			return 0
		},
	})}
}
