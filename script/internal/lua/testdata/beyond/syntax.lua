local odd = {}
for i = 1, 5 do
	if i % 2 == 0 then goto continue end
	local kept = i
	odd[#odd + 1] = function() return kept end
	::continue::
end
print(odd[1](), odd[2](), odd[3]()) --> 1	3	5
local n = 0
::again::
n = n + 1
if n < 3 then goto again end
print(n) --> 3
print(loadstring("goto far", "=g")) --> nil	g:1: no visible label 'far' for goto
print(loadstring("::a:: ::a::", "=g")) --> nil	g:1: label 'a' is already defined at line 1
print(loadstring("goto a; local x; ::a:: x = 1", "=g")) --> nil	g:1: goto a jumps into the scope of local 'x'
print(loadstring("repeat goto a; local x; ::a:: until x", "=g")) --> nil	g:1: goto a jumps into the scope of local 'x'
print(loadstring("::a:: return function() goto a end", "=g")) --> nil	g:1: no visible label 'a' for goto

-- Slips that scripts rely on.
;; print(#{ 1, , 2 }, 1e, "\321", 1and 2);; --> 2	nan	A	2
(print("in parentheses")) --> in parentheses
print(loadstring("#!/usr/bin/lua\nerror('x')", "=s") ~= nil, pcall(loadstring("#!\nerror('x')", "=s"))) --> true	false	s:2: x
