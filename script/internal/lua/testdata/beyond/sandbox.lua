print(io, os, debug, package, dofile, loadfile, collectgarbage, module, string.dump) --> nil	nil	nil	nil	nil	nil	nil	nil	nil

local order = {}
for key in pairs({ z = 1, a = 2, [true] = 3, m = 4, "item" }) do order[#order + 1] = tostring(key) end
print(table.concat(order, " ")) --> 1 z a true m

print(pcall(function() pirnt("x") end)) --> false	sandbox.lua:7: attempt to call global 'pirnt' (a nil value); did you mean print?
print(pcall(string.rep, "x", 1e12)) --> false	sandbox.lua:8: string is too long (the limit is 64 MiB)
print(pcall(function() local s = ("x"):rep(2^25) while true do s = s .. s end end)) --> false	sandbox.lua:9: string is too long (the limit is 64 MiB)
print(pcall(unpack, {}, 1, 1e9)) --> false	sandbox.lua:10: too many results to unpack
print(loadstring("return 1" .. ("+x"):rep(5000), "=g")) --> nil	g:1: the code is nested too deeply
print(loadstring("return " .. ("{"):rep(5000) .. ("}"):rep(5000), "=n")) --> nil	n:1: the code is nested too deeply
local function nest() return coroutine.wrap(nest)() end
print(pcall(nest)) --> false	sandbox.lua:13: stack overflow (coroutines are nested too deeply)
