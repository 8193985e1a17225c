-- A pipeline of generators.
local function range(n)
	return coroutine.wrap(function() for i = 1, n do coroutine.yield(i) end end)
end
local function multiples(source, of)
	return coroutine.wrap(function()
		for i in source do
			if i % of == 0 then coroutine.yield(i) end
		end
	end)
end
return function(rounds)
	local sum = 0
	for _ = 1, rounds do
		for i in multiples(multiples(range(1000), 2), 3) do sum = sum + i end
	end
	return sum
end
