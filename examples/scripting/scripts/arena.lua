-- Go calls this once. The top of a file runs again at each reload, so it only declares.
function begin()
	hero = spawn("arena.Monster", nil, "Hero")
	hero.Health, hero.Damage = 30, 3
	hero.Target = spawn("arena.Goblin", nil, "Snik")
	hero.Target.Target = hero
	hero.Target.Died:Bind(hero, function(goblin)
		print(nameof(goblin) .. " drops " .. table.concat(goblin.Loot, " and "))
		print("Hero has " .. hero.Health .. " health left")
	end)
end
