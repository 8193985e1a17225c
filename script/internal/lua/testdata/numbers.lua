local third, tenths = 1 / 3, 0.1 * 3
print(third, tenths, 1234567.5, 1e100, 1e-5, 2 ^ 31) --> 0.33333333333333	0.3	1234567.5	1e+100	1e-05	2147483648
print("hp " .. tenths, tostring(tenths), table.concat({ tenths, 2 }, ",")) --> hp 0.3	0.3	0.3,2
print(("%s"):format(tenths), string.len(tenths), (("a"):gsub("a", tenths))) --> 0.3	3	0.3
print(math.huge, -math.huge, ("%5.1f|"):format(math.huge)) --> inf	-inf	  inf|
local padded, five = "010", 5
print(padded + 0, " 0x10 " * 1, tonumber("-0x10"), tonumber("1 2")) --> 10	16	-16	nil
print(-five % 3, five % -3, 5.5 % five, five ^ 2) --> 1	-1	0.5	25
for i = "3", "3" do print(i + 1) end --> 4
print(("hello"):sub("2", -2), ("hello"):sub(-9, 2), ("hello"):sub(4, 2), ("hello"):sub(9), ("ab"):reverse()) --> ell	he			ba

local meta = { __concat = function(a, b) return type(a) .. ">" .. type(b) end }
meta.__mul = meta.__concat
local v = setmetatable({}, meta)
print(1 .. "a" .. v .. 2 .. 3, 2 * v, v * "2") --> 1atable>string	number>table	table>string
