package docs_test

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type (
	contentLevel struct {
		uobject.Object
		Monsters []*contentMonster
	}
	contentMonster struct {
		uobject.Object
		Title  string
		Stats  struct{ Health, Armor int }
		Parts  []*contentPart
		Target *contentMonster
	}
	contentPart struct {
		uobject.Object
		Range int
	}
)

var (
	_ = uclass.Register[contentLevel]("game.Level", uobject.ObjectClass)
	_ = uclass.Register[contentMonster]("game.Monster", uobject.ObjectClass)
	_ = uclass.Register[contentPart]("game.Part", uobject.ObjectClass)
)

func TestTheContentPageLoads(t *testing.T) {
	files := fstest.MapFS{}
	for _, block := range blockPattern.FindAllStringSubmatch(read(t, "content.md"), -1) {
		if block[1] != "" {
			files[block[1]] = &fstest.MapFile{Data: []byte(block[3])}
		}
	}
	store, err := asset.OpenFS(uobject.NewHeap(), files)
	if err != nil {
		t.Fatal(err)
	}
	level, report, err := asset.Load[contentLevel](store, "/Levels/Crypt")
	if err != nil || len(report.Entries) > 0 {
		t.Fatal(err, report)
	}
	guard := level.Monsters[0]
	got := fmt.Sprintln(guard.Title, guard.Stats, len(guard.Parts), guard.Parts[0].Range, guard.Parts[1].Range, level.Monsters[1].Target == guard)
	if want := "Archer {7 2} 2 2 12 true\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
