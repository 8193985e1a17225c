class: test.Thing
versions:
  custom:
    probe: {version: 2, id: 00000007-0000-0007-0000-000700000007}
HP: 10
Stats: {Armor: 1, Speed: 3}
Bag: {coin: 2}
Target: Knife
Parts: [Knife, Hat]
inner:
  Knife:
    class: test.Thing
    Damage: 4
  Hat:
    class: test.Thing
