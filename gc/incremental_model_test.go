package gc_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/marrow/marrow/editor/undo"
	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/script"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

// A Crate is what hops. Few fields can hold one, so most are left out of a confirming pause.
type Crate struct {
	uobject.Object
	Inside *Crate
}

// A Barrel is no Crate, but Go converts a pointer to either into the other.
type Barrel struct {
	uobject.Object
	Inside *Crate
}

type BigCrate struct{ Crate }

// Each of these has one kind of place, so that no other field gets it read again.
type (
	Shelf struct {
		uobject.Object
		One    *Crate
		List   []*Crate
		Nested struct{ Slots [2]*Crate }
	}
	Cellar struct {
		uobject.Object
		ByName map[string]*Crate
		Set    map[*Crate]bool
		Plain  *struct{ Crates []*Crate }
	}
	Cart struct {
		uobject.Object
		cargo any
	}
	Cooper struct {
		uobject.Object
		Barrel *Barrel `uprop:"transient"`
	}
	Smuggler struct {
		uobject.Object
		hidden func() *Crate
		broken bool
	}
	// A Builder runs a test's code in its PostInit.
	Builder struct{ uobject.Object }
	Yard    struct {
		uobject.Object
		Holders []uobject.Any
	}
)

func (s *Smuggler) AddReferences(add func(uobject.Any)) {
	if s.broken {
		panic("the smuggler has lost its list")
	}
	if s.hidden != nil {
		add(s.hidden())
	}
}

var inPostInit func()

func (*Builder) PostInit() { inPostInit() }

var (
	crateClass    = uclass.Register[Crate]("hop.Crate", uobject.ObjectClass)
	holderClasses = []*uclass.Class{
		uclass.Register[Shelf]("hop.Shelf", uobject.ObjectClass),
		uclass.Register[Cellar]("hop.Cellar", uobject.ObjectClass),
		uclass.Register[Cart]("hop.Cart", uobject.ObjectClass),
		uclass.Register[Cooper]("hop.Cooper", uobject.ObjectClass),
		uclass.Register[Smuggler]("hop.Smuggler", uobject.ObjectClass),
	}
	_ = uclass.Register[Barrel]("hop.Barrel", uobject.ObjectClass)
	_ = uclass.Register[BigCrate]("hop.BigCrate", crateClass)
	_ = uclass.Register[Builder]("hop.Builder", uobject.ObjectClass)
	_ = uclass.Register[Yard]("hop.Yard", uobject.ObjectClass)
)

const keeperSource = `
class("hop.Keeper", "marrow.Object", {%s = prop("hop.Crate", nil, "was=%s")})
local upvalue
function keep(way, keeper, crate)
	if way == 0 then global = crate
	elseif way == 1 then keeper.pocket = {crate}
	elseif way == 2 then upvalue = crate
	else keeper.%[1]s = crate end
end
`

// A hopper is a game that moves its few references between any two steps.
type hopper struct {
	*testing.T
	random    *rand.Rand
	heap      *uobject.Heap
	collector *gc.Collector
	vm        *script.VM
	history   *undo.History
	yard      *Yard
	crates    []uobject.Weak[Crate]
	rooted    *Crate
	renamed   bool
	building  []*Crate // made by a PostInit that is under way
}

func (g *hopper) check(err error) {
	g.Helper()
	if err != nil {
		g.Fatal(err)
	}
}

func newHopper(t *testing.T, seed uint64, opts ...gc.Option) *hopper {
	g := &hopper{T: t, random: rand.New(rand.NewPCG(seed, 14)), heap: uobject.NewHeap()}
	g.collector = gc.New(g.heap, append(opts, gc.Incremental(), gc.OnError(func(err error) {
		if !strings.Contains(err.Error(), "lost its list") {
			t.Fatal(err)
		}
	}))...)
	g.yard, g.history = rooted[Yard](g.heap, "Yard"), undo.New(g.heap, 2)
	var err error
	g.vm, err = script.New(g.heap)
	g.check(err)
	g.reload()
	for _, class := range append(holderClasses, g.heap.FindClass("hop.Keeper")) {
		holder, err := uobject.NewOf(class, g.yard)
		g.check(err)
		g.yard.Holders = append(g.yard.Holders, holder)
	}
	return g
}

// reload renames the script's property, which moves its value to a new cell.
func (g *hopper) reload() {
	source := fmt.Sprintf(keeperSource, "Held", "Kept")
	g.renamed = !g.renamed
	if g.renamed {
		source = fmt.Sprintf(keeperSource, "Kept", "Held")
	}
	g.check(g.vm.Load(fstest.MapFS{"keeper.lua": {Data: []byte(source)}}))
}

func (g *hopper) newCrate() *Crate {
	crate := &named[BigCrate](g.heap, fmt.Sprint("Crate", g.random.Uint64())).Crate
	g.crates = append(g.crates, uobject.MakeWeak(crate))
	return crate
}

// anyCrate returns a valid crate, reachable or not, or else nil.
func (g *hopper) anyCrate() *Crate {
	g.crates = slices.DeleteFunc(g.crates, func(w uobject.Weak[Crate]) bool { return w.Get() == nil })
	all := slices.Collect(uobject.All[Crate](g.heap))
	switch way := g.random.IntN(4); {
	case len(g.crates) == 0 || way == 0:
		return nil
	case way == 1:
		return g.crates[g.random.IntN(len(g.crates))].Get()
	case way == 2:
		return uobject.Find[Crate](g.heap, all[g.random.IntN(len(all))].Path())
	}
	return all[g.random.IntN(len(all))]
}

// put overwrites one of a holder's places.
func (g *hopper) put(holder uobject.Any, crate *Crate) {
	way := g.random.IntN(60)
	switch h := holder.(type) {
	case *Shelf:
		switch way % 5 {
		case 0:
			h.One = crate
		case 1:
			h.List = append(make([]*Crate, 40*(way%3)), crate)
		case 2:
			copy(h.Nested.Slots[:], []*Crate{nil, crate})
		case 3:
			h.Nested = struct{ Slots [2]*Crate }{[2]*Crate{crate}}
		default:
			g.check(g.history.Do("Set", func(tx *undo.Transaction) error {
				tx.Modify(h, "One")
				return uobject.Set(h, "One", crate)
			}))
		}
	case *Cellar:
		switch way % 3 {
		case 0:
			h.ByName = map[string]*Crate{"a": crate}
		case 1:
			h.Set = map[*Crate]bool{crate: true}
		default:
			h.Plain = &struct{ Crates []*Crate }{[]*Crate{crate}}
		}
	case *Cart:
		h.cargo = []any{crate, []*Crate{crate}, struct{ A, B *Crate }{B: crate}}[way%3]
	case *Cooper:
		h.Barrel = (*Barrel)(crate)
	case *Smuggler:
		h.hidden = func() *Crate { return crate }
	default:
		_, err := g.vm.Call("keep", way%4, holder, crate)
		g.check(err)
	}
}

// renew replaces a holder with a new, a duplicated or a loaded one.
func (g *hopper) renew(i int) {
	old := g.yard.Holders[i].UObject()
	var fresh uobject.Any
	var err error
	switch g.random.IntN(3) {
	case 0:
		fresh, err = uobject.NewOf(old.Class(), g.yard)
	case 1:
		fresh, err = uobject.Duplicate(old, g.yard)
	default:
		var file bytes.Buffer
		g.check(serialize.Save(&file, old, serialize.InnerOnly()))
		fresh, _, err = serialize.Load[uobject.Object](&file, g.yard)
	}
	g.check(err)
	g.yard.Holders[i] = fresh.UObject().Self()
	g.put(g.yard.Holders[i], g.anyCrate())
	uobject.Destroy(old)
}

func (g *hopper) play() {
	i, crate := g.random.IntN(len(g.yard.Holders)), g.anyCrate()
	holder := g.yard.Holders[i]
	switch way := g.random.IntN(40); {
	case way < 18:
		g.put(holder, crate)
	case way < 24:
		g.newCrate().Inside = crate
	case way < 26:
		g.renew(i)
	case way < 28:
		g.heap.RemoveRoot(g.rooted)
		g.heap.AddRoot(crate)
		g.rooted = crate
	case way < 30:
		if outer := g.anyCrate(); outer != nil && crate != nil {
			_ = uobject.Move(crate, outer, crate.Name()) // it may hold the outer
		}
	case way < 31:
		uobject.Destroy(crate)
	case way < 33:
		_ = g.history.Undo() // there may be no step, or its holder may be gone
	case way < 34:
		g.reload()
	case way < 35 && crate != nil:
		g.put(holder, crate)
		inside := g.anyCrate()
		g.check(uobject.Suspend(crate))
		crate.Inside = inside
		g.step()
		_ = uobject.Resume(crate) // its outer may have been collected
	case way < 36 && g.building == nil:
		g.build()
	case way < 37:
		g.yard.Holders[4].(*Smuggler).broken = true
		g.step()
		g.yard.Holders[4].(*Smuggler).broken = false
	case way < 38 && g.random.IntN(8) == 0:
		g.check(gc.New(g.heap).Collect().Err)
	}
}

// build takes steps while only a hold keeps a crate, and what that holds.
func (g *hopper) build() {
	inPostInit = func() {
		g.building = []*Crate{g.newCrate()}
		for range 10 {
			g.building[0].Inside = g.anyCrate()
			g.step()
		}
		g.building = nil
	}
	uobject.Destroy(uobject.New[Builder](g.heap))
}

// reachable is the whole mark that each step is checked against.
func (g *hopper) reachable() map[*uobject.Object]gc.Reference {
	smuggler := g.yard.Holders[4].(*Smuggler)
	defer func(was bool) { smuggler.broken = was }(smuggler.broken)
	smuggler.broken = false
	found := map[*uobject.Object]gc.Reference{}
	for queue := gc.Roots(g.heap); len(queue) > 0; queue = queue[1:] {
		if _, seen := found[queue[0].To.UObject()]; !seen {
			found[queue[0].To.UObject()] = queue[0]
			queue = append(queue, gc.References(queue[0].To)...)
		}
	}
	return found
}

func (g *hopper) step() (done bool) {
	before := g.reachable()
	done = g.collector.Step(0)
	for obj, reference := range before {
		if !uobject.IsValid(obj) && !uobject.IsSuspended(obj) {
			g.Fatalf("%s died, though it was held by %v", obj.Path(), reference)
		}
	}
	if err := gc.Check(g.heap); err != nil && !strings.Contains(err.Error(), "lost its list") {
		g.Fatal(err)
	}
	return done
}

func TestNoReachableObjectDiesWhateverHops(t *testing.T) {
	rescued := 0
	for seed := range uint64(40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := newHopper(t, seed, gc.Pace(0, 0), gc.Remember(1000))
			for range 600 {
				g.play()
				g.step()
			}
			for range 3 { // what the destroyed hold dies after them
				for g.collector.Request(); !g.step(); {
				}
			}
			if live := len(g.reachable()); g.heap.Len() != live {
				t.Errorf("%d objects are left, and %d are reachable", g.heap.Len(), live)
			}
			for _, stats := range g.collector.Recent() {
				if stats.Confirm > 0 && stats.Suspects > stats.Freed {
					rescued++
				}
			}
		})
	}
	if rescued < 100 {
		t.Errorf("only %d pauses had a suspect to rescue", rescued)
	}
}

func TestStressAgreesWithEachVerdict(t *testing.T) {
	g := newHopper(t, 99, gc.Stress())
	for range 2000 {
		g.play()
		g.step()
	}
	if g.collector.Last().Cycle < 50 {
		t.Errorf("only %d collections", g.collector.Last().Cycle)
	}
}
