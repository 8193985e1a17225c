-- Many small tables that die young.
local function grow(depth)
	if depth == 0 then return {} end
	return { left = grow(depth - 1), right = grow(depth - 1) }
end
local function count(tree)
	if not tree.left then return 1 end
	return 1 + count(tree.left) + count(tree.right)
end
return function(rounds)
	local sum = 0
	for _ = 1, rounds do sum = sum + count(grow(10)) end
	return sum
end
