local a, door, log = spawn("game.Actor"), spawn("game.Actor"), {}
local function flush() local text = table.concat(log, " "); log = {}; return "[" .. text .. "]" end
local function after(seconds, word) wait(seconds); log[#log + 1] = word end
start(a, after, 1, "second")
start(a, after, 0.5, "first")
start(a, after, 1, "third")
stop(start(a, after, 0.1, "stopped"))
for _ = 1, 9 do advance(0.1) end
print(flush()) --> [first]
advance(0.1)
print(flush()) --> [second third]

local ticker = start(a, function() while true do pcall(after, 0, "tick") end end)
advance(0)
advance(100)
print(flush(), coroutine.resume(ticker)) --> [tick tick] false cannot resume a coroutine that the game runs
stop(ticker)

start(a, function() log[1] = wait(door.Hit); log[2] = wait(door.Hit) end)
for i = 1, 3 do door.Hit:Broadcast(i) end
print(flush()) --> [1 2]

local timed, listening = start(a, after, 1, "timed"), start(a, after, door.Hit, "listening")
destroy(a)
door.Hit:Broadcast(1)
advance(2)
collect()
print(flush(), coroutine.status(timed), coroutine.status(listening)) --> [] dead dead

local me
me = start(door, function() wait(); stop(me); after(0, "too late") end)
advance(1)
advance(1)
print(flush(), coroutine.status(me)) --> [] dead

wait(1) --! only a task can wait
start(door, function() wait(-1) end) --! seconds from 0 up
start(door, function() coroutine.yield() end) --! use wait
start(door, function() table.sort({ 1, 2 }, function() wait(1) end) end) --! attempt to yield across
start(a, print) --! is not alive
start(door, function() wait(1); error("late", 0) end)
start(door, after, 1, "unharmed")
print(select(2, pcall(advance, 1)):match("late"), flush()) --> late [unharmed]
