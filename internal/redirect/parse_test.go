package redirect

import (
	"fmt"
	"log"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const sample = `[Maps]
+EnumRedirects=(EnumName="not ours")
[coreredirects]
; A comment.
+ClassRedirects=(OldName="/Script/game.Orc",NewName="/Script/game.Brute",InstanceOnly=false)
 + structredirects = ( newname = Vec3 , OLDNAME = " Vec " , ))) ; surplus
+EnumRedirects=(OldName="Mood",ValueChanges=(("Mad", "Angry"),(Glad,Happy))
FunctionRedirects=(OldName="Orc.Yell",NewName="Shout")
FunctionRedirects=(OldName="Orc.Hit",NewName="Strike")
+PropertyRedirects=(OldName="Orc.Yell.Volume",NewName="Loudness")
+PackageRedirects=(OldName="/Old/",NewName="/New/",MatchSubstring=True)
+ClassRedirects=(OldName="Oops",NewName="Mistake")
-ClassRedirects=(OldName="Oops", NewName="Mistake")
+ClassRedirects=(OldName="Gone",Removed=true)
+ObjectRedirects=(OldName="A",NewName="B")
+AssetRedirects=whatever
`

func TestParse(t *testing.T) {
	want := []Rule{
		{Kind: Class, Old: "/Script/game.Orc", New: "/Script/game.Brute", Source: "r.ini:5"},
		{Kind: Struct, Old: "Vec", New: "Vec3", Source: "r.ini:6"},
		{Kind: Enum, Old: "Mood", Values: map[string]string{"Mad": "Angry", "Glad": "Happy"}, Source: "r.ini:7"},
		{Kind: Function, Old: "Orc.Yell", New: "Shout", Source: "r.ini:8"},
		{Kind: Function, Old: "Orc.Hit", New: "Strike", Source: "r.ini:9"},
		{Kind: Property, Old: "Orc.Yell.Volume", New: "Loudness", Source: "r.ini:10"},
		{Kind: Package, Old: "/Old/", New: "/New/", Substring: true, Source: "r.ini:11"},
	}
	got, err := Parse("r.ini", []byte(sample))
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(err, diff)
	}
}

func TestParseErrors(t *testing.T) {
	const class = "+ClassRedirects="
	for line, want := range map[string]string{
		class + `(OldName="A")`:                          "no NewName",
		class + `(NewName="A")`:                          "no OldName",
		class + `(OldName="A",NewNmae="B")`:              "did you mean NewName?",
		class + `(OldName="A",NewName="B"`:               "parenthesis is missing",
		class + `(OldName="A",NewName="B)`:               "quote is missing",
		class + `(OldName="A" NewName="B")`:              "want a comma",
		class + `(OldName=“A”,NewName=“B”)`:              "plain double quotes",
		class + `(OldName="A"),NewName="B")`:             "after the rule's closing",
		class + `(OldName="A",OldName="B")`:              "OldName is given twice",
		class + `(OldName=A,NewName=B,MatchSubstring=y)`: "neither True nor False",
		class + `("A","B")`:                              "has no key",
		class + "(OldName=Caf\xe9,NewName=B)":            "not UTF-8",
		class + `A`:                                      "want a rule in parentheses",
		class + strings.Repeat("(", 1e5):                 "nest more than 16",

		`+ClassRedirect=(OldName=A,NewName=B)`:                  "did you mean ClassRedirects?",
		`+ClassRedirects(OldName=A,NewName=B)`:                  "want one rule a line",
		`+EnumRedirects=(OldName=E,ValueChanges=(A,B))`:         "want pairs",
		`+EnumRedirects=(OldName=E,ValueChanges=((A,B),(A,C)))`: "A becomes both B and C",
		`+EnumRedirects=(OldName=E,ValueChanges=((A,B)`:         "parenthesis is missing",
	} {
		_, err := Parse("r.ini", []byte("[CoreRedirects]\n"+line))
		if got := fmt.Sprint(err); !strings.HasPrefix(got, "r.ini:2: ") || !strings.Contains(got, want) {
			t.Errorf("%.70s: got %v, want %q", line, err, want)
		}
	}
	for _, header := range []string{"", "[CoreRedirect]"} {
		_, err := Parse("r.ini", []byte(header+"\n"+class+"(OldName=A,NewName=B)"))
		if want := "r.ini:2: ClassRedirects must be under [CoreRedirects]"; fmt.Sprint(err) != want {
			t.Errorf("under %q: got %v, want %s", header, err, want)
		}
	}
}

func FuzzRedirects(f *testing.F) {
	f.Add([]byte(sample), "game.Orc")
	f.Add([]byte("[CoreRedirects]\n+ClassRedirects=(OldName=A,NewName=m.B)\n+ClassRedirects=(OldName=B,NewName=C)\n+PackageRedirects=(OldName=m,NewName=n)"), "x.A")
	f.Fuzz(func(t *testing.T, data []byte, name string) {
		rules, err := Parse("r.ini", data)
		var table *Table
		if err == nil {
			table, err = New(rules)
		}
		if err != nil {
			if m := err.Error(); !strings.Contains(m, "r.ini:") || strings.ContainsFunc(m, func(r rune) bool { return !strconv.IsPrint(r) }) {
				t.Errorf("the error has no place, or is not printable: %q", m)
			}
			return
		}
		owners := []string{name, "game.Orc", "Mood"}
		for i, lookup := range []func(string) string{
			table.Class, table.Struct, table.Enum, table.Path,
			func(s string) string { return table.Property(owners, s) },
			func(s string) string { return table.Function(owners, s) },
			func(s string) string { return table.Member(owners, s) },
		} {
			// Only a substring rule can match what it made.
			if now := lookup(name); len(table.partial) == 0 && lookup(now) != now {
				t.Errorf("lookup %d: %q is now %q, but that is now %q", i, name, now, lookup(now))
			}
		}
	})
}

func Example() {
	rules, err := Parse("DefaultEngine.ini", []byte(`[CoreRedirects]
+ClassRedirects=(OldName="/Script/game.Enemy",NewName="Foe")
+PropertyRedirects=(OldName="Enemy.HP",NewName="Health")
`))
	if err != nil {
		log.Fatal(err)
	}
	table, err := New(rules)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(table.Class("game.Enemy"), table.Property([]string{"game.Enemy", "game.Foe"}, "HP"))
	// Output: game.Foe Health
}
