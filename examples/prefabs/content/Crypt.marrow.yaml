class: game.Level
Monsters: [Guard, Scout]
Chests: [Chest]
inner:
  Guard: {prefab: /Archer, Health: 20}
  Scout: {prefab: /Goblin}
  Chest: {class: game.Chest, Room: hall}
