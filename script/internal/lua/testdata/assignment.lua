local a, b = 1, 2
a, b = b, a
print(a, b) --> 2	1
local t, i = {}, 1
i, t[i] = i + 1, "first"
print(i, t[1], t[2]) --> 2	first	nil
t[1], t[2] = t[2], t[1]
print(t[1], t[2]) --> nil	first
local function three() return 1, 2, 3 end
local x, y, z
x, y, z = 0, three()
print(x, y, z) --> 0	1	2
x, y, z = (three())
print(x, y, z) --> 1	nil	nil
x = 5, three()
print(x) --> 5

-- Every loader rewrites.
local swap = "local a, b = 1, 2; a, b = b, a; return a, b"
print(loadstring(swap)()) --> 2	1
print(load(function() local piece = swap; swap = nil; return piece end)()) --> 2	1

-- The target is not written before the right side has read it.
local function last(n) n = (tostring(n)) return n end
print(last(4)) --> 4
local kept, yes = 7, true
kept = (yes or x) and kept
print(kept) --> 7
kept = t.missing and 1
print(kept) --> nil

local f = "outer"
do
	local f = function() return f end
	print(f()) --> outer
end
print(010, 0x10) --> 10	16
