-- Calls of a small function.
local function fib(n)
	if n < 2 then return n end
	return fib(n - 1) + fib(n - 2)
end
return function(rounds)
	local sum = 0
	for _ = 1, rounds do sum = sum + fib(18) end
	return sum
end
