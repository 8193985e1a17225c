prefab: /Items/Gift
Class: dungeon.Heart
Look: {Title: heart, Hint: "+8 max, full heal", Color: red}
Amount: 8
