print(("hello world"):find("o w")) --> 5	7
print(("a.b"):find(".", 1, true)) --> 2	2
print(("abc"):find("", 10)) --> 4	3
print(("key = value"):match("^(%w+)%s*=%s*(%w+)$")) --> key	value
print(("abc"):match("x")) --> nil
print(("f(a(b)c)d"):match("%b()"), ("abc"):match("()b()")) --> (a(b)c)	2	3
print(("THE (quick) fox"):gsub("%f[%a]%a+", "<%0>")) --> <THE> (<quick>) <fox>	3
print(("abc"):gsub("", "-")) --> -a-b-c-	4
print(("$a $b"):gsub("%$(%w)", { a = 1 })) --> 1 $b	2
print(("say 'hi' now"):match("(['\"])(.-)%1")) --> '	hi
for k, v in ("a=1,b=2"):gmatch("(%w)=(%w)") do print(k, v) end
--> a	1
--> b	2
print(("%5.1f|%-3d|%03d|%x|%s|%g|%%|%q"):format(1.25, 7, 5, 255, "s", 1 / 3, 'a"b')) -->   1.2|7  |005|ff|s|0.333333|%|"a\"b"
print(("\200a"):upper():byte(1, -1)) --> 200	65
print(("abc"):byte()) --> 97
print(("ab"):rep(2), ("ab"):rep(-1) == "") --> abab	true
print(tonumber("1e3"), tonumber(" 0x1F "), tonumber("z", 36), tonumber("1x"), tonumber("")) --> 1000	31	35	nil	nil
print(math.huge == 1 / 0) --> true
math.randomseed(5)
local first = math.random(1e9)
math.randomseed(5)
print(first == math.random(1e9)) --> true
