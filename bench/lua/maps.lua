-- Tables as dictionaries and sets, walked with pairs, and sorted.
return function(rounds)
	local names, sum = {}, 0
	for i = 1, 500 do names[i] = "item" .. i * 37 % 501 end
	for _ = 1, rounds do
		local stock, visited, list = {}, {}, {}
		for i = 1, 3000 do
			local name = names[i % 500 + 1]
			stock[name] = (stock[name] or 0) + i
			visited[i * 1009 % 65536] = true
		end
		for name, amount in pairs(stock) do
			if visited[amount] then stock[name] = nil else table.insert(list, amount * 31 % 997) end
		end
		table.sort(list, function(a, b) return a > b end)
		sum = sum + list[10]
	end
	return sum
end
