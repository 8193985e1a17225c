-- What items do. Their names, looks and amounts are assets, reached through self.Def.
-- Use returns true if the item is spent.

local Potion = class("dungeon.Potion", "dungeon.Item", {})

function Potion:Use()
	if game.Hero.Health == game.Hero.MaxHealth then
		print("You are not hurt.")
		return false
	end
	game.Hero:Heal(self.Def.Amount)
	print("You feel better.")
	return true
end

-- A scroll works on the monsters in sight, nearest first.
local Scroll = class("dungeon.Scroll", "dungeon.Item", {})

function Scroll:Use()
	local foes = game:Foes()
	if #foes == 0 then
		print("There is nobody to aim at.")
		return false
	end
	print("You read the " .. self.Def.Look.Title .. " scroll.")
	self:Cast(foes)
	return true
end

-- Cast is what each kind of scroll overrides.
function Scroll:Cast(foes) end

local Bolt = class("dungeon.Bolt", Scroll, {})

function Bolt:Cast(foes)
	game:Hurt(foes[1], self.Def.Amount)
end

local Fire = class("dungeon.Fire", Scroll, {})

function Fire:Cast(foes)
	for i = 1, #foes do
		game:Hurt(foes[i], self.Def.Amount)
	end
end

local Frost = class("dungeon.Frost", Scroll, {})

function Frost:Cast(foes)
	for _, foe in ipairs(foes) do
		foe.Stunned, foe.Aim = self.Def.Amount, {}
	end
end

-- Gifts are used once, when taken.

local Blade = class("dungeon.Blade", "dungeon.Item", {})

function Blade:Use()
	game.Hero.Power = game.Hero.Power + self.Def.Amount
	return true
end

local Mail = class("dungeon.Mail", "dungeon.Item", {})

function Mail:Use()
	game.Hero.Armor = game.Hero.Armor + self.Def.Amount
	return true
end

local Heart = class("dungeon.Heart", "dungeon.Item", {})

function Heart:Use()
	game.Hero.MaxHealth = game.Hero.MaxHealth + self.Def.Amount
	game.Hero:Heal(game.Hero.MaxHealth)
	return true
end

-- A charm answers each kill. The binding is by name, so it is saved and follows reloads.
local Charm = class("dungeon.Charm", "dungeon.Item", {})

function Charm:Use()
	game.Slain:Bind(self, "OnSlain")
	return true
end

local Fang = class("dungeon.Fang", Charm, {})

function Fang:OnSlain()
	game.Hero:Heal(self.Def.Amount)
end

local Ember = class("dungeon.Ember", Charm, {})

function Ember:OnSlain(where)
	for _, tile in ipairs(game.Level:Around(where, 2)) do
		local victim = game:CreatureAt(tile)
		if victim and victim ~= game.Hero then
			game:Hurt(victim, self.Def.Amount)
		end
	end
end
