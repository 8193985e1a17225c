-- The parent's file runs after this one: order does not matter.
local Goblin = class("arena.Goblin", "arena.Monster", {
	Damage = 1,
	Loot = prop("[]string", { "a rusty key" }),
})

function Goblin:Act(round)
	Goblin.Super.Act(self, round)
	if round == 1 then
		start(self, self.Plot, self)
	end
end

function Goblin:Plot()
	wait(2)
	print(nameof(self) .. " finds a knife")
	self.Damage = 3
	table.insert(self.Loot, "a knife")
end
