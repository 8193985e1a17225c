-- Building, formatting, searching and splitting text.
return function(rounds)
	local sum = 0
	for round = 1, rounds do
		local lines = {}
		for i = 1, 100 do
			lines[i] = ("%s hits the goblin for %d"):format("hero" .. i, i * round % 97) .. " damage, " .. i .. " left"
		end
		local text = table.concat(lines, "\n")
		for who, amount in text:gmatch("(%w+) hits the %a+ for (%d+)") do sum = sum + #who + tonumber(amount) end
		sum = sum + select(2, text:gsub("goblin", string.upper)) + text:find("99 left", 1, true)
		for i = 1, 500 do
			if text:sub(i, i) == " " then sum = sum + text:byte(i + 1) end
		end
	end
	return sum
end
