local inspect = require "inspect"
local shared = { 1, 2, [10] = "far", ["a b"] = false }
local world = setmetatable({ shared, shared, name = "w\n\1", [true] = print, nested = { { { {} } } } }, { __index = shared })
world.self = world
print(inspect(world))
print(inspect(world, { depth = 2, newline = " ", indent = "" }))
print(inspect({ 1, 2, secret = 3 }, { process = function(item, path) if path[#path] ~= "secret" then return item end end }))
