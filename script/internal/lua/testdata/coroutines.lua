local co = coroutine.create(function(first)
	local a, b, c = coroutine.yield(first)
	print(a, b, c)
	return coroutine.yield(select("#", coroutine.yield()))
end)
print(coroutine.resume(co, "in")) --> true	in
coroutine.resume(co, 1) --> 1	nil	nil
print(coroutine.resume(co, nil, nil)) --> true	2
print(coroutine.resume(co, "x", "y")) --> true	x	y
print(coroutine.status(co), coroutine.resume(co)) --> dead	false	cannot resume dead coroutine

local outer
outer = coroutine.create(function()
	coroutine.wrap(function() print(coroutine.status(outer)) end)()
	print(coroutine.status(outer), coroutine.running() == outer)
end)
coroutine.resume(outer)
--> normal
--> running	true
print(coroutine.running()) --> nil

local sum = 0
for n in coroutine.wrap(function() for i = 1, 4 do coroutine.yield(i) end end) do sum = sum + n end
print(sum) --> 10
print(select(2, pcall(coroutine.wrap(function() error({ 5 }) end)))[1]) --> 5
print((coroutine.resume(coroutine.create(function()
	return setmetatable({}, { __index = function() coroutine.yield() end }).x
end)))) --> false
print((pcall(coroutine.yield))) --> false
