#!/usr/bin/env lua5.1
local t = { goto = 1 }
local goto = t.goto
goto = goto + 1
print(goto, loadstring("return\f1\v+ 1")()) --> 2	2
--[= a line comment
print(table.concat({ 1, 2 }, 3), select("2", "a", "b")) --> 132	b
print(select(2, load(function() error("bad reader", 0) end)):match("^.-er")) --> bad reader
print(table.remove({ "a", "b" }, "1"), unpack({ 1, 2, 3 }, "2", "2")) --> a	2
local low = { "a" }
table.insert(low, 0, "z")
print(low[0], low[1], low[2]) --> z	nil	a
print(math.mod(7, 3), string.gfind("ab", ".")(), table.foreachi({ 5 }, math.max), table.foreach({ k = 1 }, type)) --> 1	a	5	string

local function old(...) return arg.n, arg[2] end
local function new(...) local _ = ...; return arg end
print(new(1), old(nil, "second", nil)) --> nil	3	second

-- A local is read after the call that changes it.
local a = 1
local function bump() a = a + 1; return 10 end
print(a + bump(), a .. bump(), a) --> 12	210	3

local function why(f) print((select(2, pcall(f)):gsub("^.-: ", ""))) end
why(function() t:missing() end) --> attempt to call method 'missing' (a nil value)
why(function() return t[1].x end) --> attempt to index field '?' (a nil value)
why(function() return (t.none or qqq).x end) --> attempt to index a nil value
why(function() return 1 < t end) --> attempt to compare number with table
why(function() return t >= t end) --> attempt to compare two table values
why(function() for i = 1, t do end end) --> 'for' limit must be a number
why(function() table.insert() end) --> bad argument #1 to 'insert' (table expected, got no value)
why(function() t[0 / 0] = 1 end) --> table index is NaN
print(0 == nil, 0 == false, ({ [0] = "zero" })[-0], ({ "one" })[nil], 2 ^ 53 % 3, -7 % 3) --> false	false	zero	nil	2	2
