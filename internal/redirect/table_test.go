package redirect

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func whole(kind Kind, from, to string) Rule { return Rule{Kind: kind, Old: from, New: to} }

func part(kind Kind, from, to string) Rule {
	return Rule{Kind: kind, Old: from, New: to, Substring: true}
}

func values(from, to, oldMember, newMember string) Rule {
	return Rule{Kind: Enum, Old: from, New: to, Values: map[string]string{oldMember: newMember}}
}

func build(t *testing.T, rules ...Rule) *Table {
	t.Helper()
	table, err := New(rules)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func expect(t *testing.T, lookup func(string) string, want map[string]string) {
	t.Helper()
	for old, now := range want {
		if got := lookup(old); got != now {
			t.Errorf("%q is now %q, want %q", old, got, now)
		}
	}
}

func of(lookup func([]string, string) string, owners ...string) func(string) string {
	return func(name string) string { return lookup(owners, name) }
}

func TestTypes(t *testing.T) {
	table := build(t,
		whole(Class, "/Script/game.A", "/script/game.B"), whole(Class, "game.A", "B"), whole(Class, "game.B", "C"),
		whole(Class, "Orc", "Brute"), whole(Class, "boss.Orc", "King"), whole(Class, "Door", "props.Door"),
		whole(Class, "game.Same", "Same"),
		whole(Package, "/Script/old", "/Script/mid"), whole(Package, "mid", "now"), whole(Class, "mid.X", "Y"),
		part(Class, "Enemy", "EnemyBase"), whole(Class, "game.EnemyChief", "Chief"),
		whole(Struct, "game.A", "S"), whole(Enum, "game.A", "E"),
	)
	expect(t, table.Class, map[string]string{
		"game.A": "game.C", "other.A": "other.A", "game.a": "game.a", "game.Same": "game.Same", "": "",
		"game.Orc": "game.Brute", "Orc": "Brute", "boss.Orc": "boss.King",
		"game.Door": "props.Door", "props.Door": "props.Door",
		"old.X": "now.Y", "old.Orc": "now.Brute", "older.X": "older.X",
		"game.BigEnemy": "game.BigEnemyBase", "game.BigEnemyBase": "game.BigEnemyBase", "game.EnemyChief": "game.Chief",
	})
	expect(t, table.Struct, map[string]string{"game.A": "game.S", "old.X": "now.X"})
	expect(t, table.Enum, map[string]string{"game.A": "game.E", "game.B": "game.B"})
}

func TestPropertiesAndFunctions(t *testing.T) {
	table := build(t,
		whole(Class, "game.Orc", "Brute"), whole(Class, "game.Brute", "Ogre"),
		whole(Property, "/Script/game.Orc.HP", "/Script/game.Orc.Health"),
		whole(Property, "Brute.Health", "Life"), whole(Property, "game.Actor.Life", "HitPoints"),
		whole(Property, "Tint", "Color"), whole(Property, "Actor.Tint", "Hue"), whole(Property, "Ogre.Tint", "Skin"),
		whole(Property, "Orc.Yell.Volume", "Loudness"), whole(Property, "Orc.Speed", "Actor.Speed"),
		part(Property, "Orc.Armor", "Armour"), whole(Function, "Orc.Yell", "Shout"),
		whole(Property, "Orc.Up", "Down"), whole(Property, "Actor.Down", "Up"),
	)
	orc := []string{"game.Orc", "game.Ogre", "game.Actor"}
	expect(t, of(table.Property, orc...), map[string]string{
		"HP": "HitPoints", "Tint": "Skin", "Volume": "Volume", "Speed": "Speed", "MaxArmor": "MaxArmour", "Yell": "Yell",
		"Up": "Up", // a loop that only the owners reveal
	})
	expect(t, of(table.Property, "other.Door"), map[string]string{"HP": "HP", "Tint": "Color", "Armor": "Armor"})
	expect(t, of(table.Function, orc...), map[string]string{"Yell": "Shout", "HP": "HP"})
}

func TestMembers(t *testing.T) {
	table := build(t,
		values("/Script/game.Mood", "Temper", "Mad", "Cross"), values("game.Mood", "", "Mood::Glad", "Mood::Happy"),
		values("Temper", "", "Cross", "Angry"), whole(Enum, "game.Temper", "Humour"),
		values("game.Ice", "Element", "Hard", "Frozen"), values("game.Rock", "Element", "Hard", "Stone"),
	)
	expect(t, of(table.Member, "game.Mood", "game.Humour"), map[string]string{"Mad": "Angry", "Glad": "Happy", "Calm": "Calm"})
	expect(t, of(table.Member, "game.Temper", "game.Humour"), map[string]string{"Mad": "Angry"})
	expect(t, of(table.Member, "game.Rock", "game.Element"), map[string]string{"Hard": "Stone", "Mad": "Mad"})
	expect(t, of(table.Member, "game.Ice", "game.Element"), map[string]string{"Hard": "Frozen"})
}

func TestPaths(t *testing.T) {
	table := build(t,
		whole(Package, "/Items/Old", "/Loot/Mid"), whole(Package, "/Loot/Mid", "New"),
		whole(Package, "/UI/Bar.Bar", "/UI/Meter.Meter"), part(Package, "/Maps/", "/Maps/Act1/"),
	)
	expect(t, table.Path, map[string]string{
		"/Items/Old": "/Loot/New", "/Items/Old.Inner.Old": "/Loot/New.Inner.Old", "/Items/Older": "/Items/Older",
		"/UI/Bar": "/UI/Meter", "/Maps/Cave.Door": "/Maps/Act1/Cave.Door", "/Maps/Act1/Cave": "/Maps/Act1/Cave", "": "",
	})
}

func TestNilTable(t *testing.T) {
	var table *Table
	for _, lookup := range []func(string) string{
		table.Class, table.Struct, table.Enum, table.Path,
		of(table.Member, "m.E"), of(table.Property, "m.C"), of(table.Function, "m.C"),
	} {
		expect(t, lookup, map[string]string{"m.A": "m.A"})
	}
}

func TestBadRules(t *testing.T) {
	for _, c := range []struct {
		want  string
		rules []Rule
	}{
		{"loop: m.A to B (r:1), then m.B to A (r:2);", []Rule{whole(Class, "m.A", "B"), whole(Class, "m.B", "A")}},
		{"loop: B to C (r:2), then C to B (r:3);", []Rule{whole(Struct, "A", "B"), whole(Struct, "B", "C"), whole(Struct, "C", "B")}},
		{"loop", []Rule{whole(Enum, "A", "B"), whole(Enum, "m.B", "m.A")}},
		{"loop", []Rule{whole(Class, "new.A", "old.A"), whole(Package, "old", "new")}},
		{"loop", []Rule{part(Package, "/A/", "/B/"), part(Package, "/B/", "/A/")}},
		{"loop", []Rule{whole(Property, "m.A.X", "Y"), whole(Class, "A", "B"), whole(Property, "B.Y", "X")}},
		{"loop", []Rule{values("E", "", "X", "Y"), values("E", "", "Y", "X")}},
		{"contradict each other: m.A to B (r:1), but m.A to C (r:2)", []Rule{whole(Class, "m.A", "B"), whole(Class, "m.A", "C")}},
		{"contradict", []Rule{values("E", "", "X", "Y"), values("E", "", "X", "Z")}},
		{"contradict", []Rule{part(Class, "X", "Y"), part(Class, "X", "Z")}},
		{"r:1: class redirect of A has no new name", []Rule{whole(Class, "A", "")}},
		{`class redirect to "\x1b" has no old name`, []Rule{whole(Class, "", "\x1b")}},
		{"incomplete", []Rule{whole(Property, "A.X", "A.")}},
		{"incomplete", []Rule{whole(Class, "/Script/m.", "B")}},
		{"longer than 1024", []Rule{whole(Class, "A", strings.Repeat("B", 1025))}},
		{"no kind 6", []Rule{whole(Package+1, "A", "B")}},
		{"only an enum", []Rule{{Kind: Class, Old: "A", Values: map[string]string{"X": "Y"}}}},
	} {
		for i := range c.rules {
			c.rules[i].Source = fmt.Sprint("r:", i+1)
		}
		if _, err := New(c.rules); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%.60v: got %v, want %q", c.rules, err, c.want)
		}
	}
}

func TestLimits(t *testing.T) {
	var long, doubling []Rule
	for i := range maxChain + 1 {
		long = append(long, whole(Class, fmt.Sprint("C", i), fmt.Sprint("C", i+1)))
	}
	expect(t, build(t, long[:maxChain]...).Class, map[string]string{"m.C0": "m.C1000"})
	if _, err := New(long); !strings.Contains(fmt.Sprint(err), "more than 1000") {
		t.Errorf("a chain past the limit: %v", err)
	}
	for r := '0'; r < 'z'; r++ {
		doubling = append(doubling, part(Class, string(r), string(r+1)+string(r+1)))
	}
	if got := build(t, doubling...).Class("0"); len(got) != 2*maxName {
		t.Errorf("the name grew to %d bytes", len(got))
	}
}

func TestChainsMatchAModel(t *testing.T) {
	name := rapid.SampledFrom(strings.Fields("m.A m.B m.C n.A n.B n.D"))
	rapid.Check(t, func(t *rapid.T) {
		next := rapid.MapOf(name, name).Draw(t, "renames")
		var rules []Rule
		ends, loops := map[string]string{}, false
		for from, to := range next {
			rules = append(rules, whole(Class, from, to))
			end := from
			for range len(next) {
				if to, ok := next[end]; ok {
					end = to
				}
			}
			to, ok := next[end]
			ends[from], loops = end, loops || ok && to != end
		}
		table, err := New(rules)
		if (err != nil) != loops {
			t.Fatalf("loops: %v, but New gives %v", loops, err)
		}
		for from, end := range ends {
			if got := table.Class(from); !loops && got != end {
				t.Fatalf("%s is now %s, want %s", from, got, end)
			}
		}
	})
}
