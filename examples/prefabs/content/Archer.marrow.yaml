prefab: /Goblin
Stats: {Armor: 2}
Gear: {add: [Bow]}
inner:
  Bow: {class: game.Item, Damage: 4}
