package asset_test

import (
	"net/netip"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type (
	Level struct {
		uobject.Object
		Title  string
		Actors []*Actor
		Boss   *Actor
	}
	Actor struct {
		uobject.Object
		Health int `uprop:"was=HP"`
		Stats  Stats
		Team   Team
		Bag    map[string]int
		Slots  [3]int
		Target *Actor
		Parts  []*Actor
		Sword  *Item
		Died   uobject.Event[int]
		Mana   int `uprop:"deprecated"`
	}
	Stats struct {
		Armor int `uprop:"was=Defence"`
		Speed float32
	}
	Team uint8

	// Tank's PostInit makes a part and a map.
	Tank struct {
		Actor
		Turret *Actor
	}
	// Cart's lengths were in centimetres before version 1 of units, and its Load was two numbers.
	Cart struct {
		uobject.Object
		Length, Width, Load int
		Wheel               Disc
	}
	Disc struct{ Radius, Depth int }

	Fire   struct{ Damage int }
	Tree   struct{ Kids []*Tree }
	Secret struct{ hidden string }
	Mood   struct{ name string }

	// Everything has each kind of property.
	Everything struct {
		uobject.Object
		Bool    bool
		Int8    int8
		Uint64  uint64
		Float32 float32
		Floats  []float64
		Strings []string
		Bytes   []byte
		Grid    [2][20]int16
		Maybe   *string
		Nested  **[]int
		Stats   []Stats
		ByTeam  map[Team]Stats
		ByStats map[Stats][]string
		ByActor map[*Actor]string
		Teams   []Team
		When    time.Time
		Address netip.Addr
		Moods   map[Mood]Mood
		Actors  []*Actor
		Weak    uobject.Weak[Actor]
		Soft    uobject.Soft[Item]
		Anys    []any
		Class   *uclass.Class
		Changed uobject.Event[int]
		Secret  Secret

		seed  uint16
		word  string
		tree  *Tree
		table map[Team][2]Disc
		pet   *Actor
	}
)

const (
	Red Team = iota
	No
	Thousand
)

func (a *Actor) Cheer(int) {}

func (t *Tank) PostInit() {
	t.Turret = uobject.Subobject[Actor](t, "Turret")
	t.Parts = []*Actor{t.Turret}
}

func (c *Cart) Serialize(ar *serialize.Archive) {
	ar.UsingCustomVersion(units)
	if ar.IsLoading() && ar.CustomVersion(units) < 1 {
		c.Length, c.Width = 10*c.Length, 10*c.Width
		var front, back int
		if ar.Stored("Front", &front) && ar.Stored("Back", &back) {
			c.Load = front + back
		}
	}
}

func (d *Disc) Serialize(ar *serialize.Archive) {
	if ar.IsLoading() && ar.CustomVersion(units) < 1 {
		d.Radius, d.Depth = 10*d.Radius, 10*d.Depth
	}
}

func (s *Secret) Serialize(ar *serialize.Archive) { ar.Value("hidden", &s.hidden) }

func (m Mood) MarshalText() ([]byte, error) { return []byte("<" + m.name + ">"), nil }
func (m *Mood) UnmarshalText(text []byte) error {
	m.name = strings.Trim(string(text), "<>")
	return nil
}

func (e *Everything) Serialize(ar *serialize.Archive) {
	ar.Value("seed", &e.seed)
	ar.Value("word", &e.word)
	ar.Value("tree", &e.tree)
	ar.Value("table", &e.table)
	ar.Value("pet", &e.pet)
}

var (
	_ = uclass.RegisterEnum("game.Team", map[string]Team{"Red": Red, "no": No, "1e3": Thousand})
	_ = uclass.RegisterStruct[Fire]("game.Fire")
	_ = uclass.RegisterStruct[Mood]("game.Mood")
	_ = uclass.Register[Level]("game.Level", uobject.ObjectClass)
	_ = uclass.Register[Everything]("game.Everything", uobject.ObjectClass)
	_ = uclass.Register[Tank]("game.Tank", actorClass)
	_ = uclass.Register[Cart]("game.Cart", uobject.ObjectClass, uclass.Defaults(func(c *Cart) { c.Length, c.Width, c.Wheel = 7, 8, Disc{2, 3} }))

	actorClass = uclass.Register[Actor]("game.Actor", uobject.ObjectClass, uclass.Functions("Cheer"), uclass.Defaults(func(a *Actor) {
		a.Health, a.Stats, a.Bag = 10, Stats{1, 2}, map[string]int{"torch": 1}
	}))
)

// withTexts opens a folder that has the texts, given as paths and contents in turn.
func withTexts(t *testing.T, texts ...string) world {
	w := openDir(t.TempDir())
	for i := 0; i < len(texts); i += 2 {
		w.write(texts[i]+".marrow.yaml", texts[i+1])
	}
	return w
}

func (w world) text(path string) string { return string(must(os.ReadFile(w.file(path) + ".yaml"))) }

// wantSaved saves an asset, whose text must then be before with each old part replaced by the new one after it.
func (w world) wantSaved(t *testing.T, root uobject.Any, before string, changes ...string) {
	t.Helper()
	for i := 0; i < len(changes); i += 2 {
		if !strings.Contains(before, changes[i]) {
			t.Fatalf("there is no %q", changes[i])
		}
		before = strings.Replace(before, changes[i], changes[i+1], 1)
	}
	check(w.Save(root))
	equal(t, "the text", w.text(root.UObject().Path()), before)
}
