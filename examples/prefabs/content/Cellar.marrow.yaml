class: game.Level
Monsters: [Cook]
inner:
  Cook:
    prefab: /Goblin
    Fears: Game.Crypt.Guard
