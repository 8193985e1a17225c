local Monster = class("arena.Monster", "arena.Fighter", {
	Health = 10,
	Damage = prop("int", 2, "min=0"),
})

function Monster:Act(round)
	if self.Target then
		print(nameof(self) .. " hits " .. nameof(self.Target) .. " for " .. self.Damage)
		self.Target:Hurt(self.Damage)
	end
end
