package serialize_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/versioning"
)

type Hero struct {
	uobject.Object
	Health int `uprop:"savegame"`
	Ally   *Hero
}

// Adventurer is what an older release called a Hero.
type Adventurer struct {
	uobject.Object
	HP   int
	Luck int
}

var (
	HeroClass       = uclass.Register[Hero]("game.Hero", uobject.ObjectClass, uclass.Defaults(func(h *Hero) { h.Health = 100 }))
	AdventurerClass = uclass.Register[Adventurer]("game.Adventurer", uobject.ObjectClass, uclass.Defaults(func(a *Adventurer) { a.HP = 50 }))

	renames = must(serialize.NewRedirects(
		serialize.RedirectClass("game.Adventurer", "game.Hero"),
		serialize.RedirectProperty("game.Hero.HP", "Health"),
	))
)

func saved(root uobject.Any, opts ...serialize.Option) *bytes.Buffer {
	var file bytes.Buffer
	if err := serialize.Save(&file, root, opts...); err != nil {
		log.Fatal(err)
	}
	return &file
}

func ExampleSave() {
	heap := uobject.NewHeap()
	hero := uobject.New[Hero](heap)
	hero.Health, hero.Ally = 40, hero

	var file bytes.Buffer
	if err := serialize.Save(&file, hero); err != nil {
		log.Fatal(err)
	}
	again, _, err := serialize.Load[Hero](&file, heap)
	fmt.Println(again.Health, again.Ally == again, err)
	// Output: 40 true <nil>
}

func ExampleSaveFile() {
	dir := must(os.MkdirTemp("", "saves"))
	defer os.RemoveAll(dir)
	path, heap := filepath.Join(dir, "slot1.marrow"), uobject.NewHeap()

	if err := serialize.SaveFile(path, uobject.New[Hero](heap), serialize.Compress()); err != nil {
		log.Fatal(err)
	}
	hero, _, err := serialize.LoadFile[Hero](path, heap)
	fmt.Println(hero.Health, err)
	// Output: 100 <nil>
}

func ExampleLoad() {
	heap := uobject.NewHeap()
	oldFile := saved(uobject.New[Adventurer](heap))

	hero, report, err := serialize.Load[Hero](oldFile, heap, serialize.WithRedirects(renames))
	if err != nil {
		log.Fatal(err)
	}
	heap.AddRoot(hero)
	fmt.Println(hero.Health)
	fmt.Println(report)
	// Output:
	// 50
	// game.Hero.Ally: added: it has its default (1 object)
	// game.Hero.Luck: removed: the saved int64 was skipped (1 object)
}

func ExampleLoadFile() {
	_, _, err := serialize.LoadFile[Hero]("slot9.marrow", uobject.NewHeap())
	switch {
	case errors.Is(err, os.ErrNotExist):
		fmt.Println("an empty slot")
	case errors.Is(err, versioning.ErrTooNew):
		fmt.Println("update the game")
	case errors.Is(err, serialize.ErrCorrupt):
		fmt.Println("a damaged file")
	}
	// Output: an empty slot
}

func ExampleCapture() {
	hero := uobject.New[Hero](uobject.NewHeap())
	snapshot, err := serialize.Capture(hero, serialize.Compress())
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	done := make(chan error)
	go func() { done <- snapshot.Save(&file) }()
	hero.Health = 0 // the game goes on
	fmt.Println(<-done)

	again, _, _ := serialize.Load[Hero](&file, hero.Heap())
	fmt.Println(again.Health)
	// Output:
	// <nil>
	// 100
}

func ExampleReadHeader() {
	file := saved(uobject.New[Hero](uobject.NewHeap()), serialize.WithMetadata("title", []byte("Act II")))

	header, err := serialize.ReadHeader(file)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s, a %s; loads: %v\n", header.Metadata["title"], header.Class, header.Check() == nil)
	// Output: Act II, a game.Hero; loads: true
}

func ExampleReadHeaderFile() {
	dir := must(os.MkdirTemp("", "saves"))
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "slot1.marrow")
	if err := serialize.SaveFile(path, uobject.New[Hero](uobject.NewHeap())); err != nil {
		log.Fatal(err)
	}

	header, err := serialize.ReadHeaderFile(path)
	fmt.Println(header.Class, header.Objects, err)
	// Output: game.Hero 1 <nil>
}

func ExampleStrict() {
	heap := uobject.NewHeap()
	oldFile := saved(uobject.New[Adventurer](heap))

	_, report, err := serialize.Load[Hero](oldFile, heap, serialize.WithRedirects(renames), serialize.Strict())
	fmt.Println(errors.Is(err, serialize.ErrWouldLoseData), report.Losses()[0].Field)
	// Output: true Luck
}

func ExampleInheritDefaults() {
	heap := uobject.NewHeap()
	oldFile := saved(uobject.New[Adventurer](heap)) // at the old default, 50

	hero, _, _ := serialize.Load[Hero](oldFile, heap, serialize.WithRedirects(renames), serialize.InheritDefaults())
	fmt.Println(hero.Health)
	// Output: 100
}

func ExampleSaveGame() {
	hero := uobject.New[Hero](uobject.NewHeap())
	hero.Health, hero.Ally = 40, hero

	again, _, _ := serialize.Load[Hero](saved(hero, serialize.SaveGame()), hero.Heap())
	fmt.Println(again.Health, again.Ally == nil)
	// Output: 40 true
}

func ExampleInnerOnly() {
	heap := uobject.NewHeap()
	hero := uobject.New[Hero](heap)
	hero.Ally, _ = uobject.NewNamed[Hero](heap, "King")

	again, _, _ := serialize.Load[Hero](saved(hero, serialize.InnerOnly()), heap)
	fmt.Println(again.Ally == hero.Ally)
	// Output: true
}

func ExampleDropUnresolved() {
	hero := uobject.New[Hero](uobject.NewHeap())
	hero.Ally, _ = uobject.NewNamed[Hero](hero.Heap(), "King")
	kingless, report, _ := serialize.Load[Hero](saved(hero, serialize.InnerOnly()), uobject.NewHeap())
	fmt.Println(report)

	var file bytes.Buffer
	fmt.Println(errors.Is(serialize.Save(&file, kingless), serialize.ErrWouldLoseData))
	fmt.Println(serialize.Save(&file, kingless, serialize.DropUnresolved()))
	// Output:
	// game.Hero.Ally: unresolved: King: there is no such object (1 object)
	// true
	// <nil>
}

func ExampleWithLimits() {
	hero := uobject.New[Hero](uobject.NewHeap())
	hero.Ally = uobject.New[Hero](hero)

	_, _, err := serialize.Load[Hero](saved(hero), hero.Heap(), serialize.WithLimits(serialize.Limits{Objects: 1}))
	fmt.Println(err)
	// Output: serialize: load: over a limit: there are too many objects (Limits.Objects is 1)
}

func ExampleNewRedirects() {
	renames, err := serialize.NewRedirects(
		serialize.RedirectClass("game.Adventurer", "game.Hero"),
		serialize.RedirectProperty("game.Hero.HP", "Health"),
	)
	if err != nil {
		log.Fatal(err)
	}
	heap := uobject.NewHeap()
	hero, report, _ := serialize.Load[Hero](saved(uobject.New[Adventurer](heap)), heap, serialize.WithRedirects(renames))
	for _, loss := range report.Losses() {
		fmt.Println(hero.Health, loss.Change, loss.Field)
	}
	// Output: 50 removed Luck
}

func ExampleParseRedirects() {
	ini, err := serialize.ParseRedirects("DefaultEngine.ini", []byte(`[CoreRedirects]
+ClassRedirects=(OldName="/Script/game.Adventurer",NewName="/Script/game.Hero")
+PropertyRedirects=(OldName="Hero.HP",NewName="Health")`))
	if err != nil {
		log.Fatal(err)
	}
	renames, err := serialize.NewRedirects(ini)
	if err != nil {
		log.Fatal(err)
	}
	heap := uobject.NewHeap()
	hero, _, _ := serialize.Load[Hero](saved(uobject.New[Adventurer](heap)), heap, serialize.WithRedirects(renames))
	fmt.Println(hero.Health)
	// Output: 50
}

// Rope had its length in centimetres until version 1.
type Rope struct {
	uobject.Object
	Length float64
	knots  int
}

var (
	RopeClass   = uclass.Register[Rope]("game.Rope", uobject.ObjectClass)
	RopeVersion = versioning.RegisterCustom(versioning.GUID(0x6B1D22E0, 0x41C94F07, 0x9A35D0C8, 0x17E4B3F2), 1, "RopeVersion")
)

func (r *Rope) Serialize(ar *serialize.Archive) {
	ar.UsingCustomVersion(RopeVersion)
	ar.Value("knots", &r.knots)
	if ar.IsLoading() && ar.CustomVersion(RopeVersion) < 1 {
		r.Length /= 100
	}
}

func ExampleArchive() {
	rope := uobject.New[Rope](uobject.NewHeap())
	rope.Length, rope.knots = 250, 3
	oldFile := saved(rope, serialize.WithCustomVersion(RopeVersion, 0))

	again, _, _ := serialize.Load[Rope](oldFile, rope.Heap())
	fmt.Println(again.Length, again.knots)
	// Output: 2.5 3
}

func ExampleWithProgram() {
	hero := uobject.New[Hero](uobject.NewHeap())
	var file bytes.Buffer
	if err := serialize.Save(&file, hero, serialize.WithProgram(versioning.Program{Object: 3})); err != nil {
		log.Fatal(err)
	}
	_, _, err := serialize.Load[Hero](&file, uobject.NewHeap(), serialize.WithProgram(versioning.Program{Object: 2}))
	fmt.Println(err)
	// Output: serialize: load: saved by a newer program: object version is 3 in the file and 2 in this program
}
