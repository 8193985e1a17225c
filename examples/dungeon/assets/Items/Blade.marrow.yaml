prefab: /Items/Gift
Class: dungeon.Blade
Look: {Title: blade, Hint: +2 power, Color: white}
Amount: 2
