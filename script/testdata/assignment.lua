local a, b = spawn("game.Actor"), spawn("game.Actor")

-- A multiple assignment reads every place before it writes one.
a.Route = { { X = 1 }, { X = 2 }, { X = 3 } }
local route = a.Route
route[1], route[2], route[3] = route[2], route[3], route[1]
print(route[1].X, route[2].X, route[3].X) --> 2 3 1
local n
a.Pos.X, b.Pos.X = 1, 2
a.Pos, n, b.Pos = b.Pos, 7, a.Pos
print(a.Pos.X, n, b.Pos.X) --> 2 7 1
a.Scores, a.Bag, a.Home, b.Home = { 1, 2 }, { rope = 1 }, { X = 4 }, { X = 5 }
a.Scores, b.Scores, a.Bag, b.Bag, a.Home, b.Home = b.Scores, a.Scores, b.Bag, a.Bag, b.Home, a.Home
print(#a.Scores, #b.Scores, next(a.Bag), b.Bag.rope, a.Home.X, b.Home.X) --> 0 2 nil 1 5 4
a.Posts = { gate = { Level = 1 }, wall = { Level = 2 } }
a.Posts.gate, a.Posts.wall = a.Posts.wall, a.Posts.gate
print(a.Posts.gate.Level, a.Posts.wall.Level, (next(a.Posts))) --> 2 1 gate
next(a.Posts, "gate") --! use pairs

-- Tables and Lua fields still get the view itself.
local t = {}
t.pos, a.spot, b.Pos = a.Pos, a.Pos, a.Pos
a.Pos.X = 9
print(t.pos.X, a.spot.X, b.Pos.X) --> 9 9 2

-- A whole struct can't change what is readonly inside it.
a.Stats = { Level = 2, Born = 7 } --! Born is readonly
a.Posts.gate = { Level = 2, Born = 7 } --! Born is readonly
a.Posts.moat = { Level = 2, Born = 7 }
a.Stats = a.Posts.moat --! Born is readonly
print(a.Stats.Born, a.Posts.gate.Born, a.Posts.moat.Born) --> 0 0 7

-- A class's defaults are set in class(...), so a write to one can't get lost.
local Actor = findclass("game.Actor")
Actor.Pos.X = 3 --! a class's default is readonly
table.insert(Actor.Scores, 1) --! a class's default is readonly
local own = copy(Actor.Pos)
own.X, a.Pos = 3, Actor.Pos
print(own.X, a.Pos.X) --> 3 0

-- Variables of every kind may stand between the places.
local function swap() local m; a.Pos, n, global, m, b.Pos = b.Pos, 1, 2, 3, a.Pos; return m end
a.Pos.X, b.Pos.X = 1, 2
print(swap(), n, global, a.Pos.X, b.Pos.X) --> 3 1 2 2 1
