local Bell = class("mod.Bell", "game.Actor", { Rang = prop("Event[string]"), Count = prop("int") })
function Bell:OnHit(n) self.Count = self.Count + n end
local door, bell = spawn("game.Actor", nil, "Door"), spawn(Bell)
door.Hit:Bind(bell, "OnHit")
door.Hit:Bind(bell, "OnHit")
door.Hit:Bind(door, "Hurt")
door.Hit:Broadcast(3)
print(bell.Count, door.Health) --> 3 97
door.Hit:Unbind(bell)
door.Hit:Broadcast(3)
print(bell.Count, door.Health) --> 3 94
bell.Rang:Bind(door, print)
bell.Rang:Broadcast("dong") --> dong
bell.Rang:Broadcast(1) --! want string, got number
door.Hit:Bind(bell, "OnHti") --! did you mean OnHit?
door.Hit:Bind(bell, "Likes") --! must take an int
door.Hit:Bind(print) --! argument 1: want an object, the listener, got function; write Bind(self, fn)
door.Hit:Bind(bell) --! argument 2: want a function or its name, got nil
door.Hit:Unbind(print) --! argument 1: want an object
door.Hit.Bind(bell, print) --! with a colon
door.Hit:Fire() --! no Fire
door.Hit = nil --! can't be assigned

-- A handler unbinds itself, destroys the next one's owner, binds another and collects.
local calls, a, b, c, d = "", spawn(Bell), spawn(Bell), spawn(Bell), spawn(Bell)
local function note(name) return function() calls = calls .. name end end
door.Met:Bind(a, function()
	door.Met:Unbind(a)
	destroy(b)
	door.Met:Bind(d, note("D"))
	collect()
	calls = calls .. "A"
end)
door.Met:Bind(b, note("B"))
door.Met:Bind(c, note("C"))
door.Met:Broadcast(nil)
print(calls) --> AC
door.Met:Broadcast(nil)
print(calls) --> ACCD

-- A failing handler does not stop the next.
door.Opened:Bind(a, function() error("stuck", 0) end)
door.Opened:Bind(c, note("!"))
print(select(2, pcall(door.Opened.Broadcast, door.Opened)), calls) --> stuck ACCD!

-- A destroy hook's broadcast still arrives.
destroy(door)
collect()
print(calls) --> ACCD!!
