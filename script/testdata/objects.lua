local level = spawn("game.Actor", nil, "Level")
local hero = spawn("game.Pawn", level, "Hero")
local sword = spawn("game.Actor", hero, "Sword")
print(sword, nameof(sword), outerof(sword), outerof(level), classof(hero)) --> Level.Hero.Sword Sword Level.Hero nil game.Pawn
print(find("Level.Hero.Sword") == sword, find("Sword", hero) == sword, find("Nobody")) --> true true nil
print(isa(hero, "game.Actor"), isa(level, classof(hero)), isa(nil, "game.Actor"), isa(classof(hero), "game.Actor")) --> true false false true
print(#findall("game.Actor"), #findall("game.Pawn"), unpack(findall("game.Actor", level))) --> 3 1 Level.Hero Level.Hero.Sword
print(findclass("nothing"), classof(hero).Super, classof(hero).Health) --> nil game.Actor 100
spawn("game.Pwan") --! there is no class game.Pwan; did you mean game.Pawn?
spawn("game.Pawn", level, "Hero") --! the name is taken
spawn(3) --! want a class or its name, got number
move(level, hero) --! inside itself

hero.Target, hero.Speed = sword, 4
local twin = duplicate(hero)
print(twin.Speed, outerof(twin.Target) == twin, outerof(twin)) --> 4 true Level
move(sword, nil, "Relic")
sword.Target, sword.Seen = hero, hero
destroy(level)
destroy(nil)
print(isvalid(hero), isvalid(sword), isvalid(nil), sword, sword.Target, sword.Seen) --> false true false Relic nil nil
print(hero.Health) --! Level.Hero is not alive
hero:Speak() --! Level.Hero is not alive
sword.Target = hero --! Level.Hero is not alive
spawn("game.Actor", hero) --! Level.Hero is not alive
print(collect(), isa(hero, "game.Pawn")) --> 4 true
hero.mood = 1 --! is not alive
