class: game.Monster
Health: 7
Stats: {Armor: 1, Speed: 3}
Gear: [Dagger]
inner:
  Dagger: {class: game.Item, Damage: 2}
