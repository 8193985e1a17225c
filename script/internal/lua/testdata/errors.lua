print(pcall(error, "plain")) --> false	plain
print(pcall(function() error("here") end)) --> false	errors.lua:2: here
local function blame() error("caller", 2) end
print(pcall(function() blame() end)) --> false	errors.lua:4: caller
print(select(2, pcall(error, { code = 7 })).code) --> 7
print(pcall(function() assert(false, "100%d") end)) --> false	errors.lua:6: 100%d
print(xpcall(function() error("a", 0) end, function(e) return e .. "b" end)) --> false	ab
print(xpcall(function() return 1, 2 end, print)) --> true	1	2
print(pcall(pcall, error)) --> true	false	nil
print((pcall(nil))) --> false
print(pcall(function() local t = {}; return t.a.b end)) --> false	errors.lua:11: attempt to index field 'a' (a nil value)
print(pcall(function() local v; v.x = 1 end)) --> false	errors.lua:12: attempt to index local 'v' (a nil value)
print(pcall(function() qqq() end)) --> false	errors.lua:13: attempt to call global 'qqq' (a nil value)

-- A pcall inside a metamethod or a comparator catches there.
local guarded = setmetatable({}, { __index = function(_, k) return select(2, pcall(error, k)) end })
print(guarded.key) --> key
print(pcall(table.sort, { 2, 1 }, function() error("order", 0) end)) --> false	order
local function dive() return 1 + dive() end
print((pcall(dive)), (coroutine.resume(coroutine.create(dive)))) --> false	false

-- An operator names the variable that it could not use.
local function why(f) print((select(2, pcall(f)):gsub("^.-attempt to ", ""))) end
local stats, none = { hp = 1 }, nil
why(function() return stats.hp + stats.armour end) --> perform arithmetic on field 'armour' (a nil value)
why(function() return qqq * 2 end) --> perform arithmetic on global 'qqq' (a nil value)
why(function() local v = {}; return -v end) --> perform arithmetic on local 'v' (a table value)
why(function() return "a" .. stats.name .. "b" end) --> concatenate field 'name' (a nil value)
why(function() return "a" .. none end) --> concatenate upvalue 'none' (a nil value)
why(function() return #stats.items end) --> get length of field 'items' (a nil value)
