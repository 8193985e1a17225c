prefab: /Items/Gift
Class: dungeon.Fang
Look: {Title: fang, Hint: kills heal 1, Color: violet}
