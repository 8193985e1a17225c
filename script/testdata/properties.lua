local a, p = spawn("game.Actor", nil, "A"), spawn("game.Pawn", nil, "P")
print(a.Health, a.Awake, a.Title == "", a.Team, a.Target, a.Home, a.Skin, a.Held) --> 100 false true Red nil nil nil nil
a.Health, a.Awake, a.Title, a.Team, a.Target, a.Seen = 2.5, true, "Sir", "Blue", p, p
print(a.Health, a.Awake, a.Title, a.Team, a.Target, a.Seen, a.Target.Speed) --> 2.5 true Sir Blue P P 0
print(({ [p] = "a key" })[a.Target], rawequal(p, find("P"))) --> a key true

a.Helth = 1 --! game.Actor has no property or function Helth; did you mean Health?
print(a.health) --! did you mean Health?
print(a[1]) --! want a property's name, got number
a.Health = 101 --! A.Health: 101 is out of range: Health is from 0 to 100
a.Health = 0 / 0 --! out of range
a.Health = "3" --! want float32, got string
a.Health = nil --! want float32, got nil
a.Title = 3 --! want string, got number
a.Small = 128 --! 128 does not fit int8 exactly
a.Small = 1.5 --! 1.5 does not fit int8 exactly
a.Mask = -1 --! does not fit uint64
a.Team = "Blu" --! game.Team has no member "Blu"; did you mean Blue?
a.Team = 7 --! no member of value 7
a.Target = spawn("marrow.Object") --! want *game.Actor, got the marrow.Object
a.Tick = 1 --! Tick is a function of game.Actor
print(a.Health, a.Small, a.Team) --> 2.5 0 Blue

a.Serial = 2 ^ 53 - 1
print(a.Serial == 2 ^ 53 - 1) --> true
a.Serial = 9007199254740993 --! too large for a Lua number to hold exactly
a.Serial = -2 ^ 60 --! too large

a.Skin, a.Kind, a.ID = "/Skins/Red", "game.Pawn", "2eb5fdbd-01ac-4d10-8136-f38f3393a5da"
print(a.Skin, a.Kind, a.Kind == classof(p), a.ID) --> /Skins/Red game.Pawn true 2eb5fdbd-01ac-4d10-8136-f38f3393a5da
a.ID = "x" --! invalid UUID
a.Kind = "game.Pwan" --! did you mean game.Pawn?

a.Held = p
print(a.Held == p) --> true
a.Held = a.Pos
a.Held.X = 4
print(a.Held.X, a.Pos.X) --> 4 0
a.Held = 3 --! want an object or a registered struct
a.Scratch = { 1, { name = "x" } }
print(a.Scratch[2].name) --> x
local loop = {}
loop[1] = loop
a.Scratch = loop --! the table contains itself

a.mood = { "sour" }
print(a.mood[1], p.mood, has(a, "Health"), has(a, "Tick"), has(a, "Speed")) --> sour nil true true false
spawn("game.Actor").Skin = "Red.marrow" --! is no object's path
spawn("Pawn") --! did you mean game.Pawn?
