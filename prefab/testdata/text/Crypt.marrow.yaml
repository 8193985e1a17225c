class: test.Thing
versions:
  custom:
    probe: {version: 2, id: 00000007-0000-0007-0000-000700000007}
Target: Chest.Lock
Parts: [Guard, Thief, Chest]
inner:
  Guard:
    prefab: /Archer
    HP: 20
  Thief:
    prefab: /Goblin
  Chest:
    prefab: /Chest
