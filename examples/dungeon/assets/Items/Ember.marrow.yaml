prefab: /Items/Gift
Class: dungeon.Ember
Look: {Title: ember, Hint: kills burst for 3, Color: orange}
Amount: 3
