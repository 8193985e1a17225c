local a = spawn("game.Actor", nil, "A")
local here, before = a.Pos, copy(a.Pos)
a.Pos = { X = 1, Y = 2 }
here.Y = 3
print(here.X, a.Pos.Y, before.X, here == a.Pos, here == before) --> 1 3 0 true false
a.Pos.Z = 1 --! game.Vec has no property Z
a.Pos = { X = 5, Y = "far" } --! A.Pos: Y: want int, got string
a.Pos = a.Route --! game.Vec
print(a.Pos.X) --> 1
for name, value in pairs(a.Corners[2]) do a.Title = a.Title .. name .. value end
print(a.Title) --> X0Y0

a.Stats.Level = 0 --! Level is at least 1
a.Stats = { Level = 0 } --! Level is at least 1
a.Stats.Born = 1 --! Born is readonly
a.Stats = { Level = 2, Born = 1 } --! Born is readonly
a.Fixed[1] = 2 --! Fixed is readonly
a.Fixed = {} --! Fixed is readonly
table.insert(a.Fixed, 2) --! Fixed is readonly
table.remove(a.Fixed) --! Fixed is readonly

local scores = a.Scores
a.Scores = { 3, 1 }
scores[#scores + 1] = 2
table.insert(scores, 1, 9)
print(#scores, scores[0], scores[5], unpack(a.Scores)) --> 4 nil nil 9 3 1 2
table.sort(scores)
print(table.remove(scores, 2), table.concat(scores, ",")) --> 2 1,3,9
scores[#scores] = nil --! want int, got nil
table.remove(scores)
a.Members = { a, a }
a.Members[2] = nil
print(#scores, #a.Members) --> 2 2
scores[4] = 1 --! index 4 is out of range: it has 2 elements
scores[1] = 10 --! A.Scores[1]: 10 is out of range
table.insert(scores, 10) --! Scores is at most 9
a.Scores = { 1, 10 } --! Scores is at most 9
a.Scores = { 1, [5] = 1 } --! count from 1 without gaps
print(scores.n) --! want an index
table.insert(a.Corners, {}) --! length is fixed
a.Corners = { {} } --! want 2 elements, got 1

local b = spawn("game.Actor")
b.Scores = a.Scores
b.Scores[1] = 7
a.Tiles = a.Scores
print(a.Scores[1], a.Tiles[2]) --> 1 3
a.Tiles = "ab"
print(a.Tiles[1]) --> 97

a.Route = { { X = 3 }, { X = 1 }, { X = 2 } }
table.sort(a.Route, function(p, q) return p.X < q.X end)
local last = a.Route[3]
print(table.remove(a.Route, 1).X, a.Route[1].X) --> 1 2
print(last.X) --! A.Route[3] is no longer there

a.Bag.rope, a.Bag.axe, a.Bag.gem = 1, 2, 3
a.Bag.gem = nil
local names = {}
for name, count in pairs(a.Bag) do names[#names + 1] = name .. count end
print(#a.Bag, a.Bag.gem, unpack(names)) --> 2 nil axe2 rope1
a.Bag[1] = 1 --! the key: want string, got number
a.Posts.gate = { Level = 1 }
a.Posts.gate.Level = 2
table.insert(a.Posts.gate.Rolls, 6)
a.Posts.gate.Rolls[1] = 5
print(a.Posts.gate.Level, a.Posts.gate.Rolls[1]) --> 2 5
a.Grid[{ X = 2 }], a.Grid[a.Pos] = b, a
for pos, who in pairs(a.Grid) do names[pos.X] = who end
print(names[1] == a, names[2] == b) --> true true
a.Grudges[b] = 4
destroy(b)
print(a.Grudges[b], a.Grid[{ X = 2 }], (pairs(a.Grudges)())) --> nil nil nil

a.Home = { X = 8 }
local home = a.Home
home.Y = 9
print(a.Home.X, a.Home.Y) --> 8 9
a.Home = a.Pos
home.X = 6
print(a.Pos.X) --> 1
a.Home = nil
print(home.X) --! A.Home is no longer there
