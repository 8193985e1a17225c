prefab: /Items/Scroll
Class: dungeon.Frost
Look: {Title: frost, Hint: stun all for 5, Color: lightblue}
Amount: 5
