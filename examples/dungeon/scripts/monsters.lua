local Rat = class("dungeon.Rat", "dungeon.Beast", {
	Look = { Title = "rat", Glyph = "r", Color = "tan", Hint = "bolder in a pack" },
	Floors = { 1, 2, 3 }, Group = 3, MaxHealth = 4, Power = 1,
})

function Rat:Hunt()
	local beside = 0
	for _, foe in ipairs(game:Foes()) do
		---@cast foe dungeon.Beast
		if isa(foe, Rat) and foe:Distance() == 1 then
			beside = beside + 1
		end
	end
	self.Power = math.max(beside, 1)
	Rat.Super.Hunt(self)
end

local Bat = class("dungeon.Bat", "dungeon.Beast", {
	Look = { Title = "bat", Glyph = "b", Color = "plum", Hint = "flits off: wait for it" },
	Floors = { 1, 2, 4 }, MaxHealth = 7, Power = 2,
})

function Bat:Hunt()
	if self:Distance() == 1 then
		game:Attack(self, game.Hero)
		game:Flee(self)
	else
		game:Approach(self, game.Hero.Pos)
		game:Approach(self, game.Hero.Pos)
	end
end

local Archer = class("dungeon.Archer", "dungeon.Beast", {
	Look = { Title = "archer", Glyph = "a", Color = "lightgreen", Hint = "step out of its line" },
	Floors = { 1, 3, 4, 5 }, MaxHealth = 6, Power = 5, Recovery = 1,
})

function Archer:Hunt()
	if self:SeesHero() then
		self.Aim = game.Level:Line(self.Pos, game.Hero.Pos)
	else
		game:Approach(self, game.Hero.Pos)
	end
end

local Ogre = class("dungeon.Ogre", "dungeon.Beast", {
	Look = { Title = "ogre", Glyph = "O", Color = "orange", Hint = "dodge, then hit back" },
	Floors = { 2, 3, 4, 5 }, MaxHealth = 18, Power = 9, Recovery = 2,
})

-- It sweeps the hero's tile and the two beside it, so the way out is backwards.
function Ogre:Hunt()
	if self:Distance() > 1 then
		return game:Approach(self, game.Hero.Pos)
	end
	local x, y = game.Hero.Pos.X, game.Hero.Pos.Y
	local dx, dy = y - self.Pos.Y, x - self.Pos.X
	self.Aim = { { X = x - dx, Y = y - dy }, { X = x, Y = y }, { X = x + dx, Y = y + dy } }
end

local Slime = class("dungeon.Slime", "dungeon.Beast", {
	Look = { Title = "slime", Glyph = "s", Color = "lime", Hint = "splits when hit" },
	Floors = { 3, 4, 5 }, MaxHealth = 16, Power = 3,
})

function Slime:Wounded()
	local half = math.floor(self.Health / 2)
	if half >= 2 then
		local twin = duplicate(self)
		twin.Health, twin.Stunned = half, 1
		if game:Place(twin, self.Pos) then
			self.Health = self.Health - half
			print("The slime splits!")
		end
	end
end

local Imp = class("dungeon.Imp", "dungeon.Beast", {
	Look = { Title = "imp", Glyph = "i", Color = "hotpink", Hint = "steals from your pack" },
	Floors = { 2, 3, 4 }, MaxHealth = 8, Power = 2,
	Stolen = prop("dungeon.Item"),
})

function Imp:Hunt()
	if self.Stolen then
		if game.Turn % 3 == 0 or game:Flee(self) then -- it stumbles every third turn
			return
		end
	elseif self:Distance() == 1 then
		local pack = game.Hero.Pack
		for slot = #pack, 1, -1 do
			if pack[slot] then
				self.Stolen, pack[slot] = pack[slot], nil
				move(self.Stolen, self)
				return print("The imp snatches your " .. self.Stolen.Def.Look.Title .. "!")
			end
		end
	end
	Imp.Super.Hunt(self)
end

function Imp:Wounded()
	if self.Health == 0 and self.Stolen then
		game:Drop(self.Stolen, self.Pos)
	end
end

-- A class can be all data.
class("dungeon.Hound", "dungeon.Beast", {
	Look = { Title = "hound", Glyph = "h", Color = "tomato", Hint = "hunts in pairs" },
	Floors = { 3, 4, 5 }, Group = 2, MaxHealth = 9, Power = 4,
})

local Skeleton = class("dungeon.Skeleton", "dungeon.Beast", {
	Look = { Title = "skeleton", Glyph = "k", Color = "ivory", Hint = "raised by the lich" },
	MaxHealth = 8, Power = 4,
})

local Lich = class("dungeon.Lich", "dungeon.Beast", {
	Look = { Title = "lich", Glyph = "L", Color = "aqua", Hint = "kill it to win" },
	Floors = { 5 }, Boss = true, MaxHealth = 80, Power = 8, Recovery = 1,
	Spells = prop("int", 0),
})

function Lich:Hunt()
	if not self:SeesHero() then
		return game:Approach(self, game.Hero.Pos)
	end
	self.Spells = self.Spells + 1
	if self.Spells % 3 == 0 and self.Spells <= 18 then
		print("The lich raises the dead.")
		return game:Place(spawn(Skeleton, game.Level), self.Pos)
	end
	-- Fire falls on every other tile, the hero's among them.
	local hero, tiles = game.Hero.Pos, {}
	for _, tile in ipairs(game.Level:Around(hero, 2)) do
		if (tile.X + tile.Y) % 2 == (hero.X + hero.Y) % 2 then
			table.insert(tiles, tile)
		end
	end
	self.Aim = tiles
end

function Lich:Wounded()
	if self.Health == 0 then
		game.Outcome = "Won"
	end
end
