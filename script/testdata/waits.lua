local a, door, boss = spawn("game.Actor"), spawn("game.Actor"), spawn("game.Actor")
local function watch(timeout) start(a, function() print(waitfor(timeout, door.Opened, boss.Hit)) end) end

watch(30)
boss.Hit:Broadcast(7) --> 2 7
door.Opened:Broadcast()
advance(60)
watch(nil)
advance(1e6)
door.Opened:Broadcast() --> 1
watch(30)
advance(29)
advance(1) --> nil
boss.Hit:Broadcast(8)

start(a, function() print(wait(boss.Hit, 5)); print(wait(boss.Hit, 5)); wait(100) end)
advance(4)
boss.Hit:Broadcast(9) --> 9
advance(4)
advance(1) --> nil

-- The timeout outlasts the event.
start(a, function() print(wait(boss.Hit, 30)) end)
destroy(boss); collect(); collect()
advance(30) --> nil

start(a, function() waitfor(1) end) --! one or more events
start(a, function() waitfor(a.Hit, a.Opened) end) --! the timeout is seconds
start(a, function() waitfor(1, a.Hit, 5) end) --! argument 3: want an event, got number
start(a, function() wait(a.Hit, -1) end) --! the timeout is seconds
waitfor(1, a.Hit) --! only a task can wait

a.Pos.X, a.Members = 3, { a }
local plain = totable({ pos = a.Pos, all = a.Members, hit = a.Hit })
a.Pos.X = 4
print(type(plain.pos), plain.pos.X, plain.all[1] == a, plain.hit, totable(a) == a, totable(5)) --> table 3 true nil true 5
