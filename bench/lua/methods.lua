-- Classes made of metatables, as a game has them.
local Actor = {}
Actor.__index = Actor
function Actor.new(class, x) return setmetatable({ x = x, speed = x % 7, health = 100, state = "walk" }, class) end
function Actor:move(dt) self.x = self.x + self.speed * dt end
function Actor:hurt(amount) self.health = math.max(self.health - amount, 0) end
function Actor:update(dt)
	if self.state == "walk" then self:move(dt) end
	if self.x > 100 then self.x = 0; self:hurt(1) end
end

local Bat = setmetatable({}, Actor)
Bat.__index = Bat
function Bat:move(dt) Actor.move(self, 2 * dt) end

return function(frames)
	local actors, sum = {}, 0
	for i = 1, 200 do actors[i] = Actor.new(i % 3 == 0 and Bat or Actor, i) end
	for _ = 1, frames do
		for _, actor in ipairs(actors) do actor:update(0.5) end
	end
	for _, actor in ipairs(actors) do sum = sum + actor.health end
	return sum
end
