package serialize_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/versioning"
)

type (
	driftBase struct {
		uobject.Object
		Level int `uprop:"savegame"`
	}
	driftEnemy struct {
		driftBase
		Health  float32 `uprop:"was=HP"`
		Mana    float32
		Stamina float32
		Ammo    int32 `uprop:"deprecated"`
		Route   []int `uprop:"transient"`
		Loot    struct{ Gold uint16 }
		Seen    uobject.Weak[driftItem]
		Skin    uobject.Soft[driftItem]
		Died    uobject.Event[int]
	}
)

var (
	driftBaseClass = uclass.Register[driftBase]("rules.Base", uobject.ObjectClass, uclass.Abstract())
	_              = uclass.Register[driftEnemy]("rules.Enemy", driftBaseClass)
	driftVersion   = versioning.RegisterCustom(versioning.GUID(0xD21F7, 1, 2, 3), 2, "Drift rules")
)

const (
	driftHead  = "marrow schema 1\nclass marrow.Object\nclass rules.Base parent=marrow.Object abstract\n"
	driftFoe   = "class rules.Enemy parent=rules.Base\n"
	driftGUID  = "000d21f7-0000-0001-0000-000200000003"
	driftGoods = "class drift.Item parent=marrow.Object\nclass drift.Sword parent=drift.Item\n"
)

func driftSchema(blocks string) []byte { return []byte(driftHead + blocks) }

func TestSchemaText(t *testing.T) {
	text := string(serialize.Schema(serialize.WithProgram(versioning.Program{
		Build: versioning.Build{MajorVersion: 1, MinorVersion: 2, Changelist: 777}, Object: 3, Licensee: 4})))
	for _, want := range []string{
		"marrow schema 1\n\nversions\n\tengine 1.2.0\n\tobject 3\n\tlicensee 4\n",
		"\tcustom \"Drift rules\" 2 " + driftGUID + "\n",
		" abstract\n\tLevel int64 savegame\n\n",
		"\nclass rules.Enemy parent=rules.Base\n\tHealth float32\n\tMana float32\n\tStamina float32\n\tLoot rules.Enemy.Loot\n" +
			"\tSeen weak[drift.Item]\n\tSkin soft[drift.Item]\n\tDied event\n\n",
		"\nstruct rules.Enemy.Loot name=\"\"\n\tGold uint16\n",
		"\nenum drift.Shade int16\n\t\"Deep sea\" -300\n\tRed 1\n\tBlue 2\n",
		"\ninterface serialize_test.driftSharp\n\tobject[drift.Sword]\n\tdrift.Axe\n\n",
		"\ntype serialize_test.driftTree []serialize_test.driftTree\n",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("the schema lacks %q", want)
		}
	}
}

// Two Go types can print alike, and each must keep its own fields.
var _ = func() *uclass.Class {
	type twin struct{ A int8 }
	type first = twin
	{
		type twin struct{ B string }
		type driftTwins struct {
			uobject.Object
			First  first
			Second map[string]twin
		}
		return uclass.Register[driftTwins]("rules.Twins", uobject.ObjectClass)
	}
}()

func TestSchemaTellsTypesOfOneNameApart(t *testing.T) {
	text := string(serialize.Schema())
	for _, want := range []string{
		"\nstruct serialize_test.twin\n\tA int8\n",
		"\nstruct serialize_test.twin@rules.Twins.Second name=serialize_test.twin\n\tB string\n",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("the schema lacks %q", want)
		}
	}
}

func TestSchemaIsStableAndPassesItsOwnCheck(t *testing.T) {
	schema := serialize.Schema()
	if !bytes.Equal(schema, serialize.Schema()) {
		t.Error("two calls differ")
	}
	if err := serialize.CheckSchema("now", schema); err != nil {
		t.Error(err)
	}
}

func TestCheckSchemaChanges(t *testing.T) {
	redirect := func(r serialize.Redirect) serialize.Option { return driftRedirects(t, r) }
	const colors = "enum drift.Color uint8\n Red 0\n"
	for _, c := range []struct {
		name, old string
		option    serialize.Option
		want      string // in the only problem, or "" if there is none
	}{
		{name: "added fields and classes", old: driftFoe},
		{name: "was", old: driftFoe + " HP float32"},
		{name: "deprecated", old: driftFoe + " Ammo int32"},
		{name: "moved to the parent", old: driftFoe + " Level int32"},
		{name: "redirected field", old: driftFoe + " MP float32", option: redirect(serialize.RedirectProperty("rules.Enemy.MP", "Mana"))},
		{name: "two names for one field", old: driftFoe + " HP float32\n Health float32", want: "rules.Enemy.HP: the field is gone"},
		{name: "transient", old: driftFoe + " Route []int64", want: "rules.Enemy.Route: the field is gone; keep it as deprecated"},
		{name: "one like field", old: driftFoe + " Health float32\n MP float32\n Stamina float32", want: "if it is now Mana, tag that `uprop:\"was=MP\"`"},
		{name: "several like fields", old: driftFoe + " HP float32\n Vigor float32", want: "if it is now Mana or Stamina,"},
		{name: "a misspelt field", old: driftFoe + " Stamna float32", want: "if it is now Stamina,"},
		{name: "a parent's field", old: " Rank int64\n" + driftFoe, want: "rules.Base.Rank: the field is gone; if it is now Level,"},
		{name: "a struct's field", old: driftFoe + " Loot L\nstruct L\n Coins uint16", want: "L.Coins: the field is gone; if it is now Gold,"},
		{name: "narrowed", old: driftFoe + " Mana float64", want: "rules.Enemy.Mana: float64 became float32"},
		{name: "accepted", old: driftFoe + " Mana float64", option: serialize.AcceptLoss("rules.Enemy.Mana")},
		{name: "another accepted", old: driftFoe + " Mana float64\n X bool", option: serialize.AcceptLoss("rules.Enemy.X"), want: "rules.Enemy.Mana"},
		{name: "savegame dropped", old: driftFoe + " Mana float32 savegame", want: "no longer savegame"},
		{name: "hook dropped", old: "class rules.Enemy parent=rules.Base hooked", want: "rules.Enemy.Serialize: the hook is gone"},
		{name: "weakened", old: driftGoods + driftFoe + " Seen object[drift.Sword]"},
		{name: "softened", old: driftGoods + driftFoe + " Skin object[drift.Sword]", want: "a reference to a drift.Sword would be lost"},
		{name: "target has another parent", old: driftGoods + "class rules.Enemy parent=drift.Item\n Seen weak[drift.Item]", want: "a reference to a rules.Enemy"},
		{name: "holder has another parent", old: " Level int64\nclass drift.Sword parent=rules.Base", want: "drift.Sword.Level: the field is gone, since"},
		{name: "class gone", old: "class rules.Foe parent=rules.Base\n Mana float32\n Stamina float32", want: `RedirectClass("rules.Foe", "rules.Enemy")`},
		{name: "class redirected", old: "class rules.Foe parent=rules.Base\n Mana float32", option: redirect(serialize.RedirectClass("rules.Foe", "Enemy"))},
		{name: "abstract class gone", old: "class rules.Mid parent=rules.Base abstract\n Mana float32\nclass rules.Enemy parent=rules.Mid"},
		{name: "abstract now", old: "class rules.Foe parent=rules.Base", option: redirect(serialize.RedirectClass("rules.Foe", "Base")), want: "abstract now"},
		{name: "struct gone", old: "registered\n old.Cap\nstruct old.Cap\n Brim string", want: `RedirectStruct("old.Cap", "drift.Hat")`},
		{name: "struct redirected", old: "registered\n old.Cap\nstruct old.Cap\n Brim string", option: redirect(serialize.RedirectStruct("old.Cap", "drift.Hat"))},
		{name: "members renumbered", old: "enum drift.Color uint8\n Blue 0\n Red 1"},
		{name: "member gone", old: colors + " Green 2", want: "drift.Color.Green: the member is gone from drift.Color; keep it"},
		{name: "member renamed", old: colors + " Navy 1", want: `RedirectMember("drift.Color", "Navy", "Blue")`},
		{name: "member redirected", old: colors + " Navy 1", option: redirect(serialize.RedirectMember("drift.Color", "Navy", "Blue"))},
		{name: "versions rose", old: "versions\n custom Drift 1 " + driftGUID, option: serialize.WithProgram(versioning.Program{Object: 1, Licensee: 1})},
		{name: "custom fell", old: "versions\n custom Drift 3 " + driftGUID, want: "Drift: the version fell from 3 to 2"},
		{name: "custom gone", old: "versions\n custom Drift 2 " + driftGUID, option: serialize.WithCustomVersion(driftVersion, -1), want: driftGUID},
		{name: "object fell", old: "versions\n object 2", option: serialize.WithProgram(versioning.Program{Object: 1}), want: "object: the version fell from 2 to 1"},
		{name: "licensee fell", old: "versions\n licensee 2", option: serialize.WithProgram(versioning.Program{}), want: "licensee: the version fell"},
		{name: "engine fell", old: "versions\n engine 1.2.0", option: serialize.WithProgram(versioning.Program{}), want: "from 1.2.0 to 0.0.0"},
		{name: "a name with an escape", old: driftFoe + ` "\x1b[2J" bool`, want: `"rules.Enemy.\x1b[2J": `},
	} {
		t.Run(c.name, func(t *testing.T) {
			err := serialize.CheckSchema("v1.schema", driftSchema(c.old), c.option)
			if c.want == "" && err == nil {
				return
			}
			if c.want == "" || !errors.Is(err, serialize.ErrWouldLoseData) {
				t.Fatalf("got %v, want %q", err, c.want)
			}
			if lines := strings.Split(err.Error(), "\n"); len(lines) != 3 || !strings.Contains(lines[0], "v1.schema") || !strings.Contains(lines[1], c.want) {
				t.Errorf("got %v, want one problem with %q", err, c.want)
			}
		})
	}
}

func TestCheckSchemaReadsFilesAsPeopleSaveThem(t *testing.T) {
	clean := string(serialize.Schema()) + "class gone.Forever\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	want := serialize.CheckSchema("s", []byte(clean))
	for name, variant := range map[string]string{
		"CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "BOM": "\uFEFF" + clean, "UTF-16": utf16,
		"spaces":   strings.NewReplacer("\t", "  ", "\n", " \n", "parent=", " parent = ").Replace(clean),
		"comments": "# Release 1\n" + strings.ReplaceAll(clean, "\n\n", "\n\t# why\n"), "no last newline": strings.TrimSpace(clean),
	} {
		if got := serialize.CheckSchema("s", []byte(variant)); !errors.Is(got, serialize.ErrWouldLoseData) || got.Error() != want.Error() {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

var driftMalformed = map[string]string{
	"<<<<<<< HEAD":                       "line 4: want versions, class,",
	"class rules.Base":                   "line 4: the class rules.Base is declared twice",
	"struct int8":                        "line 4: the type int8 is declared twice",
	"class A parent=B":                   "line 4: the class B is not declared",
	"class A parent=B\nclass B parent=A": "line 5: the parents form a loop",
	"class A Abstract":                   `line 4: "Abstract" is left over`,
	" X":                                 "line 4: want a type",
	" X int7":                            "line 4: the type int7 is not declared",
	" X map[int8 int8":                   "line 4: want ]",
	" X chan[int8]":                      "line 4: want map, object,",
	" X [-1]int8":                        "line 4: want a number from 0",
	` "X int8`:                           "line 4: want a name",
	" X " + strings.Repeat("[]", 101) + "int8": "line 4: a type nests more than 100 deep",
	"enum E string":                  "line 4: an enum needs an integer type",
	"enum E T\ntype T []int8":        "line 4: an enum needs an integer type",
	"type T T":                       "line 4: want an array,",
	"type T []T\n X int8":            "line 5: it is indented",
	"registered\n *int8":             "line 5: only a struct",
	"versions\n custom A 1 nonsense": "line 5: invalid UUID",
	"versions\n engine 1":            "line 5: engine version",
	"versions\n objects 1":           "line 5: want engine,",
}

func TestCheckSchemaNamesWhatIsMalformed(t *testing.T) {
	check := func(schema []byte, want string) {
		t.Helper()
		err := serialize.CheckSchema("v1.schema", schema)
		if err == nil || errors.Is(err, serialize.ErrWouldLoseData) || !strings.Contains(err.Error(), "v1.schema: "+want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for blocks, want := range driftMalformed {
		check(driftSchema(blocks), want)
	}
	check(nil, "it is empty")
	check([]byte("\nmarrow schema 2\n"), `line 2: want "marrow schema 1"`)
	check(make([]byte, 16<<20+1), serialize.ErrLimit.Error())
}

func FuzzCheckSchema(f *testing.F) {
	schema := driftSchemas()
	for i := 0; i < len(driftTypes); i += 4 {
		f.Add(schema(driftTypes[i].before))
	}
	for blocks := range driftMalformed {
		f.Add(driftSchema(blocks))
	}
	f.Add(driftSchema(driftGoods + driftFoe + " Loot *L\n Seen I\n Mana E\nstruct L hooked\n Gold L\ninterface I\n L\n object[drift.Item]\nenum E int8\n A 1\nregistered\n L"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := serialize.CheckSchema("fuzz", data); err != nil && strings.ContainsAny(err.Error(), "\x00\x1b\r") {
			t.Errorf("the error is not safe for a terminal: %q", err)
		}
	})
}
