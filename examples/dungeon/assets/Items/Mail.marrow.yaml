prefab: /Items/Gift
Class: dungeon.Mail
Look: {Title: mail, Hint: +1 armor, Color: lightblue}
