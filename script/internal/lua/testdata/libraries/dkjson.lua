local json = require "dkjson"
local order = { "name", "hp", "tags", "pos", "x", "y", "party" }
local party = {}
for i = 1, 40 do party[i] = { name = "hero\t\"" .. i .. "\" é", hp = i / 7, tags = { i % 2 == 0, json.null, "\0" }, pos = { x = -i, y = i * 1e20 } } end
local text = json.encode({ party = party }, { indent = true, keyorder = order })
print(text)
print(json.encode(json.decode(text, 1, json.null), { keyorder = order }))
for _, bad in ipairs { '{"a": }', '[1, 2', '"\\ud83d\\ude00"', '/* note */ 1e3', "nul" } do print(json.decode(bad)) end
