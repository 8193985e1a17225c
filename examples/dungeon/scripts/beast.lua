-- What all monsters have in common. `game` is the Game in classes.go.
-- Whatever must outlast a save is a prop: a save holds no Lua variable.
local Beast = class("dungeon.Beast", "dungeon.Monster", {
	Recovery = prop("int", 0, "min=0"), -- turns lost after a strike
})

function Beast:Act()
	if #self.Aim > 0 then
		self:Strike()
	else
		self:Hunt()
	end
end

-- Hunt is the part of a turn that most monsters override.
function Beast:Hunt()
	if self:Distance() == 1 then
		game:Attack(self, game.Hero)
	else
		game:Approach(self, game.Hero.Pos)
	end
end

-- Strike hits whoever stands on the tiles aimed at, friend or foe.
function Beast:Strike()
	local tiles = copy(self.Aim)
	self.Aim, self.Stunned = {}, self.Recovery
	for _, tile in ipairs(tiles) do
		local victim = game:CreatureAt(tile)
		if victim and victim ~= self and isvalid(self) then
			game:Attack(self, victim)
		end
	end
end

function Beast:Distance()
	local hero = game.Hero.Pos
	return math.abs(self.Pos.X - hero.X) + math.abs(self.Pos.Y - hero.Y)
end

function Beast:SeesHero()
	return game.Level:Sees(self.Pos, game.Hero.Pos)
end
