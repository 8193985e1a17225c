package prefab_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/prefab"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Stats struct{ Armor, Speed int }

// Thing is what most tests build their content of.
type Thing struct {
	uobject.Object
	HP     int  `uprop:"savegame"`
	Open   bool `uprop:"savegame"`
	Damage int
	Stats  Stats
	Slots  [3]int
	Tags   []string
	Bag    map[string]int
	Target *Thing
	Watch  uobject.Weak[Thing]
	Parts  []*Thing `uprop:"savegame"`
	Ranks  map[*Thing]int
	Died   uobject.Event[int]

	heard int
}

func (t *Thing) Hear(int) { t.heard++ }

type Boss struct{ Thing }

var (
	thingClass = uclass.Register[Thing]("test.Thing", uobject.ObjectClass, uclass.Functions("Hear"))
	_          = uclass.Register[Boss]("test.Boss", thingClass)
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func do(err error) {
	if err != nil {
		panic(err)
	}
}

// clean returns what a load made, if its report is empty.
func clean[T any](v T, report *serialize.Report, err error) T {
	if err != nil || len(report.Entries) > 0 {
		panic(fmt.Sprint(err, "\n", report))
	}
	return v
}

// A session is one run of a game, or of its editor.
type session struct {
	*uobject.Heap
	store *asset.Store
}

// content is a folder of assets.
type content string

func (c content) open(opts ...asset.Option) session {
	heap := uobject.NewHeap()
	return session{heap, must(asset.OpenDir(heap, string(c), opts...))}
}

// make saves a new asset, in a session of its own.
func (c content) make(path string, build func(root *Thing)) {
	s := c.open()
	root := must(asset.Create[Thing](s.store, path))
	build(root)
	do(s.store.Save(root))
}

func (c content) derive(path, base string, build func(root *Thing)) {
	s := c.open()
	root := s.instance(base)
	build(root)
	do(s.store.Adopt(root, path))
	do(s.store.Save(root))
}

func (c content) patch(path string, edit func(root *Thing)) {
	s := c.open()
	root := s.asset(path)
	edit(root)
	do(s.store.Save(root))
}

func (c content) file(path string) string { return filepath.Join(string(c), path+".marrow") }

func (s session) asset(path string) *Thing {
	root, _, err := asset.Load[Thing](s.store, path)
	return must(root, err)
}

func (s session) instance(path string) *Thing { return clean(prefab.New[Thing](s.Heap, path, "")) }

func (s session) load(file []byte, opts ...serialize.Option) (*Thing, *serialize.Report, error) {
	return serialize.Load[Thing](bytes.NewReader(file), s.Heap, opts...)
}

// part adds a new object to owner's parts.
func part(owner *Thing, name string) *Thing {
	p := uobject.New[Thing](owner)
	do(uobject.Move(p, owner, name))
	owner.Parts = append(owner.Parts, p)
	return p
}

// place adds an instance to owner's parts.
func place(owner *Thing, path, name string) *Thing {
	p := clean(prefab.New[Thing](owner, path, name))
	owner.Parts = append(owner.Parts, p)
	return p
}

// remove destroys an object, and takes it out of its outer's parts.
func remove(p *Thing) {
	owner := p.Outer().(*Thing)
	owner.Parts = slices.DeleteFunc(owner.Parts, func(other *Thing) bool { return other == p })
	uobject.Destroy(p)
}

func at(root *Thing, path string) *Thing { return uobject.Find[Thing](root, path) }

func names(list []*Thing) string {
	var all []string
	for _, p := range list {
		if uobject.IsValid(p) {
			all = append(all, p.Name())
		} else {
			all = append(all, "-")
		}
	}
	return strings.Join(all, " ")
}

func save(root uobject.Any, opts ...serialize.Option) []byte {
	var file bytes.Buffer
	do(serialize.Save(&file, root, opts...))
	return file.Bytes()
}

// crypt makes a goblin, an archer that is a variant of it, a chest, and a level that places them.
func crypt(t testing.TB) content {
	c := content(t.TempDir())
	c.make("/Goblin", func(g *Thing) {
		g.HP, g.Stats, g.Bag = 10, Stats{1, 3}, map[string]int{"coin": 2}
		g.Target = part(g, "Knife")
		g.Target.Damage = 4
		part(g, "Hat")
	})
	c.derive("/Archer", "/Goblin", func(a *Thing) {
		a.Stats.Armor = 2
		part(a, "Bow").Damage = 7
	})
	c.make("/Chest", func(chest *Thing) { part(chest, "Lock") })
	c.make("/Crypt", func(level *Thing) {
		place(level, "/Archer", "Guard").HP = 20
		place(level, "/Goblin", "Thief")
		place(level, "/Chest", "Chest")
		level.Target = at(level, "Chest.Lock")
	})
	return c
}

func same[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func holds(t testing.TB, fact bool, what string) {
	t.Helper()
	if !fact {
		t.Errorf("not so: %s", what)
	}
}

func wantOverrides(t testing.TB, obj uobject.Any, want ...string) {
	t.Helper()
	same(t, prefab.Overrides(obj), want)
}

func wantWords(t testing.TB, got any, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(fmt.Sprint(got), word) {
			t.Errorf("%q lacks %q", fmt.Sprint(got), word)
		}
	}
}

// describe prints all that root reaches, with objects known by their paths from it.
func describe(root *Thing) string {
	var out strings.Builder
	queue, seen := []*Thing{root}, map[*Thing]bool{root: true}
	path := func(p *Thing) string {
		if !uobject.IsValid(p) {
			return "-"
		}
		if !seen[p] {
			seen[p], queue = true, append(queue, p)
		}
		return "." + strings.TrimPrefix(p.Path(), root.Path())
	}
	for i := 0; i < len(queue); i++ {
		p := queue[i]
		fmt.Fprint(&out, path(p), " ", p.HP, p.Open, p.Damage, p.Stats, p.Slots, p.Tags, p.Bag, " ", path(p.Target))
		for _, inner := range p.Parts {
			fmt.Fprint(&out, " ", path(inner))
		}
		out.WriteString("\n")
	}
	return out.String()
}
