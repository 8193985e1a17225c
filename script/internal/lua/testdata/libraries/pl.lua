local List, Set, OrderedMap, class = require "pl.List", require "pl.Set", require "pl.OrderedMap", require "pl.class"
local tablex, stringx, seq, pretty = require "pl.tablex", require "pl.stringx", require "pl.seq", require "pl.pretty"
local lexer, template, xml, array2d = require "pl.lexer", require "pl.template", require "pl.xml", require "pl.array2d"

local numbers = List.range(1, 30):map(function(n) return n * 7 % 31 end)
print(numbers:sorted(), numbers:filter(function(n) return n % 2 == 0 end):reverse(), numbers:reduce "+", numbers:slice(3, -20))
print(List(Set.values(Set { 1, 2, 3 } * Set { 2, 3, 4 } + Set { 9 })):sort(), Set { 1 } < Set { 1, 2 })
print(OrderedMap { { z = 1 }, { a = 2 } }, tablex.deepcompare(tablex.deepcopy { { 1, { x = 2 } } }, { { 1, { x = 2 } } }))

local Animal = class()
function Animal:_init(name) self.name = name end
function Animal:__tostring() return self.name .. " says " .. self:speak() end
local Cat = class(Animal)
function Cat:_init(name) self:super(name) end
function Cat:speak() return "meow" end
print(Cat "Tom", Cat("Tom"):is_a(Animal))

print(stringx.split("a, b,c", ","), stringx.title "the old crypt", stringx.center("x", 7, "*"), stringx.expandtabs "a\tb")
print(seq.sum(seq.map(math.sqrt, seq.range(1, 100))), pretty.write({ 1, { 2, 3 }, key = "v" }, ""), pretty.read("{1, x = {2}}").x[1])
for kind, value in lexer.lua "for i = 1, 0x10 do s = s .. [[long]] -- note\nend" do print(kind, value) end
print((template.substitute("# for i = 1, n do\n$(i * i) and $(word)\n# end\n", { n = 3, word = "w" })))
print(xml.tostring(xml.parse("<a id='1'><b>one &amp; two</b><c/></a>", false, true), "", "  "))
print(pretty.write(array2d.product("*", { 1, 2, 3 }, { 4, 5 }), ""))
print(require("pl.comprehension").new()("sum(x^2 for x = 1, 10 if x % 2 == 0)")())
for p in require("pl.permute").order_iter { 1, 2, 3 } do print(table.concat(p)) end
