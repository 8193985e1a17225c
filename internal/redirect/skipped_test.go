package redirect

import (
	"strings"
	"testing"
)

// read returns the table of an ini file, after checking that a cooked copy of it gives the same.
func read(t *testing.T, lines ...string) *Table {
	t.Helper()
	rules, err := Read("r.ini", []byte("[CoreRedirects]\n"+strings.Join(lines, "\n")))
	if err != nil {
		t.Fatal(err)
	}
	table := build(t, rules...)
	cooked, err := Encode(rules)
	if err != nil {
		t.Fatal(err)
	}
	again, err := Read("cooked.ini", cooked)
	if recooked, _ := Encode(again); err != nil || string(recooked) != string(cooked) {
		t.Errorf("cooked as\n%s\nand then as\n%s\n%v", cooked, recooked, err)
	}
	return table
}

func wantSkipped(t *testing.T, table *Table, starts ...string) {
	t.Helper()
	got := table.Skipped()
	if len(got) != len(starts) {
		t.Fatalf("skipped %q, want %q", got, starts)
	}
	for i, start := range starts {
		if !strings.HasPrefix(got[i], start) {
			t.Errorf("skipped %q, want %q", got[i], start)
		}
	}
}

func TestRenamedBack(t *testing.T) {
	table := read(t,
		`+FunctionRedirects=(OldName="Door.Open",NewName="Door.Unlock")`,
		`+FunctionRedirects=(OldName="Door.Unlock",NewName="Door.Open")`,
		`+ClassRedirects=(OldName=m.A,NewName=B)`,
		`+ClassRedirects=(OldName=m.B,NewName=C)`,
		`+ClassRedirects=(OldName=m.C,NewName=B)`,
		`+EnumRedirects=(OldName=m.E,NewName=F,ValueChanges=((X,Y),(P,Q)))`,
		`+EnumRedirects=(OldName=m.F,ValueChanges=((Y,X)))`,
		`+EnumRedirects=(OldName=m.Swap,ValueChanges=((Up,Down),(Down,Up)))`,
	)
	expect(t, of(table.Function, "m.Door"), map[string]string{"Open": "Open", "Unlock": "Open"})
	expect(t, table.Class, map[string]string{"m.A": "m.B", "m.B": "m.B", "m.C": "m.B"})
	expect(t, of(table.Member, "m.E", "m.F"), map[string]string{"X": "X", "Y": "X", "P": "Q"})
	expect(t, of(table.Member, "m.Swap"), map[string]string{"Up": "Up", "Down": "Down"})
	if got := strings.Join(table.Skipped(), "\n"); !strings.HasPrefix(got, "r.ini:2: Door.Open to Door.Unlock is not followed") || !strings.Contains(got, "r.ini:9: Up to Down") {
		t.Errorf("skipped:\n%s", got)
	}
}

func TestRenamedBackAndForth(t *testing.T) {
	there, back := `.PropertyRedirects=(OldName=A.X,NewName=Y)`, `.PropertyRedirects=(OldName=A.Y,NewName=X)`
	expect(t, of(read(t, there, back, there).Property, "m.A"), map[string]string{"X": "Y", "Y": "Y"})
}

func TestWildcards(t *testing.T) {
	table := read(t,
		`+ClassRedirects=(OldName="Pro...",NewName="Max",MatchWildcard=true)`,
		`+ClassRedirects=(OldName="...Pro",NewName="...ProPlus",MatchWildcard=true)`,
		`+ClassRedirects=(OldName="/Script/old.Ui...",NewName="/Script/ui.Widget",MatchWildcard=true)`,
		`+ClassRedirects=(OldName="Whole",NewName="Hole",MatchWildcard=true)`,
		`+PropertyRedirects=(OldName="Orc.Pro...",NewName="Max",MatchWildcard=true)`,
		`+PackageRedirects=(OldName="/Old/...",NewName="/Old/Act1/",MatchWildcard=true)`,
		`+PackageRedirects=(OldName="...Temp...",NewName="Kept",MatchWildcard=true)`,
	)
	expect(t, table.Class, map[string]string{"m.ProGun": "m.MaxGun", "m.AProGun": "m.AProGun", "Pro.Gun": "Pro.Gun",
		"m.GunPro": "m.GunProPlus", "m.GunProPlus": "m.GunProPlus", "old.UiBar": "ui.WidgetBar", "m.Whole": "m.Hole", "m.Wholes": "m.Wholes"})
	expect(t, of(table.Property, "m.Orc"), map[string]string{"ProSpeed": "MaxSpeed", "AProSpeed": "AProSpeed"})
	expect(t, table.Path, map[string]string{"/Old/A": "/Old/Act1/A", "/Old/Act1/A": "/Old/Act1/A", "/B/Old/A": "/B/Old/A", "/A/Temp/B": "/A/Kept/B"})
	wantSkipped(t, table)
}

func TestLinesThatAreNotFollowedAreListed(t *testing.T) {
	table := read(t,
		`+ClassRedirects=(OldName=m.A,NewName=B,ValueChanges=((X,Y)))`,
		`+ClassRedirects=(OldName=m.C,NewName=D,InstanceOnly=true)`,
		`+ClassRedirects=(OldName=m.Gone,Removed=true)`,
		`+ClassRedirects=(OldName="m.A...Z",NewName=B,MatchWildcard=true)`,
		`+ObjectRedirects=(OldName=A,NewName=B)`,
		`[/Script/Engine.Engine]`,
		`+ActiveClassRedirects=(OldClassName="E",NewClassName="F")`,
		`GameEngine=Other`,
	)
	expect(t, table.Class, map[string]string{"m.A": "m.B", "m.C": "m.C", "m.E": "m.E"})
	wantSkipped(t, table, "r.ini:2: the ValueChanges of m.A", "r.ini:3: the rule for m.C", "r.ini:4: the rule for m.Gone",
		"r.ini:5: the rule for m.A...Z", "r.ini:6: ObjectRedirects", "r.ini:8: ActiveClassRedirects")
}
