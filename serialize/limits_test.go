package serialize_test

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

func deepTree(depth int) (tree *Tree) {
	for range depth {
		tree = &Tree{Left: tree}
	}
	return tree
}

func TestEachLimitBindsSavesAndLoadsAlike(t *testing.T) {
	heap := uobject.NewHeap()
	three, deep := boxed(heap, []*Node{node(heap, 1), node(heap, 2)}), boxed(heap, deepTree(50))
	long := boxed(heap, strings.Repeat("a", 10_000))
	size := int64(len(save(t, long)))
	for _, c := range []struct {
		name       string
		root       uobject.Any
		at, passed serialize.Limits
	}{
		{"Objects", three, serialize.Limits{Objects: 3}, serialize.Limits{Objects: 2}},
		{"Nesting", deep, serialize.Limits{Nesting: 100}, serialize.Limits{Nesting: 99}},
		{"Size", long, serialize.Limits{Size: size}, serialize.Limits{Size: size - 1}},
		{"Memory", three, serialize.Limits{Memory: 1 << 20}, serialize.Limits{Memory: 300}},
	} {
		file := save(t, c.root, serialize.WithLimits(c.at))
		load[uobject.Object](t, file, serialize.WithLimits(c.at))
		wantError(t, serialize.Save(io.Discard, c.root, serialize.WithLimits(c.passed)), serialize.ErrLimit, "Limits."+c.name)
		wantError(t, loadError(t, file, serialize.WithLimits(c.passed)), serialize.ErrLimit, "Limits."+c.name)
	}
	small := serialize.WithLimits(serialize.Limits{Size: 5000})
	wantError(t, loadError(t, save(t, long, serialize.Compress()), small), serialize.ErrLimit, "Limits.Size")
	_, _, err := serialize.Load[Node](io.MultiReader(bytes.NewReader(save(t, long))), heap, small) // of unknown length
	wantError(t, err, serialize.ErrLimit)
}

func TestDeepestValueFitsTheStack(t *testing.T) {
	root, most := boxed(uobject.NewHeap(), deepTree(50_000)), serialize.WithLimits(serialize.Limits{Nesting: 1 << 30})
	file := save(t, root, most)
	wantError(t, loadError(t, file), serialize.ErrLimit)
	root.V = &Tree{Left: root.V}
	wantError(t, serialize.Save(io.Discard, root, most), serialize.ErrLimit)
	got, _ := load[Box[*Tree]](t, file, most)
	holds(t, bytes.Equal(save(t, got, most), file), "it loads whole")
}

func TestSharedValuesCannotMakeASaveHuge(t *testing.T) {
	heap, text, diamond := uobject.NewHeap(), strings.Repeat("a", 1<<16), []Tree{}
	texts := map[int]string{}
	for i := range 1000 {
		texts[i] = text
	}
	for range 60 {
		diamond = []Tree{{Twigs: diamond}, {Twigs: diamond}}
	}
	for _, root := range []uobject.Any{boxed(heap, slices.Repeat([]string{text}, 1000)), boxed(heap, texts), boxed(heap, diamond)} {
		spent := allocated(func() {
			wantError(t, serialize.Save(io.Discard, root, serialize.WithLimits(serialize.Limits{Size: 1 << 20})), serialize.ErrLimit)
		})
		holds(t, spent < 16<<20, "it stops at the limit")
	}
}

// crafted returns a file of so many objects of one class, each with the same record.
func crafted(t testing.TB, chain []string, prop wire.Field, initial []byte, objects int, record ...byte) []byte {
	tables, header := wire.NewBuilder(), wire.Header{}
	tables.Class(wire.ClassEntry{Chain: append([]string{"marrow.Object"}, chain...), Props: []wire.Prop{{Field: prop, Owner: len(chain), Default: initial}}})
	body := tables.Finish(&header, objects, make([]byte, objects), bytes.Repeat(append(wire.AppendLen(nil, len(record)), record...), objects))
	var file bytes.Buffer
	same(t, wire.Write(&file, header, wire.Limits{}, body...), nil)
	return file.Bytes()
}

type Atlas struct {
	uobject.Object
	V []byte
}

var (
	_         = uclass.Register[Atlas]("test.Atlas", uobject.ObjectClass, uclass.Defaults(func(a *Atlas) { a.V = make([]byte, 1<<20) }))
	byteSlice = &wire.Type{Kind: wire.Slice, Elem: &wire.Type{Kind: wire.Uint, Bits: 8}}
)

func TestLargeDefaultTimesManyObjectsIsRefusedAtOnce(t *testing.T) {
	encoded := func(size int) []byte {
		return wire.NewBuilder().AppendValue(nil, wire.Value{Type: byteSlice, Data: make([]byte, size)})
	}
	prop, box := wire.Field{Name: "V", Type: byteSlice}, boxClass[[]byte]().Name()
	for whose, file := range map[string][]byte{
		"the program's":   crafted(t, []string{"test.Atlas"}, prop, encoded(1), 10_000),
		"the file's":      crafted(t, []string{box}, prop, encoded(1<<20), 10_000),
		"a placeholder's": crafted(t, []string{box, "mod.Absent"}, prop, encoded(1<<20), 10_000),
	} {
		spent := allocated(func() { wantError(t, loadError(t, file), serialize.ErrLimit, "Limits.Memory") })
		holds(t, spent < 32<<20, whose+" default is refused before it is copied")
	}
	const tag, null = 0, 0xc0
	got, _ := load[Box[[]byte]](t, crafted(t, []string{box}, prop, encoded(1<<20), 10_000, tag, null))
	holds(t, got.V == nil, "a default that no object has costs nothing")

	retypedDefault := crafted(t, []string{boxClass[string]().Name()}, prop, encoded(1), 10_000)
	_, report := load[Box[string]](t, retypedDefault, serialize.WithLimits(serialize.Limits{Memory: 3 << 20}))
	wantReport(t, report, "lost V 10000")
}

func TestLongChainOfTypesTakesLinearTime(t *testing.T) {
	chain := byteSlice
	for range 30_000 {
		chain = &wire.Type{Kind: wire.Slice, Elem: chain}
	}
	spent := allocated(func() {
		got, _ := load[uobject.Object](t, crafted(t, []string{"mod.Absent"}, wire.Field{Name: "V", Type: chain}, wire.AppendNil(nil), 1))
		save(t, got)
	})
	holds(t, spent < 256<<20, "types are not compared each with each")
}

func TestLoadsStayNearTheirBudget(t *testing.T) {
	const n = 20_000
	heap := uobject.NewHeap()
	names, turrets := node(heap, 0), node(heap, 0)
	for i := range n {
		names.Kids = append(names.Kids, named[Node](names, string(rune(0x4e00+i))))
	}
	for range n / 10 {
		turrets.Kids = append(turrets.Kids, &uobject.New[Turret](heap).Node)
	}
	for name, file := range map[string][]byte{
		"names":        save(t, names),
		"placeholders": unmod(save(t, turrets)),
		"small maps":   save(t, boxed(heap, slices.Repeat([]map[int8][15]int64{{1: {}}}, n/10))),
		"hooks":        save(t, boxed(heap, slices.Repeat([]Angle{{1, "a"}}, n))),
		"pointers":     save(t, boxed(heap, slices.Repeat([]any{&Vec{}, Vec{}}, n))),
		"empty slices": save(t, boxed(heap, make([]Tree, n))),
	} {
		needed := allocated(func() { load[uobject.Object](t, file) }) - int64(len(file))
		_, _, err := serialize.Load[uobject.Object](bytes.NewReader(file), uobject.NewHeap(), serialize.WithLimits(serialize.Limits{Memory: needed / 2}))
		if err == nil {
			t.Errorf("%s: a load of %d bytes passed a budget of half that", name, needed)
		}
		load[uobject.Object](t, file, serialize.WithLimits(serialize.Limits{Memory: 4 * needed}))
	}
}
