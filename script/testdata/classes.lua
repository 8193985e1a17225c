local Chief = class("mod.Chief", "mod.Goblin", { Rage = 5, Guards = prop("[]mod.Goblin") })
local Goblin = class("mod.Goblin", "game.Pawn", {
	Health = 30,
	Rage = prop("int", 1, "min=0,max=10"),
	Loot = prop("[]string", { "coin" }),
	Chief = prop("mod.Chief"),
	Rival = prop("Weak[mod.Goblin]"),
	Side = prop("game.Team", "Blue"),
	Nest = prop("game.Vec", { X = 2 }),
	Debts = prop("map[mod.Chief][]number"),
	Becomes = prop("Class", "mod.Chief"),
	Tribe = prop("string", "Moss", "readonly"),
})
function Goblin:Speak() return "goblin<" .. Goblin.Super.Speak(self) .. ">" end
function Goblin:Taunt(n) return ("ha"):rep(n), self end
function Chief:Speak() return "chief<" .. Chief.Super.Speak(self) .. ">" end

local g, c = spawn(Goblin, nil, "G"), spawn("mod.Chief", nil, "C")
print(g.Health, g.Rage, c.Rage, c.Side, c.Nest.X, g.Becomes, Chief.Rage) --> 30 1 5 Blue 2 mod.Chief 5
print(c:Speak(), call(c, "Speak")[1], call(c, "Taunt", 2)[1]) --> chief<goblin<pawn>> chief<goblin<pawn>> haha
print(isa(c, Goblin), isa(c, "game.Actor"), isa(g, Chief), Chief.Super == Goblin) --> true true false true
table.insert(g.Loot, "gem")
Goblin.Loot[1] = "changed" --! readonly
print(#g.Loot, #c.Loot, spawn(Goblin).Loot[1]) --> 2 1 coin

g.Chief, g.Rival, c.Guards, g.Debts[c] = c, c, { g, c }, { 1.5 }
print(g.Chief, g.Rival, c.Guards[1], g.Debts[c][1]) --> C C G 1.5
g.Chief = g --! want *mod.Chief, got the mod.Goblin G
g.Rival = spawn("game.Pawn") --! want Weak[mod.Goblin]
g.Debts[g] = {} --! want *mod.Chief
g.Members = { spawn("game.Pawn") }
c.Guards = g.Members --! element 1: want *mod.Goblin
g.Rage = 11 --! Rage is from 0 to 10
g.Tribe = "x" --! Tribe is readonly

local twin = duplicate(g)
twin.Loot[1] = "rock"
print(classof(twin), twin.Chief, g.Loot[1], twin.Loot[2]) --> mod.Goblin C coin gem

function Goblin:Late() return "late" end
print(c:Late()) --> late
Goblin.Health = 3 --! only functions can be added
function Goblin:Rage() end --! Rage is a property
function Goblin:Serialize() end --! Serialize is a hook
function Goblin:Unlisted() end --! list it in uclass.Functions
Goblin.Super.Tick = print --! game.Pawn is no script class
class("game.Pawn", "game.Actor") --! is a Go class
