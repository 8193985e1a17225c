# The guard is tougher, the chest has moved, and the sniper is new.
class: game.Level
Monsters: [Guard, Scout, Sniper]
Chests: [Chest]
inner:
  Guard: {prefab: /Archer, Health: 30}
  Scout: {prefab: /Goblin}
  Chest: {class: game.Chest, Room: vault}
  Sniper: {prefab: /Archer}
