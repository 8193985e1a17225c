# Goblins are faster, and so archers are too.
class: game.Monster
Health: 7
Stats: {Armor: 1, Speed: 5}
Gear: [Dagger]
inner:
  Dagger: {class: game.Item, Damage: 2}
