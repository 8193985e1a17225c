-- Lua 5.1 refuses to yield across pcall. Here it works, as in later versions.
local co = coroutine.wrap(function()
	print(pcall(function()
		local got = coroutine.yield("first")
		error(got, 0)
	end))
	print(xpcall(function() return coroutine.yield("second") end, print))
	print(pcall(coroutine.yield, "third"))
	return "done"
end)
print(co()) --> first
print(co("thrown"))
--> false	thrown
--> second
print(co(1, 2))
--> true	1	2
--> third
print(co())
--> true
--> done
