-- Making and calling closures that share variables.
local function counter(step)
	local n = 0
	return function() n = n + step; return n end
end
local function compose(f, g) return function(x) return f(g(x)) end end
local function map(list, f)
	local result = {}
	for i, v in ipairs(list) do result[i] = f(v) end
	return result
end
return function(rounds)
	local sum, list = 0, { 1, 2, 3, 4, 5, 6, 7, 8 }
	for round = 1, rounds do
		local next = counter(round % 5)
		local f = compose(function(x) return x + next() end, function(x) return x * 2 end)
		sum = sum + map(list, f)[8]
	end
	return sum
end
