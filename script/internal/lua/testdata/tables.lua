local big = {}
for i = 1, 20000 do big[i] = i % 10 end
print(select("#", unpack(big, 1, 7000)), #table.concat(big)) --> 7000	20000

local sparse = { [1e6] = "far" }
sparse[3], sparse[2], sparse[1] = "c", "b", "a"
print(#sparse, sparse[1e6], rawget(sparse, 1e6), table.maxn(sparse)) --> 3	far	far	1000000
local seen = 0
for key in pairs(sparse) do seen = seen + 1; sparse[key] = nil end
print(seen, next(sparse)) --> 4	nil
print(setmetatable({}, { __index = { [500] = "deep" } })[500]) --> deep

local function two() return "x", "y" end
print(#{ 1, key = two() }, #{ 1, two() }, #{ [3] = 3, 1, 2 }) --> 1	3	3
local fifty = ("0,"):rep(50)
local list = loadstring("local f = ...; return {" .. fifty .. "f()}")(two)
print(#list, list[1], list[51]) --> 52	0	x
list = loadstring("return {" .. fifty .. "key = tostring(1)}")()
print(#list, list[1], list.key) --> 50	0	1
print(#loadstring("return {" .. ("0,"):rep(26000) .. "}")()) --> 26000

local stack = { 3, 1, 2, 9 }
stack[4] = nil
table.sort(stack)
table.insert(stack, 1, 0)
print(table.remove(stack), table.remove(stack, 1), table.concat(stack, ",")) --> 3	0	1,2
print(select("#", table.remove({})), rawset(stack, 1, 5) == stack) --> 0	true

-- A set that is emptied through next, and filled again.
local open, taken = {}, 0
for i = 1, 20000 do open["k" .. i] = true end
while next(open) do open[next(open)], taken = nil, taken + 1 end
open.k7 = 1
print(taken, next(open)) --> 20000	k7	1
