local a, p = spawn("game.Actor", nil, "A"), spawn("game.Pawn", nil, "P")
print(a:Speak(), p:Speak(), findclass("game.Actor").Speak(p)) --> actor pawn actor
print(a:Hurt(1.5), a:Likes(p), a:Likes(nil), a:Sum(1, 2, 3), a:Sum(1), a:Sum(1, 5)) --> 98.5 true false 6 1 6
local moved, ok = a:Step({ X = 1, Y = 2 }, 3)
local again = a:Step(moved, 2)
print(moved.X, again.Y, ok) --> 3 12 true
a:Train(a.Stats)
print(a.Stats.Level) --> 2

a:Hurt() --! game.Actor.Hurt: want 1 argument, got 0
a:Hurt("x") --! argument 1: want float32, got string
a:Sum() --! want 1 or more arguments
a:Sum(1, 2.5) --! argument 2: 2.5 does not fit int
a.Hurt(3) --! call it with a colon
a.Speak() --! call it with a colon
p.Speak(a) --! want a game.Pawn as self, got the game.Actor A
a:Hrut(1) --! did you mean Hurt?
a:Unlisted() --! list the method in uclass.Functions
a:Fail() --! unexpected EOF
a:Crash() --! Go panic: runtime error
spwan("game.Actor") --! did you mean spawn?
print(a:Speak(), io, os, debug, package, dofile, loadfile, collectgarbage) --> actor nil nil nil nil nil nil nil

-- Go would write to a copy of a map's entry, so no pointer to one is given.
local guard = spawn("game.Actor")
guard.Posts.gate = { Level = 1 }
guard:Train(guard.Posts.gate) --! has no address
local post = copy(guard.Posts.gate)
guard:Train(post)
guard.Posts.gate = post
print(guard.Posts.gate.Level) --> 2
