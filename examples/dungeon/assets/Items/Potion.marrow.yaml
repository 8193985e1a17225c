class: dungeon.ItemDef
Class: dungeon.Potion  # in scripts/items.lua; it says what the item does
Look: {Title: potion, Hint: heal 12, Glyph: "!", Color: red}
Amount: 12
