prefab: /Items/Scroll
Class: dungeon.Fire
Look: {Title: fire, Hint: 6 to all in sight, Color: orange}
Amount: 6
