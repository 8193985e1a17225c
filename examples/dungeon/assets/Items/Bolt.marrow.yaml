prefab: /Items/Scroll
Class: dungeon.Bolt
Look: {Title: bolt, Hint: 12 to the nearest, Color: yellow}
Amount: 12
