prefab: /Goblin
versions:
  custom:
    probe: {version: 2, id: 00000007-0000-0007-0000-000700000007}
Stats: {Armor: 2}
Parts: {add: [Bow]}
inner:
  Bow:
    class: test.Thing
    Damage: 7
