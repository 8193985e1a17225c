# What all scrolls share. It is not found itself.
class: dungeon.ItemDef
Look: {Glyph: "?"}
