-- A caught error leaves the callers' upvalues shared.
local count = 0
local function bump() count = count + 1 end
pcall(error, "x")
bump()
print(count) --> 1
xpcall(function() error("x") end, function() end)
bump()
print(count) --> 2

-- The failed frames' own upvalues close.
local get
xpcall(function() local inner = "kept"; get = function() return inner end; error("x") end, type)
local a, b, c, d, e, f = 1, 2, 3, 4, 5, 6
print(get()) --> kept
coroutine.resume(coroutine.create(function() local inner = "too"; get = function() return inner end; error("x") end))
print(get()) --> too

-- So do those of a block that a break leaves.
for i = 1, 3 do
	if i == 2 then
		local found = "found" .. i
		get = function() return found end
		break
	end
end
local g, h, j, k, l, m = 1, 2, 3, 4, 5, 6
print(get()) --> found2

do local p, q, r = "stale", "stale", "stale" end
for key in next, { only = 1 } do print(key) end --> only
