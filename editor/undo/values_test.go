package undo_test

import (
	"bytes"
	"container/list"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/marrow/marrow/editor/undo"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Vitals struct {
	HP, XP int
	Died   uobject.Event[int]
}

type Satchel struct {
	mu    sync.Mutex
	Items []*Node
	Coins []int
}

type Point struct{ X, Y float32 }

type Cell struct {
	N     int
	Links [4]*Cell
}

type Queue struct {
	Len        int
	head, tail *Cell
}

type Slot struct {
	Owner *Node
	N     int
}

type Hero struct {
	uobject.Object
	Vitals  Vitals
	Pointed *Vitals
	Listed  []Vitals
	Keyed   map[string]Vitals
	Arrayed [2]Vitals
	Boxed   any

	Satchel  *Satchel
	Satchels map[string][]*Satchel
	Bag      map[string]int
	Words    []string
	Heights  []int32
	Path     []Point
	Slots    map[Slot]int
	Odd      map[float64]int
	Friends  []*Node
	Queue    Queue

	Grid    [][]Cell      `uprop:"transient"`
	Corners [12][12]*Cell `uprop:"transient"`
	Pending *list.List    `uprop:"transient"`
	Service *Satchel      `uprop:"transient"`
}

var (
	_ = uclass.Register[Hero]("undo.Hero", uobject.ObjectClass)
	_ = uclass.RegisterStruct[Vitals]("undo.Vitals")
)

func newHero(t *testing.T) (*fixture, *Hero) {
	f := newFixture(t, 1000)
	h := uobject.New[Hero](f.heap)
	f.root.Any = h
	return f, h
}

func (f *fixture) edit(obj uobject.Any, change func(), paths ...string) {
	f.Helper()
	f.do("edit", func(tx *undo.Transaction) { tx.Modify(obj, paths...); change() })
}

func (f *fixture) same(got, want any) {
	f.Helper()
	if !reflect.DeepEqual(got, want) {
		f.Fatalf("got %v, want %v", got, want)
	}
}

// places gives each way to hold Vitals, as a function that lets change at them.
var places = map[string]func(h *Hero, change func(*Vitals)){
	"Vitals":     func(h *Hero, change func(*Vitals)) { change(&h.Vitals) },
	"Pointed":    func(h *Hero, change func(*Vitals)) { change(h.Pointed) },
	"Listed[1]":  func(h *Hero, change func(*Vitals)) { change(&h.Listed[1]) },
	"Arrayed[1]": func(h *Hero, change func(*Vitals)) { change(&h.Arrayed[1]) },
	"Keyed[a]":   func(h *Hero, change func(*Vitals)) { v := h.Keyed["a"]; change(&v); h.Keyed["a"] = v },
	"Boxed":      func(h *Hero, change func(*Vitals)) { v := h.Boxed.(Vitals); change(&v); h.Boxed = v },
}

func TestWhatAStepDidNotChangeIsNotTouched(t *testing.T) {
	for path, at := range places {
		for _, recorded := range [][]string{nil, {path}, {path + ".HP"}} {
			t.Run(fmt.Sprint(path, recorded), func(t *testing.T) {
				f, h := newHero(t)
				h.Pointed, h.Listed, h.Keyed, h.Boxed = new(Vitals), make([]Vitals, 2), map[string]Vitals{"a": {}}, Vitals{}
				heard := 0
				listen := func(v *Vitals) { f.ok(v.Died.Bind(h, func(int) { heard++ })) }
				at(h, listen)
				f.edit(h, func() { f.ok(uobject.Set(h, path+".HP", 5)) }, recorded...)
				at(h, listen)
				at(h, func(v *Vitals) { v.XP = 7 })
				h.Listed = append(h.Listed, Vitals{})
				for i, take := range []func() error{f.history.Undo, f.history.Redo} {
					f.ok(take())
					at(h, func(v *Vitals) {
						f.ok(v.Died.Broadcast(0))
						f.same([]int{v.HP, v.XP, heard, len(h.Listed)}, []int{5 * i, 7, 2 + 2*i, 3})
					})
				}
			})
		}
	}
}

func TestListenersComeBackWithWhatAStepOverwrote(t *testing.T) {
	for name, wipe := range map[string]func(*Hero){
		"struct":  func(h *Hero) { h.Vitals = Vitals{} },
		"pointer": func(h *Hero) { h.Pointed = nil },
		"element": func(h *Hero) { h.Listed = h.Listed[:1] },
		"entry":   func(h *Hero) { delete(h.Keyed, "a") },
	} {
		t.Run(name, func(t *testing.T) {
			f, h := newHero(t)
			h.Pointed, h.Listed, h.Keyed, h.Boxed = new(Vitals), make([]Vitals, 2), map[string]Vitals{"a": {}}, Vitals{}
			heard := 0
			for _, at := range places {
				at(h, func(v *Vitals) {
					v.HP = 1
					f.ok(v.Died.Bind(h, func(int) { heard++ }), v.Died.BindFunction(f.root, "Hear"))
				})
			}
			f.edit(h, func() { wipe(h) })
			f.ok(f.history.Undo(), f.history.Redo(), f.history.Undo())
			for _, at := range places {
				at(h, func(v *Vitals) { f.ok(v.Died.Broadcast(1)) })
			}
			f.same([]int{heard, f.root.heard}, []int{len(places), len(places)})
		})
	}
}

func TestBindingsThatTheGameMadeStay(t *testing.T) {
	f := newFixture(t, 10)
	old, added, later := f.named(f.root, "Old"), f.named(f.root, "Added"), f.named(f.root, "Later")
	f.ok(f.root.Rung.BindFunction(old, "Hear"))
	f.edit(f.root, func() { f.root.Rung.Unbind(old); f.ok(f.root.Rung.BindFunction(added, "Hear")) })
	f.ok(f.root.Rung.BindFunction(later, "Hear"), f.root.Rung.BindFunction(old, "Hear"))
	f.ok(f.history.Undo(), f.root.Rung.Broadcast(1))
	f.same([]int{old.heard, added.heard, later.heard}, []int{1, 0, 1})
}

func TestTheHistoryIsTracedAsTheFieldIs(t *testing.T) {
	for name, drop := range map[string]func(*Hero){
		"items":   func(h *Hero) { h.Satchel.Items = nil },
		"satchel": func(h *Hero) { h.Satchel = nil },
		"nested":  func(h *Hero) { h.Satchels = nil },
		"key":     func(h *Hero) { clear(h.Slots) },
	} {
		t.Run(name, func(t *testing.T) {
			f, h := newHero(t)
			items := []*Node{uobject.New[Node](f.heap), uobject.New[Node](f.heap), uobject.New[Node](f.heap)}
			h.Satchel = &Satchel{Items: []*Node{items[0]}}
			h.Satchels = map[string][]*Satchel{"a": {{Items: []*Node{items[1]}}}}
			h.Slots = map[Slot]int{{Owner: items[2]}: 1}
			f.edit(h, func() { drop(h); f.collect() })
			f.collect()
			f.ok(f.history.Undo())
			f.same(uobject.Valid(items), items)
			f.want(h.Satchel.Items[0] == items[0] && h.Satchels["a"][0].Items[0] == items[1] && len(h.Slots) == 1, "all back")
		})
	}
}

func TestAnEntryWhoseKeyHasDiedStaysOut(t *testing.T) {
	f, h := newHero(t)
	owner := f.named(f.root, "Owner")
	h.Slots = map[Slot]int{{owner, 1}: 1}
	f.edit(h, func() { clear(h.Slots) })
	uobject.Destroy(owner)
	f.collect()
	f.ok(f.history.Undo())
	f.same(len(h.Slots), 0)
}

func TestClearingADeadReferenceIsNoPartOfAStep(t *testing.T) {
	f, h := newHero(t)
	dead := uobject.New[Node](f.heap)
	h.Friends, h.Boxed = []*Node{dead}, dead
	uobject.Destroy(dead)
	f.edit(h, func() { h.Vitals.HP, h.Friends[0], h.Boxed = 1, nil, nil }) // as a mark over frames would
	h.Friends[0], h.Boxed = f.root, f.root
	f.ok(f.history.Undo())
	f.want(h.Vitals.HP == 0 && h.Friends[0] == f.root && h.Boxed == any(f.root), "the game's references kept")
}

func TestEntriesThatTheGameAddedStay(t *testing.T) {
	for _, before := range []map[string]int{nil, {}, {"rope": 1}} {
		for _, recorded := range [][]string{nil, {"Bag[potion]"}} {
			f, h := newHero(t)
			h.Bag = maps.Clone(before)
			f.edit(h, func() { f.ok(uobject.Set(h, "Bag[potion]", 1)) }, recorded...)
			f.ok(f.history.Undo())
			f.same(h.Bag, before)
			f.ok(f.history.Redo())
			h.Bag["sword"] = 1
			f.ok(f.history.Undo())
			f.want(h.Bag["sword"] == 1 && len(h.Bag) == len(before)+1, "the sword, and no potion")
		}
	}
}

func TestElementsThatTheGameAddedStay(t *testing.T) {
	for _, c := range []struct{ before, step, game, want string }{
		{"ab", "abx", "abxy", "aby"},
		{"ab", "abx", "bxy", "by"},
		{"abc", "ac", "acy", "abcy"},
		{"abcd", "axd", "yaxd", "yabcd"},
		{"", "x", "xy", "y"},
		{"ab", "", "y", "aby"},
	} {
		f, h := newHero(t)
		nodes := map[string]*Node{}
		set := func(text string) {
			h.Words, h.Friends = strings.Split(text, ""), nil
			for _, name := range h.Words {
				if nodes[name] == nil {
					nodes[name] = f.named(f.root, name)
				}
				h.Friends = append(h.Friends, nodes[name])
			}
		}
		set(c.before)
		f.edit(h, func() { set(c.step) })
		set(c.game)
		f.ok(f.history.Undo())
		words, friends := h.Words, h.Friends
		set(c.want)
		f.want(slices.Equal(words, h.Words) && slices.Equal(friends, h.Friends), fmt.Sprint(c, ", not ", words))
	}
}

func TestReferencesAreMergedOneByOne(t *testing.T) {
	f, h := newHero(t)
	a, b, c, d := f.named(f.root, "A"), f.named(f.root, "B"), f.named(f.root, "C"), f.named(f.root, "D")
	h.Friends = []*Node{a}
	f.edit(h, func() { h.Friends = append(h.Friends, b, c) })
	h.Friends = []*Node{d, c, a}
	f.ok(f.history.Undo())
	f.want(slices.Equal(h.Friends, []*Node{d, a}), "the step's two gone")
}

func TestAnElementThatHasShiftedIsRefused(t *testing.T) {
	for _, recorded := range [][]string{nil, {"Words[1]", "Heights[1]"}} {
		f, h := newHero(t)
		h.Words, h.Heights = []string{"a", "b", "c"}, []int32{1, 2, 3}
		f.edit(h, func() { h.Words[1], h.Heights[1] = "x", 9 }, recorded...)
		h.Words, h.Heights = h.Words[1:], h.Heights[1:]
		f.want(f.history.Undo() != nil, "a reason")
		f.ok(f.history.Redo())
		f.same([]any{h.Words, h.Heights}, []any{[]string{"x", "c"}, []int32{9, 3}})
	}
}

func TestNothingIsPutBackInAnElementThatHasShifted(t *testing.T) {
	f, h := newHero(t)
	h.Listed, h.Satchels = make([]Vitals, 2), map[string][]*Satchel{"a": {{Coins: []int{1}}, {}}}
	f.ok(h.Listed[0].Died.BindFunction(f.root, "Hear"))
	f.edit(h, func() { h.Listed[0].Died.Unbind(f.root); h.Satchels["a"][0].Coins = nil })
	h.Listed, h.Satchels["a"] = h.Listed[1:], h.Satchels["a"][1:]
	f.want(f.history.Undo() != nil, "a reason")
	f.ok(h.Listed[0].Died.Broadcast(1))
	f.same([]int{f.root.heard, len(h.Satchels["a"][0].Coins)}, []int{0, 0})
}

func TestUndoNeverWritesToWhatAStepOnlyPointedAt(t *testing.T) {
	f, h := newHero(t)
	h.Bag, h.Heights, h.Words, h.Pointed = map[string]int{"a": 1}, []int32{1}, []string{"a"}, &Vitals{HP: 1}
	bag, heights, words, vitals := map[string]int{"b": 2}, []int32{2}, []string{"b"}, &Vitals{HP: 2}
	f.edit(h, func() { h.Bag, h.Heights, h.Words, h.Pointed = bag, heights, words, vitals })
	f.ok(f.history.Undo())
	f.same([]any{h.Bag, h.Heights, h.Words, h.Pointed.HP}, []any{map[string]int{"a": 1}, []int32{1}, []string{"a"}, 1})
	f.same([]any{bag, heights, words, vitals.HP}, []any{map[string]int{"b": 2}, []int32{2}, []string{"b"}, 2})
}

func TestTwoObjectsShareOneValue(t *testing.T) {
	for _, coins := range [][]int{{1}, {1, 2, 3}, {1, 5}} {
		f, h := newHero(t)
		twin := uobject.New[Hero](h)
		h.Satchel = &Satchel{Coins: []int{1, 2}}
		twin.Satchel = h.Satchel
		f.do("share", func(tx *undo.Transaction) {
			tx.Modify(h)
			tx.Modify(twin)
			h.Satchel.mu.Lock()
			h.Satchel.Coins = append(h.Satchel.Coins[:0], coins...)
		})
		h.Satchel.mu.Unlock()
		f.ok(f.history.Undo())
		f.same(twin.Satchel.Coins, []int{1, 2})
		f.ok(f.history.Redo())
		f.same(twin.Satchel.Coins, coins)
		f.want(h.Satchel == twin.Satchel && h.Satchel.mu.TryLock(), "one satchel, not locked")
	}
}

func TestCyclesAndGrids(t *testing.T) {
	f, h := newHero(t)
	const size = 200 // far past what anything but linear time would allow
	h.Grid = make([][]Cell, size)
	for y := range h.Grid {
		h.Grid[y] = make([]Cell, size)
	}
	for y := range size {
		for x := range size {
			h.Grid[y][x].Links = [4]*Cell{&h.Grid[y][(x+1)%size], &h.Grid[(y+1)%size][x], &h.Grid[y][(x+size-1)%size]}
		}
	}
	for i := range 144 {
		h.Corners[i/12][i%12] = new(Cell)
	}
	for i := range 144 {
		h.Corners[i/12][i%12].Links = [4]*Cell{h.Corners[i/12][(i+1)%12], h.Corners[(i/12+1)%12][i%12]}
	}
	first := new(Cell)
	first.Links[0] = &Cell{N: 1, Links: [4]*Cell{first}}
	h.Queue = Queue{2, first, first.Links[0]}
	h.Pending, h.Service = list.New(), new(Satchel)
	h.Pending.PushBack(1)

	f.edit(h, func() {})
	f.same(len(f.history.UndoNames()), 0)
	f.edit(h, func() { h.Grid[7][7].N, h.Corners[5][5].N, h.Queue.Len, h.Queue.head = 1, 1, 1, h.Queue.tail })
	for i, take := range []func() error{f.history.Undo, f.history.Redo} {
		f.ok(take())
		f.same([]int{h.Grid[7][7].N, h.Corners[5][5].N, h.Queue.Len, h.Queue.head.N}, []int{i, i, 2 - i, i})
		f.want(h.Corners[5][4].Links[0] == h.Corners[5][5], "the corners linked to each other")
		f.want(h.Grid[7][6].Links[0] == &h.Grid[7][7] && h.Grid[6][7].Links[1] == &h.Grid[7][7], "the grid linked to itself")
		f.want(h.Queue.head == h.Queue.tail || h.Queue.head.Links[0] == h.Queue.tail, "the tail in the queue")
	}
}

// allocated returns how many bytes do allocates, and how many of those stay in use.
func allocated(do func()) (all, kept int64) {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	do()
	runtime.GC()
	runtime.ReadMemStats(&after)
	return int64(after.TotalAlloc - before.TotalAlloc), int64(after.HeapAlloc) - int64(before.HeapAlloc)
}

func TestAStepCostsWhatItChanged(t *testing.T) {
	f, h := newHero(t)
	const n, little = 100_000, 50_000
	h.Heights, h.Path, h.Words, h.Bag = make([]int32, n), make([]Point, n), make([]string, n, n+1), map[string]int{}
	for i := range n {
		h.Bag[fmt.Sprint(i)] = i
	}
	change := func() { h.Heights[5]++; h.Path[n-1].X++; h.Words[7] += "x"; h.Bag["9"]++ }
	_, kept := allocated(func() { f.edit(h, func() { change(); h.Heights[n-1]++ }) })
	f.want(kept < little, fmt.Sprint("a small step, not of ", kept, " bytes"))
	all, _ := allocated(func() {
		f.edit(h, change, "Heights[5]", fmt.Sprintf("Path[%d].X", n-1), "Words[7]", "Bag[9]")
		f.ok(f.history.Undo(), f.history.Undo())
	})
	f.want(all < little, fmt.Sprint("no copy for paths and undos, not ", all, " bytes"))
	f.same([]any{h.Heights[5], h.Heights[n-1], h.Path[n-1].X, h.Words[7], h.Bag["9"]}, []any{int32(0), int32(0), float32(0), "", 9})
}

func TestModifyRefusesAPathThatLeadsNowhere(t *testing.T) {
	f, h := newHero(t)
	h.Friends = []*Node{f.root}
	for path, want := range map[string]string{
		"Vitals.HB": "did you mean HP", "Words[0]": "no element [0]", "Pointed.HP": "not there",
		"Friends[0].Health": "another object", "Keyed[a].HP": "not there", "Bag[": "in brackets", "Vitals[0]": "no \"[0]\"",
	} {
		err := f.history.Do("bad", func(tx *undo.Transaction) error { tx.Modify(h, path); return nil })
		f.want(strings.Contains(fmt.Sprint(err), want), fmt.Sprint(want, " in ", err))
	}
}

func TestAValueThatWasRefusedIsNotRedoneBackwards(t *testing.T) {
	s := newScripted(t)
	s.step(spawnGoblin)
	s.step(`local g = root.Links[1]; modify(g); g.Anger = 5`)
	s.load(`Size = prop("int", 7)`)
	s.want(s.history.Undo() != nil, "a reason")
	s.load(goblinProperties)
	s.run(`root.Links[1].Anger = 5`)
	s.ok(s.history.Redo())
	s.run(`assert(root.Links[1].Anger == 5)`)
	s.ok(s.history.Undo())
	s.run(`assert(root.Links[1].Anger == 1)`)
}

func TestPartsFollowARetypedProperty(t *testing.T) {
	s := newScripted(t)
	s.load(`Rolls = prop("[]int"), More = prop("[]int"), Odds = prop("map[int]int")`)
	s.step(spawnGoblin + `g.Rolls, g.More, g.Odds = {1, 2}, {1}, {[3] = 4}`)
	s.step(`local g = root.Links[1]; modify(g); g.Rolls[2], g.Odds[3] = 7, 8; table.insert(g.More, 9)`)
	s.load(`Rolls = prop("[]number"), More = prop("[]number"), Odds = prop("map[int]int")`)
	s.ok(s.history.Undo())
	s.run(`local g = root.Links[1]; assert(g.Rolls[2] == 2 and #g.More == 1 and g.Odds[3] == 4)`)
}

// scramble records a part of h, or more, and changes it.
func scramble(rng *rand.Rand, tx *undo.Transaction, h *Hero) {
	n, key := rng.IntN(4), fmt.Sprint(rng.IntN(3))
	record := func(paths ...string) { tx.Modify(h, paths[rng.IntN(len(paths))]) }
	switch i := rng.IntN(4); rng.IntN(12) {
	case 0:
		record("Bag", "Bag["+key+"]")
		_ = uobject.Set(h, "Bag["+key+"]", n)
	case 1:
		record("Bag", "Bag["+key+"]")
		delete(h.Bag, key)
	case 2:
		tx.Modify(h)
		h.Bag = []map[string]int{nil, {}, {key: n}, maps.Clone(h.Bag)}[i]
		h.Heights = [][]int32{nil, {}, {1, 1}, slices.Clone(h.Heights)}[n]
	case 3:
		tx.Modify(h)
		h.Heights = slices.Insert(h.Heights, min(i, len(h.Heights)), int32(n))
		h.Listed = slices.Insert(h.Listed, min(n, len(h.Listed)), Vitals{HP: i})
	case 4:
		if i < len(h.Listed) {
			record("Listed", fmt.Sprintf("Listed[%d]", i), fmt.Sprintf("Listed[%d].HP", i))
			h.Listed[i].HP = n
		}
	case 5:
		if i < len(h.Heights) {
			record("Heights", fmt.Sprintf("Heights[%d]", i))
			h.Heights[i] = int32(n)
		}
	case 6:
		tx.Modify(h, "Listed", "Heights")
		h.Listed = slices.Delete(h.Listed, min(i, len(h.Listed)), min(i+1, len(h.Listed)))
		h.Heights = h.Heights[min(n, len(h.Heights)):]
	case 7:
		tx.Modify(h)
		h.Boxed = []any{nil, Vitals{HP: n}, &Vitals{XP: n}, h}[i]
		h.Pointed = []*Vitals{nil, {HP: i}, h.Pointed, h.Pointed}[n]
	case 8:
		if h.Pointed != nil {
			record("Pointed", "Pointed.XP")
			h.Pointed.XP = n
		}
	case 9:
		record("Satchels", "Satchels["+key+"]")
		_ = uobject.Set(h, "Satchels["+key+"]", append(h.Satchels[key], &Satchel{Coins: make([]int, n)}))
	case 10:
		tx.Modify(h)
		h.Path = append(h.Path, Point{})[:min(len(h.Path)+1, 3)]
		h.Path[i%len(h.Path)] = Point{float32(n), float32(rng.IntN(2))}
	default:
		tx.Modify(h)
		h.Odd = []map[float64]int{nil, {1: n}, {math.NaN(): n}, {2: 2}}[i]
	}
}

func TestRandomEditsOfPartsGiveBackEverySave(t *testing.T) {
	for seed := range uint64(100) {
		f, h := newHero(t)
		rng := rand.New(rand.NewPCG(seed, 11))
		save := func() []byte {
			var file bytes.Buffer
			f.ok(serialize.Save(&file, h))
			return file.Bytes()
		}
		saves := [][]byte{save()}
		for range 25 {
			_ = f.history.Do("scramble", func(tx *undo.Transaction) error {
				for range 1 + rng.IntN(4) {
					scramble(rng, tx, h)
					refusal := []error{nil, undo.ErrNoStep}[rng.IntN(2)]
					_ = f.history.Do("inner", func(tx *undo.Transaction) error { scramble(rng, tx, h); return refusal })
				}
				return []error{nil, nil, nil, undo.ErrNoStep}[rng.IntN(4)]
			})
			if len(f.history.UndoNames()) == len(saves) {
				saves = append(saves, save())
			}
			f.want(bytes.Equal(save(), saves[len(saves)-1]), fmt.Sprint("no change without a step, seed ", seed))
		}
		for _, want := range slices.Backward(saves[:len(saves)-1]) {
			f.ok(f.history.Undo())
			f.want(bytes.Equal(save(), want), fmt.Sprint("the earlier save, seed ", seed))
		}
		for _, want := range saves[1:] {
			f.ok(f.history.Redo())
			f.want(bytes.Equal(save(), want), fmt.Sprint("the later save, seed ", seed))
		}
	}
}
