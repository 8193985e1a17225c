package prefab_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/prefab"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/uobject/browse"
)

// A Sensor calls the test's functions from its hooks.
type Sensor struct {
	Thing
	Numbers []int
	Words   map[int]string
}

var (
	_                              = uclass.Register[Sensor]("test.Sensor", thingClass)
	sensorPostInit, sensorPostLoad func(*Sensor)
)

func (s *Sensor) PostInit() {
	if sensorPostInit != nil {
		sensorPostInit(s)
	}
}

func (s *Sensor) PostLoad() error {
	if sensorPostLoad != nil {
		sensorPostLoad(s)
	}
	return nil
}

func setHook(t *testing.T, hook *func(*Sensor), to func(*Sensor)) {
	*hook = to
	t.Cleanup(func() { *hook = nil })
}

func addSensor(owner *Thing, name string) *Sensor {
	s := uobject.Subobject[Sensor](owner, name)
	owner.Parts = append(owner.Parts, &s.Thing)
	return s
}

// stepUntil takes the smallest steps until something is so, which must be before the load is done.
func stepUntil[T any](t *testing.T, l *serialize.Loading[T], isSo func() bool) {
	t.Helper()
	for !isSo() {
		if l.Step(0) {
			_, _, err := l.Result()
			t.Fatalf("the load ended too soon, with the error %v", err)
		}
	}
}

func halfWay[T any](t *testing.T, l *serialize.Loading[T]) *serialize.Loading[T] {
	t.Helper()
	stepUntil(t, l, func() bool { return l.Progress() > 0.45 })
	return l
}

func visible(heap *uobject.Heap) int { return len(slices.Collect(uobject.All[uobject.Object](heap))) }

// existing counts hidden objects too.
func existing(heap *uobject.Heap) (n int) {
	handle.Heap(heap).Reveal(func() { n = visible(heap) })
	return n
}

func wantFailure[T any](t *testing.T, l *serialize.Loading[T], words ...string) error {
	t.Helper()
	root, _, err := l.Result()
	holds(t, root == nil && err != nil && l.Step(0) && l.Progress() == 1, "it has failed")
	wantWords(t, err, words...)
	return err
}

func TestBeginGivesWhatALoadDoes(t *testing.T) {
	c := crypt(t)
	played := c.open().instance("/Crypt")
	remove(at(played, "Thief"))
	at(played, "Guard").HP = 3
	file := save(played, serialize.Compress())
	for _, form := range []asset.Form{asset.BinaryForm, asset.TextForm} {
		must(c.open().store.Convert(t.Context(), form, asset.ResaveOptions{}))
		for want, begin := range map[*Thing]func(session) *serialize.Loading[Thing]{
			played: func(s session) *serialize.Loading[Thing] {
				return serialize.Begin[Thing](bytes.NewReader(file), s.Heap)
			},
			c.open().asset("/Crypt"):    func(s session) *serialize.Loading[Thing] { return asset.Begin[Thing](s.store, "/Crypt") },
			c.open().instance("/Crypt"): func(s session) *serialize.Loading[Thing] { return prefab.Begin[Thing](s.Heap, "/Crypt", "") },
		} {
			s := c.open()
			collector, l, steps := gc.New(s.Heap), begin(s), 0
			for last := 0.0; !l.Step(0); steps++ {
				holds(t, last <= l.Progress() && l.Progress() < 1, "progress rises, and stays below 1")
				last = l.Progress()
				litter := uobject.New[Thing](s.Heap)
				collector.Collect()
				holds(t, !uobject.IsValid(litter), "the load keeps none of the game's objects")
				same(t, visible(s.Heap), 0)
			}
			collector.Collect()
			got := clean(l.Result())
			same(t, describe(got), describe(want))
			same(t, prefab.Overrides(at(got, "Guard")), prefab.Overrides(at(want, "Guard")))
			holds(t, steps > 20 && l.Progress() == 1, "it took many steps")
			collector.Collect()
			holds(t, !uobject.IsValid(got), "Result lets go")
		}
	}
}

func TestOnlyItsHooksSeeALoad(t *testing.T) {
	c := crypt(t)
	c.make("/Post", func(post *Thing) {
		part(post, "Flag")
		addSensor(post, "Bell")
		addSensor(post, "Horn")
	})
	s := c.open()
	game := must(uobject.NewNamed[Thing](s.Heap, "Game"))
	empty, soft := save(game), uobject.MakeSoft[Thing]("Game.Post.Flag")
	var first *Sensor
	setHook(t, &sensorPostLoad, func(sensor *Sensor) {
		holds(t, soft.Get(s.Heap) != nil && at(game, "Post") != nil && visible(s.Heap) == 5, "a hook sees the load")
		first, game.Target = sensor, &sensor.Thing
		do(game.Died.BindFunction(sensor, "Hear"))
	})
	l := prefab.Begin[Thing](game, "/Post", "Post")
	stepUntil(t, l, func() bool { return first != nil })

	holds(t, soft.Get(s.Heap) == nil && at(game, "Post") == nil && uobject.Component[Thing](game) == nil, "look-ups find nothing")
	same(t, visible(s.Heap), 1)
	same(t, len(slices.Collect(uobject.Inner(game)))+len(browse.InnerPage(game, 0, 9)), 0)
	for _, obj := range browse.Scan(s.Heap, 0) {
		same(t, obj.Path(), "Game")
	}
	do(game.Died.Broadcast(1))
	same(t, first.heard, 0)
	same(t, describe(clean(c.open().load(save(game)))), describe(clean(c.open().load(empty))))
	same(t, len(slices.Collect(uobject.Inner(must(uobject.Duplicate(game, s.Heap))))), 0)
	_, err := uobject.NewNamed[Thing](game, "Post")
	wantWords(t, err, "is being loaded")
	do(handle.Heap(s.Heap).Check())

	sensorPostLoad = nil
	heard := first
	holds(t, clean(l.Result()) == at(game, "Post") && soft.Get(s.Heap) != nil, "it is seen at last")
	do(game.Died.Broadcast(1))
	same(t, heard.heard, 1)
}

func TestCancelAtAnyStep(t *testing.T) {
	c := crypt(t)
	want := describe(c.open().instance("/Crypt"))
	for steps, done := 0, false; !done; steps += 3 {
		s := c.open()
		l := prefab.Begin[Thing](s.Heap, "/Crypt", "Crypt")
		for progressed := 0; progressed < steps && !done; progressed++ {
			done = l.Step(0)
		}
		own := uobject.New[Thing](s.Heap)
		l.Cancel()
		if done {
			same(t, describe(clean(l.Result())), want)
			break
		}
		wantFailure(t, l, "cancelled")
		holds(t, uobject.IsValid(own) && existing(s.Heap) == 1, "only the game's object is left")
		same(t, describe(clean(prefab.New[Thing](s.Heap, "/Crypt", "Crypt"))), want)
		do(handle.Heap(s.Heap).Check())
	}
}

func TestRequestsShareAnAsset(t *testing.T) {
	c := crypt(t)
	want := describe(c.open().asset("/Crypt"))
	for _, cancelled := range []int{-1, 0, 1} {
		s := c.open()
		requests := []*serialize.Loading[Thing]{halfWay(t, asset.Begin[Thing](s.store, "/Crypt")), asset.Begin[Thing](s.store, "/Crypt"), asset.Begin[Thing](s.store, "/Crypt")}
		requests[1].Step(0)
		if cancelled >= 0 {
			requests[cancelled].Cancel()
			requests = slices.Delete(requests, cancelled, cancelled+1)
		}
		for _, l := range slices.Backward(requests) {
			holds(t, clean(l.Result()) == s.asset("/Crypt"), "each gets the same object")
		}
		same(t, describe(s.asset("/Crypt")), want)
		same(t, existing(s.Heap), visible(c.open().asset("/Crypt").Heap()))
	}
	s := c.open()
	l := halfWay(t, asset.Begin[Thing](s.store, "/Crypt"))
	atOnce := s.asset("/Crypt")
	l.Cancel()
	same(t, describe(atOnce), want)
	wantFailure(t, asset.Begin[Boss](s.store, "/Crypt"), "Boss")
}

func TestLevelsShareAnAssetAndStayHidden(t *testing.T) {
	c := crypt(t)
	editor := c.open()
	level := must(asset.Create[Thing](editor.store, "/Vault"))
	level.Target = editor.asset("/Chest")
	part(level, "Door")
	do(editor.store.Save(level))

	s := c.open()
	first := halfWay(t, prefab.Begin[Thing](s.Heap, "/Vault", "First"))
	second := clean(prefab.Begin[Thing](s.Heap, "/Vault", "Second").Result())
	holds(t, uobject.Find[Thing](s.Heap, "First") == nil, "the first waits for a step of its own")
	first.Cancel()
	holds(t, second.Target == s.asset("/Chest") && at(second.Target, "Lock") != nil, "the shared asset outlasts the first")
	same(t, existing(s.Heap), 4)
}

func TestAssetsInACycleOrMissing(t *testing.T) {
	c := content(t.TempDir())
	editor := c.open()
	a, b, gone := must(asset.Create[Sensor](editor.store, "/A")), must(asset.Create[Sensor](editor.store, "/B")), must(asset.Create[Thing](editor.store, "/Gone"))
	a.Target, a.HP, b.Target, b.HP, b.Parts = &b.Thing, 1, &a.Thing, 2, []*Thing{gone}
	do(errors.Join(editor.store.Save(gone), editor.store.Save(a), editor.store.Save(b), os.Remove(c.file("/Gone"))))
	postLoads := 0
	setHook(t, &sensorPostLoad, func(s *Sensor) {
		postLoads++
		same(t, s.HP+s.Target.HP, 3)
	})
	s := c.open()
	loadA, loadB := asset.Begin[Sensor](s.store, "/A"), asset.Begin[Sensor](s.store, "/B")
	for doneA, doneB := false, false; !doneA || !doneB; {
		doneA, doneB = loadA.Step(0), loadB.Step(0)
	}
	a, reportA, errA := loadA.Result()
	b, reportB, errB := loadB.Result()
	do(errors.Join(errA, errB))
	holds(t, a.Target == &b.Thing && b.Target == &a.Thing && postLoads == 2, "each was made once")
	wantWords(t, fmt.Sprint(reportA, reportB), "/Gone")
	holds(t, errors.Is(wantFailure(t, asset.Begin[Thing](s.store, "/Gone")), fs.ErrNotExist), "the cause is kept")
}

func TestLoadFailsIfTheGameTakesWhatItNeeds(t *testing.T) {
	c := crypt(t)
	for cause, take := range map[string]func(s session, outer *Thing){
		"destroyed": func(s session, outer *Thing) {
			uobject.Destroy(outer)
			gc.New(s.Heap).Collect()
		},
		"suspended": func(_ session, outer *Thing) { do(uobject.Suspend(outer)) },
		"cancelled": func(s session, _ *Thing) { do(s.Close()) },
	} {
		s := c.open()
		outer := uobject.New[Thing](s.Heap)
		l := halfWay(t, prefab.Begin[Thing](outer, "/Crypt", ""))
		take(s, outer)
		do(handle.Heap(s.Heap).Check())
		wantFailure(t, l, cause)
		same(t, existing(s.Heap), 0)
	}
	s := c.open()
	l := prefab.Begin[Thing](s.Heap, "/Crypt", "Crypt")
	must(uobject.NewNamed[Thing](s.Heap, "Crypt"))
	wantFailure(t, l, "name is taken")
	wantFailure(t, prefab.Begin[Thing](s.Heap, "/Crypt", "Crypt"), "name is taken")
	l = asset.Begin[Thing](s.store, "/Crypt")
	l.Step(0)
	s.store.Close()
	wantFailure(t, l, "store was closed")
	wantFailure(t, asset.Begin[Thing](s.store, "/Crypt"), "not open")
	wantFailure(t, serialize.Begin[Thing](bytes.NewReader(nil), nil), "outer")
	holds(t, errors.Is(wantFailure(t, serialize.Begin[Thing](bytes.NewReader([]byte("text")), s.Heap)), serialize.ErrCorrupt), "the cause is kept")
}

func TestHooksUseTheirOwnLoad(t *testing.T) {
	c := content(t.TempDir())
	c.make("/Post", func(post *Thing) { addSensor(post, "Bell") })
	s := c.open()
	l := prefab.Begin[Thing](s.Heap, "/Post", "")
	setHook(t, &sensorPostLoad, func(sensor *Sensor) {
		_, _, err := l.Result()
		wantWords(t, err, "own hooks")
		l.Cancel()
		holds(t, !l.Step(0) && uobject.IsValid(sensor), "the load goes on until the hook returns")
	})
	wantFailure(t, l, "cancelled")
	same(t, existing(s.Heap), 0)
}

func TestReloadReachesALoadAtAnyStep(t *testing.T) {
	c := crypt(t)
	for steps, done := 0, false; !done; steps += 7 {
		s := c.open()
		l := prefab.Begin[Thing](s.Heap, "/Crypt", "Crypt")
		for i := 0; i < steps && !done; i++ {
			done = l.Step(0)
		}
		c.patch("/Goblin", func(g *Thing) {
			g.Damage = steps + 1
			part(g, "Ring"+strconv.Itoa(steps))
		})
		must(s.store.Reload("/Goblin"))
		holds(t, done || visible(s.Heap) == 0, "it stays hidden")
		same(t, describe(clean(l.Result())), describe(c.open().instance("/Crypt")))
		done = done || steps > 200
	}
}

func TestHugeValuesTakeManySteps(t *testing.T) {
	sensor := uobject.New[Sensor](uobject.NewHeap())
	sensor.Words = map[int]string{}
	for i := range 20_000 {
		sensor.Numbers, sensor.Tags, sensor.Words[i] = append(sensor.Numbers, i), append(sensor.Tags, "tag"), "word"
	}
	file := save(sensor)
	var made *Sensor
	setHook(t, &sensorPostInit, func(s *Sensor) { made = s })
	l := serialize.Begin[Sensor](bytes.NewReader(file), uobject.NewHeap())
	stepUntil(t, l, func() bool { return made != nil && len(made.Tags) > 0 && made.Tags[0] != "" })
	same(t, made.Tags[len(made.Tags)-1], "")
	stepUntil(t, l, func() bool { return len(made.Numbers) > 0 })
	same(t, len(made.Words), 0)
	holds(t, bytes.Equal(save(clean(l.Result())), file), "all has come")
}

func TestStepDoesNotWaitForTheReader(t *testing.T) {
	file := save(uobject.New[Thing](uobject.NewHeap()))
	s := crypt(t).open()
	r, w := io.Pipe()
	l := serialize.Begin[Thing](r, s.Heap)
	must(w.Write(file[:10]))
	holds(t, !l.Step(time.Millisecond) && !l.Step(5*time.Millisecond) && l.Progress() == 0, "it is waiting")
	must(s.store.Reload())
	must(w.Write(file[10:]))
	do(w.Close())
	holds(t, l.Step(time.Hour), "a long step waits")
	clean(l.Result())
}

func TestNoGoroutineOutlastsItsLoad(t *testing.T) {
	c := crypt(t)
	before := runtime.NumGoroutine()
	s := c.open()
	for steps := range 40 {
		l := prefab.Begin[Thing](s.Heap, "/Crypt", "")
		for range steps {
			l.Step(0)
		}
		if steps%2 == 0 {
			l.Cancel()
		}
	}
	for began := time.Now(); runtime.NumGoroutine() > before; time.Sleep(time.Millisecond) {
		runtime.GC()
		if time.Since(began) > 20*time.Second {
			t.Fatalf("%d goroutines are left", runtime.NumGoroutine()-before)
		}
	}
	same(t, describe(clean(prefab.Begin[Thing](s.Heap, "/Crypt", "").Result())), describe(c.open().instance("/Crypt")))
}

// The root's list is merged beside the game, unless a pin names a key.
func TestLargeMergesGiveWhatALoadDoes(t *testing.T) {
	c := content(t.TempDir())
	c.make("/Town", func(town *Thing) {
		town.Bag = map[string]int{"coin": 1}
		for i := range 1500 {
			part(town, "House"+strconv.Itoa(i))
		}
	})
	played := c.open().instance("/Town")
	remove(played.Parts[700])
	part(played, "Tent")
	files := [][]byte{save(played)}
	do(prefab.Pin(played, "Bag[coin]"))
	files = append(files, save(played))
	c.patch("/Town", func(town *Thing) {
		town.Bag["coin"] = 2
		part(town, "Well")
	})
	for i, file := range files {
		s := c.open()
		l := serialize.Begin[Thing](bytes.NewReader(file), s.Heap)
		for steps := 0; !l.Step(50 * time.Microsecond); steps++ {
			if steps%50 == 0 { // it uses the same library meanwhile
				uobject.Destroy(s.instance("/Town"))
			}
		}
		got := clean(l.Result())
		same(t, describe(got), describe(clean(c.open().load(file))))
		same(t, got.Bag["coin"], 2-i)
	}
}

func TestRevertLeavesALoadItsName(t *testing.T) {
	s := crypt(t).open()
	level := s.instance("/Crypt")
	remove(at(level, "Thief"))
	l := halfWay(t, prefab.Begin[Thing](level, "/Chest", "Thief"))
	do(prefab.Revert(level, ""))
	do(handle.Heap(s.Heap).Check())
	holds(t, uobject.IsValid(clean(l.Result())), "the load is whole")
	do(handle.Heap(s.Heap).Check())
}

func TestAPrefabsLargeMapTakesManySteps(t *testing.T) {
	const entries = 5000
	c := content(t.TempDir())
	c.make("/Tiles", func(tiles *Thing) {
		tiles.Bag = map[string]int{}
		for i := range entries {
			tiles.Bag[strconv.Itoa(i)] = i
		}
	})
	played := c.open().instance("/Tiles")
	played.Bag["1"] = 9
	do(prefab.Pin(played, "Bag[2]"))
	l := serialize.Begin[Thing](bytes.NewReader(save(played)), c.open().Heap)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	steps := 0
	for !l.Step(0) {
		steps++
		runtime.Gosched() // so that few steps only wait for another goroutine
	}
	got := clean(l.Result())
	holds(t, steps > 8*entries, fmt.Sprint("sorting the keys can pause, in ", steps, " steps"))
	same(t, fmt.Sprint(len(got.Bag), got.Bag["1"], prefab.Overrides(got)), "5000 9 [Bag[1] Bag[2]]")
}

func TestResultRefusesARootThatHasDiedSince(t *testing.T) {
	heap := uobject.NewHeap()
	l := serialize.Begin[Thing](bytes.NewReader(save(uobject.New[Thing](heap))), heap)
	clean(l.Result()) // as a script's wait does
	gc.New(heap).Collect()
	wantFailure(t, l, "collected as unreachable")
}

// PostInit may hand its object to a system that the game runs in every frame.
func TestWriteDuringALoadIsNotTakenForThePrefabs(t *testing.T) {
	c := content(t.TempDir())
	c.make("/Hall", func(hall *Thing) { addSensor(hall, "Eye").HP = 1 })
	s := c.open()
	var listed *Sensor
	setHook(t, &sensorPostInit, func(sensor *Sensor) { listed = sensor })
	l := prefab.Begin[Thing](s.Heap, "/Hall", "")
	for !l.Step(0) {
		if listed != nil && listed.Heap() == s.Heap {
			listed.HP = 5
		}
	}
	clean(l.Result())

	hall := s.instance("/Hall")
	at(hall, "Eye").HP = 5
	same(t, at(clean(s.load(save(hall))), "Eye").HP, 5)
}
