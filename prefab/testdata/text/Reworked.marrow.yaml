prefab: /Crypt
versions:
  custom:
    probe: {version: 2, id: 00000007-0000-0007-0000-000700000007}
Tags:
  - "no"
  - "~"
  - |-
    two
    lines
Parts: {was: [Guard, Thief, Chest], now: [Pet, Chest, Thief, Guard]}
Ranks: {Guard: 2}
inner:
  Pet:
    prefab: /Goblin
    Open: true
  Chest:
    Parts: {add: [Chest.Coin]}
    inner:
      Coin:
        class: test.Thing
  Guard:
    HP: 3
    Stats: {Speed: 3}
    Bag: {key: 1}
    Target: Chest.Lock
    Died: {add: [{to: ., call: Hear}]}
  Thief:
    Parts: {add: [null]}
    inner:
      Knife:
        name: Loot
        outer: Guard
      Hat: removed
