# What can be found in the dungeon.
class: dungeon.Loot
# Listed twice is twice as likely.
Items:
  - /Items/Potion
  - /Items/Potion
  - /Items/Bolt
  - /Items/Fire
  - /Items/Frost
# Each floor offers three of these.
Gifts:
  - /Items/Blade
  - /Items/Mail
  - /Items/Heart
  - /Items/Fang
  - /Items/Ember
# What a hero starts with.
Kit: [/Items/Potion, /Items/Fire]
# Monsters besides those of the scripts.
Monsters: []
