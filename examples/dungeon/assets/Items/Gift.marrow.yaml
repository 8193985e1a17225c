# What all gifts share. It is not found itself.
class: dungeon.ItemDef
Look: {Glyph: "*"}
Amount: 1
