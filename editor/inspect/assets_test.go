package inspect

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/cast"
	"github.com/marrow/marrow/prefab"
	"github.com/marrow/marrow/script"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type (
	monster struct {
		uobject.Object
		HP    int
		Home  point
		Bag   map[string]int
		Moods map[mood]int
		Path  []point
		Parts []*monster
		Pet   *monster
		Cache int `uprop:"transient"`
	}
	room struct {
		uobject.Object
		Title    string
		Monsters []*monster
	}
)

var (
	_ = uclass.Register[monster]("test.Monster", uobject.ObjectClass)
	_ = uclass.Register[room]("test.Room", uobject.ObjectClass)
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// studio is a world with a store, which has /Goblin and /Crypt.
type studio struct {
	*world
	dir   string
	store *asset.Store
}

func newStudio(t *testing.T) *studio {
	s := &studio{world: newWorld(t), dir: t.TempDir()}
	s.in.cheap = time.Hour
	s.elsewhere(func(store *asset.Store) uobject.Any {
		goblin := must(asset.Create[monster](store, "/Goblin"))
		goblin.HP, goblin.Bag, goblin.Moods, goblin.Path = 10, map[string]int{"rope": 1, "gold": 2}, map[mood]int{1: 1}, []point{{1, 1}}
		goblin.Parts = []*monster{named[monster](goblin, "Hat")}
		return goblin
	})
	s.elsewhere(func(store *asset.Store) uobject.Any { return must(asset.Create[room](store, "/Crypt")) })
	s.store = must(asset.OpenDir(s.heap, s.dir))
	return s
}

// elsewhere saves what edit returns, as another program would.
func (s *studio) elsewhere(edit func(*asset.Store) uobject.Any) {
	store := must(asset.OpenDir(uobject.NewHeap(), s.dir))
	if err := store.Save(edit(store)); err != nil {
		s.Fatal(err)
	}
}

func load[T any, P uobject.Ptr[T]](store *asset.Store, path string) *T {
	root, _, err := asset.Load[T, P](store, path)
	return must(root, err)
}

func (s *studio) onDisk() *room {
	return load[room](must(asset.OpenDir(uobject.NewHeap(), s.dir)), "/Crypt")
}

func (s *studio) open(path string) uobject.Any {
	return must(s.in.ids.find(ask[openReply](s.world, "open", openRequest{path}).ID)).Self()
}

// placeGoblin opens the crypt, and places a goblin in it.
func (s *studio) placeGoblin() (*room, *monster) {
	crypt := s.open("/Crypt").(*room)
	request := s.editOf(crypt, "Monsters", "place", "/Goblin")
	request.Name = "Guard"
	s.do("edit", request)
	return crypt, crypt.Monsters[0]
}

func (s *studio) expectUnsaved(want string) {
	s.Helper()
	var unsaved []string
	for _, a := range ask[statusReply](s.world, "status", nil).Assets {
		if a.Unsaved {
			unsaved = append(unsaved, a.Path)
		}
	}
	if got := strings.Join(unsaved, " "); got != want {
		s.Errorf("unsaved: %q, want %q", got, want)
	}
}

// expectMarks compares the marks of the rows that differ from the prefab.
func (s *studio) expectMarks(obj uobject.Any, want map[string]string) {
	s.Helper()
	got := map[string]string{}
	for path, r := range s.rows(obj, "Home", "Bag", "Moods", "Path", "Path[0]", "Parts") {
		if r.Override != "" && r.Override != "same" {
			got[path] = r.Override
		}
	}
	if !maps.Equal(got, want) {
		s.Errorf("the marks are %v, want %v", got, want)
	}
}

func TestAssetsAreListedWithoutBeingLoaded(t *testing.T) {
	s := newStudio(t)
	if err := os.WriteFile(filepath.Join(s.dir, "Broken.marrow"), []byte("half"), 0o666); err != nil {
		t.Fatal(err)
	}
	got := ask[[]assetInfo](s.world, "assets", nil)
	if len(got) != 3 || !strings.Contains(got[0].Problem, "Broken.marrow") || got[1].Class != "test.Room" || got[2].Objects != 2 || s.heap.Len() != 1 {
		t.Errorf("got %+v, and %d objects", got, s.heap.Len())
	}
	fitting := ask[[]assetInfo](s.world, "assets", assetsRequest{&place{s.id(s.open("/Crypt")), "Monsters"}})
	if len(fitting) != 1 || fitting[0].Path != "/Goblin" {
		t.Errorf("these fit among monsters: %+v", fitting)
	}
	s.refused("open", openRequest{"/Broken"}, "Broken.marrow")
	s.store.Close()
	s.refused("assets", nil, errNoStore.Error())
	if status := ask[statusReply](s.world, "status", nil); status.Store || status.Assets != nil {
		t.Errorf("without a store the status is %+v", status)
	}
}

func TestLongWorkTakesTurnsWithTheGame(t *testing.T) {
	for _, cancelAt := range []int{2, 100} {
		w := newWorld(t)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var log []string
		done := make(chan error)
		go func() {
			done <- w.in.inTurns(ctx, func(pause func() error) (err error) {
				for i := 0; i < 3 && err == nil; i++ {
					log, w.in.deadline = append(log, "work"), time.Time{}
					err = pause()
				}
				return err
			})
		}()
		for frame := 0; done != nil; {
			select {
			case <-w.in.Ready():
				if frame == cancelAt {
					cancel()
					continue
				}
				w.in.Poll()
				log = append(log, "frame")
				frame++
			case err := <-done:
				want := map[int]string{2: "[work frame work frame] context canceled", 100: "[work frame work frame work frame frame] <nil>"}[cancelAt]
				if got := fmt.Sprint(log, " ", err); got != want {
					t.Errorf("got %s, want %s", got, want)
				}
				done = nil
			}
		}
	}
}

func TestAnOpenAssetLivesUntilItIsClosed(t *testing.T) {
	s := newStudio(t)
	hat, crypt := s.open("/Goblin.Hat"), s.open("/Crypt")
	s.collector.Collect()
	if !uobject.IsValid(hat) || hat.UObject().Path() != "/Goblin.Hat" {
		t.Fatalf("opened %s, which is valid: %v", hat.UObject().Path(), uobject.IsValid(hat))
	}
	s.do("close", objectRequest{s.id(hat)})
	s.collector.Collect()
	if open := ask[statusReply](s.world, "status", nil).Assets; uobject.IsValid(hat) || len(open) != 1 || len(s.in.loaded) != 1 {
		t.Errorf("after closing one, these are open: %+v", open)
	}
	s.in.Close()
	s.collector.Collect()
	if uobject.IsValid(crypt) {
		t.Error("a closed inspector keeps an asset")
	}
}

func TestSearchTakesAnAssetsPath(t *testing.T) {
	s := newStudio(t)
	s.open("/Goblin")
	for _, text := range []string{"/goblin.hat", "Goblin.Hat"} {
		if found := ask[*listing](s.world, "search", searchRequest{Text: text}); names(found) != "Hat" || found.Nodes[0].In != "/Goblin" {
			t.Errorf("%s: got %q", text, names(found))
		}
	}
}

func TestAnEditKeepsAnAssetThatTheGameLoaded(t *testing.T) {
	s := newStudio(t)
	crypt := load[room](s.store, "/Crypt")
	s.do("edit", s.editOf(crypt, "Title", "set", "Deep"))
	s.do("forget", nil)
	s.collector.Collect()
	s.expectUnsaved("/Crypt")
}

func TestPlacingAndSavingWithUndo(t *testing.T) {
	s := newStudio(t)
	crypt, guard := s.placeGoblin()
	s.expectUnsaved("/Crypt")
	if got := ask[detailsReply](s.world, "details", detailsRequest{ID: s.id(guard.Parts[0])}); got.Instance.Of != "/Goblin.Hat" || got.Asset.Path != "/Crypt" {
		t.Errorf("the hat is %+v in %+v", got.Instance, got.Asset)
	}
	s.do("undo", nil)
	s.expectUnsaved("")
	if len(crypt.Monsters) != 0 || uobject.IsValid(guard) {
		t.Errorf("undone, the crypt has %v", crypt.Monsters)
	}
	s.do("redo", nil)
	s.do("edit", s.editOf(guard, "HP", "set", "30"))
	s.do("save", saveRequest{ID: s.id(guard)})
	s.expectUnsaved("")
	if saved := s.onDisk().Monsters[0]; saved.Name() != "Guard" || prefab.Of(saved) != "/Goblin" || !slices.Equal(prefab.Overrides(saved), []string{"HP"}) {
		t.Errorf("the file has %s, a %q with %v", saved.Name(), prefab.Of(saved), prefab.Overrides(saved))
	}
	s.do("undo", nil)
	s.expectUnsaved("/Crypt")
	s.expectMarks(guard, nil)
	s.do("undo", nil)
	s.do("save", saveRequest{ID: s.id(crypt)})
	if saved := s.onDisk().Monsters; len(saved) != 0 {
		t.Errorf("with all undone, the file has %v", saved)
	}
}

func TestARefusedPlacementLeavesNothing(t *testing.T) {
	s := newStudio(t)
	crypt, _ := s.placeGoblin()
	goblin := s.open("/Goblin")
	s.collector.Collect()
	before := s.heap.Len()
	taken := s.editOf(crypt, "Monsters", "place", "/Goblin")
	taken.Name = "Guard"
	s.refused("edit", taken, "the name is taken")
	s.refused("edit", s.editOf(crypt, "Monsters", "place", "/Troll"), "/Troll")
	s.refused("edit", s.editOf(crypt, "Title", "place", "/Goblin"), "goes in a reference")
	s.refused("edit", s.editOf(goblin, "Pet", "place", "/Crypt"), "want *test.Monster")
	s.refused("edit", s.editOf(goblin, "Pet", "place", "/Goblin"), "can't contain itself")
	s.collector.Collect()
	s.expectUnsaved("/Crypt")
	if s.heap.Len() != before {
		t.Errorf("%d objects have become %d", before, s.heap.Len())
	}
}

func TestOverridesAreMarkedPinnedAndReverted(t *testing.T) {
	s := newStudio(t)
	_, guard := s.placeGoblin()
	s.expectMarks(guard, nil)
	for _, path := range []string{"Home.X", `Bag["rope"]`, `Moods["Angry"]`, "Path[0].X", "Cache"} {
		s.do("edit", s.editOf(guard, path, "set", "7"))
	}
	edited := map[string]string{"Home": "inside", "Home.X": "changed", "Bag": "inside", `Bag["rope"]`: "changed",
		"Moods": "inside", `Moods["Angry"]`: "changed", "Path": "changed"}
	s.expectMarks(guard, edited)
	rows := s.rows(guard, "Bag", "Moods", "Path")
	if rows["Cache"].Override != "" || rows["Path[0]"].Override != "" {
		t.Errorf("these can be pinned: %+v and %+v", rows["Cache"], rows["Path[0]"])
	}

	s.do("pin", place{s.id(guard), "HP"})
	for _, path := range []string{"Home", `Bag["rope"]`, `Moods["Angry"]`, "Path"} {
		s.do("revert", place{s.id(guard), rows[path].OverridePath})
	}
	s.expectMarks(guard, map[string]string{"HP": "pinned"})
	if guard.Home.X != 0 || guard.Bag["rope"] != 1 || guard.Path[0].X != 1 {
		t.Errorf("reverted, it has %v, %v and %v", guard.Home, guard.Bag, guard.Path)
	}
	s.do("revert", place{s.id(guard), "HP"})
	s.expectMarks(guard, nil)
	s.do("undo", nil)
	s.expectMarks(guard, map[string]string{"HP": "pinned"})
	for range 5 {
		s.do("undo", nil)
	}
	s.expectMarks(guard, edited)
	s.refused("pin", place{s.id(s.hero), "Health"}, "no object of a prefab")
}

func TestRevertingAllBringsBackWhatWasRemoved(t *testing.T) {
	s := newStudio(t)
	_, guard := s.placeGoblin()
	s.do("delete", objectRequest{s.id(guard.Parts[0])})
	s.do("edit", s.editOf(guard, "Parts", "remove", "[0]"))
	s.do("edit", s.editOf(guard, "Bag", "remove", `["gold"]`))
	for i := range 2 {
		s.do("revert", place{s.id(guard), ""})
		if len(guard.Parts) != 1 || prefab.Of(guard.Parts[0]) != "/Goblin.Hat" || prefab.Overrides(guard) != nil {
			t.Fatalf("revert %d: it has %v and the overrides %v", i, guard.Parts, prefab.Overrides(guard))
		}
		s.do("undo", nil)
		if uobject.Find[monster](guard, "Hat") != nil || len(guard.Parts) != 0 || len(guard.Bag) != 1 {
			t.Fatalf("undone, it has %v and %v", guard.Parts, guard.Bag)
		}
	}
	for range 3 {
		s.do("undo", nil)
	}
	if prefab.Of(guard.Parts[0]) != "/Goblin.Hat" || prefab.Overrides(guard) != nil {
		t.Errorf("with the deletion undone, the hat is %q and the overrides %v", prefab.Of(guard.Parts[0]), prefab.Overrides(guard))
	}
}

func TestADeletedPartIsSavedAsRemovedAndCanComeBack(t *testing.T) {
	s := newStudio(t)
	crypt, guard := s.placeGoblin()
	s.do("save", saveRequest{ID: s.id(crypt)})
	s.do("delete", objectRequest{s.id(guard.Parts[0])})
	s.expectUnsaved("/Crypt")
	s.do("save", saveRequest{ID: s.id(crypt)})
	s.expectUnsaved("")
	if hat := uobject.Find[monster](s.onDisk(), "Guard.Hat"); hat != nil {
		t.Error("the file has the hat")
	}
	s.do("undo", nil)
	s.expectUnsaved("/Crypt")
	s.do("save", saveRequest{ID: s.id(crypt)})
	if saved := s.onDisk().Monsters[0]; len(saved.Parts) != 1 || prefab.Of(saved.Parts[0]) != "/Goblin.Hat" {
		t.Errorf("with the deletion undone, the file has %v", saved.Parts)
	}
}

func TestADeletedInstanceComesBackAfterASave(t *testing.T) {
	s := newStudio(t)
	crypt, guard := s.placeGoblin()
	s.do("save", saveRequest{ID: s.id(crypt)})
	s.do("delete", objectRequest{s.id(guard)})
	s.do("save", saveRequest{ID: s.id(crypt)})
	s.do("undo", nil)
	if !slices.Equal(crypt.Monsters, []*monster{guard}) || prefab.Of(guard) != "/Goblin" {
		t.Errorf("the crypt has %v, and the guard is a %q", crypt.Monsters, prefab.Of(guard))
	}
}

func TestAnUnlistedInstanceComesBackAfterASave(t *testing.T) {
	s := newStudio(t)
	crypt, guard := s.placeGoblin()
	s.do("save", saveRequest{ID: s.id(crypt)})
	s.do("edit", s.editOf(crypt, "Monsters", "remove", "[0]"))
	s.do("save", saveRequest{ID: s.id(crypt)})
	s.do("undo", nil)
	if !slices.Equal(crypt.Monsters, []*monster{guard}) || guard.Name() != "Guard" || !uobject.IsValid(guard) {
		t.Errorf("the crypt has %v, and the guard is %s", crypt.Monsters, guard.Name())
	}
}

func TestATextAssetKeepsItsComments(t *testing.T) {
	s := newStudio(t)
	file := filepath.Join(s.dir, "Cave.marrow.yaml")
	if err := os.WriteFile(file, []byte("# Damp.\nclass: test.Room\nTitle: Cave\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	cave := s.open("/Cave").(*room)
	s.expectUnsaved("")
	s.do("edit", s.editOf(cave, "Monsters", "place", "/Goblin"))
	s.do("edit", s.editOf(cave.Monsters[0], "HP", "set", "30"))
	s.do("save", saveRequest{ID: s.id(cave)})
	s.expectUnsaved("")
	for _, want := range []string{"# Damp.", "prefab: /Goblin", "HP: 30"} {
		if text := string(must(os.ReadFile(file))); !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
	s.do("undo", nil)
	s.expectMarks(cave.Monsters[0], nil)
}

func TestRevertingAllIsUndoneInInnerObjectsToo(t *testing.T) {
	s := newStudio(t)
	_, guard := s.placeGoblin()
	hat := guard.Parts[0]
	s.do("edit", s.editOf(hat, "HP", "set", "3"))
	s.do("pin", place{s.id(hat), "Home.X"})
	s.do("edit", s.editOf(guard, "Pet", "place", "/Goblin"))
	pet := guard.Pet
	if err := uobject.Move(hat, pet, "Cap"); err != nil {
		t.Fatal(err)
	}
	s.do("revert", place{s.id(guard), ""})
	if hat.HP != 0 || hat.Outer() != uobject.Any(guard) || guard.Pet != nil {
		t.Fatalf("reverted, the hat has %d and is in %v", hat.HP, hat.Outer())
	}
	s.collector.Collect()
	s.do("undo", nil)
	want := []string{"(name)", "(outer)", "HP", "Home.X"}
	if got := prefab.Overrides(hat); !slices.Equal(got, want) || guard.Pet != pet || !uobject.IsValid(pet) {
		t.Errorf("undone, the hat overrides %v, and the pet is %v", got, guard.Pet)
	}
}

func TestRevertingANameIsUndone(t *testing.T) {
	s := newStudio(t)
	_, guard := s.placeGoblin()
	hat := guard.Parts[0]
	if err := uobject.Move(hat, guard, "Cap"); err != nil {
		t.Fatal(err)
	}
	s.do("revert", place{s.id(hat), "(name)"})
	reverted := hat.Name()
	s.do("undo", nil)
	if reverted != "Hat" || hat.Name() != "Cap" {
		t.Errorf("it was named %s, and then %s", reverted, hat.Name())
	}
}

func TestSavingAPrefabReachesItsInstances(t *testing.T) {
	s := newStudio(t)
	_, guard := s.placeGoblin()
	goblin := s.open("/Goblin")
	s.do("pin", place{s.id(guard), "Home.Y"})
	for _, path := range []string{"HP", "Home.Y"} {
		s.do("edit", s.editOf(goblin, path, "set", "12"))
	}
	s.do("save", saveRequest{ID: s.id(goblin)})
	if guard.HP != 12 || guard.Home.Y != 0 {
		t.Errorf("the guard has %d and %v", guard.HP, guard.Home)
	}
	s.expectUnsaved("/Crypt")
}

func TestAPrefabsSaveLeavesAnInstancesDeletionToUndo(t *testing.T) {
	s := newStudio(t)
	_, guard := s.placeGoblin()
	hat, goblin := guard.Parts[0], s.open("/Goblin")
	s.do("delete", objectRequest{s.id(hat)})
	s.do("edit", s.editOf(goblin, "HP", "set", "12"))
	s.do("save", saveRequest{ID: s.id(goblin)})
	s.do("undo", nil)
	s.do("undo", nil)
	if guard.HP != 12 || prefab.Of(hat) != "/Goblin.Hat" || !slices.Equal(guard.Parts, []*monster{hat}) {
		t.Errorf("the guard has %d and %v, and the hat is %q", guard.HP, guard.Parts, prefab.Of(hat))
	}
}

func TestWhatALoadLosesIsShown(t *testing.T) {
	s := newStudio(t)
	declare := func(heap *uobject.Heap, properties string) {
		if err := must(script.New(heap)).Run("imp.lua", `class("test.Imp", "test.Monster", {`+properties+`})`); err != nil {
			t.Fatal(err)
		}
	}
	declare(s.heap, "")
	s.elsewhere(func(store *asset.Store) uobject.Any {
		goblin := load[monster](store, "/Goblin")
		declare(goblin.Heap(), `Spite = prop("int")`)
		goblin.Pet = cast.To[monster](must(uobject.NewOf(goblin.Heap().FindClass("test.Imp"), goblin)))
		if err := uobject.Set(goblin, "Pet.Spite", 5); err != nil {
			t.Fatal(err)
		}
		return goblin
	})
	goblin := s.open("/Goblin")
	state := func() *assetState {
		return ask[detailsReply](s.world, "details", detailsRequest{ID: s.id(goblin)}).Asset
	}
	if got := state(); !got.Lossy || !strings.Contains(got.Report, "Spite") {
		t.Errorf("opened, it is %+v", got)
	}
	s.do("save", saveRequest{ID: s.id(goblin)})
	if got := state(); got.Lossy || got.Report != "" {
		t.Errorf("saved, it is %+v", got)
	}
}

func TestASaveKeepsAnotherProgramsChange(t *testing.T) {
	for call, want := range map[string]string{"save": "ours", "reload": "theirs"} {
		s := newStudio(t)
		crypt := s.open("/Crypt").(*room)
		s.do("edit", s.editOf(crypt, "Title", "set", "ours"))
		s.elsewhere(func(store *asset.Store) uobject.Any {
			theirs := load[room](store, "/Crypt")
			theirs.Title = "theirs"
			return theirs
		})
		if got := s.serve(post("save", saveRequest{ID: s.id(crypt)})); got.Code != http.StatusConflict || s.onDisk().Title != "theirs" {
			t.Errorf("status %d: %s", got.Code, got.Body)
		}
		s.expectUnsaved("/Crypt")
		if call == "save" {
			s.do(call, saveRequest{s.id(crypt), true})
		} else {
			s.do(call, objectRequest{s.id(crypt)})
		}
		s.expectUnsaved("")
		if crypt.Title != want || s.onDisk().Title != want {
			t.Errorf("after %s the title is %q, and the file's %q", call, crypt.Title, s.onDisk().Title)
		}
	}
}

func TestAnAssetTooLargeToCompareCountsAsUnsavedAfterAnEdit(t *testing.T) {
	s := newStudio(t)
	crypt := s.open("/Crypt").(*room)
	s.expectUnsaved("")
	s.in.loaded[s.id(crypt)].unsaved.cost = 2 * s.in.cheap
	crypt.Title = "not looked at"
	s.expectUnsaved("")
	s.do("edit", s.editOf(crypt, "Title", "set", "Deep"))
	s.expectUnsaved("/Crypt")
	s.do("save", saveRequest{ID: s.id(crypt)})
	s.expectUnsaved("")
	s.do("undo", nil)
	s.expectUnsaved("/Crypt")
}
