package serialize_test

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sort"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

// A Plot has defaults that cost something to load, and a Field has a PostInit, which makes a load read them all.
type (
	Plot struct {
		uobject.Object
		Rows []string
		Aim  Angle
	}
	Field struct{ Plot }
)

func (*Field) PostInit() {}

var (
	plotClass = uclass.Register[Plot]("test.Plot", uobject.ObjectClass, uclass.Defaults(func(p *Plot) { p.Rows = slices.Repeat([]string{"barley"}, 40) }))
	_         = uclass.Register[Field]("test.Field", plotClass)
)

func TestWhatSavesUnderAMemoryLimitLoadsUnderIt(t *testing.T) {
	const n = 2000
	heap := uobject.NewHeap()
	objects := func(make func(i int) uobject.Any) uobject.Any {
		var all []uobject.Any
		for i := range n {
			all = append(all, make(i))
		}
		return boxed(heap, all)
	}
	far := objects(func(i int) uobject.Any { return named[Node](heap, "Far"+strconv.Itoa(i)) })
	bell := node(heap, 0)
	for range n {
		bell.Kids = append(bell.Kids, node(heap, 1))
		same(t, bell.Rang.BindFunction(bell.Kids[len(bell.Kids)-1], "Hear"), nil)
	}
	for name, c := range map[string]struct {
		root uobject.Any
		with serialize.Option
	}{
		"empty strings": {root: boxed(heap, make([]string, 16*n))},
		"strings":       {root: boxed(heap, slices.Repeat([]string{strings.Repeat("a", 300)}, n))},
		"compressed":    {boxed(heap, make([]byte, 300*n)), serialize.Compress()},
		"metadata":      {node(heap, 0), serialize.WithMetadata("picture", make([]byte, 300*n))},
		"arrays":        {root: boxed(heap, make([][8]string, n))},
		"maps":          {root: boxed(heap, slices.Repeat([]map[int8][15]int64{{1: {}}}, n/4))},
		"hooks":         {root: boxed(heap, slices.Repeat([]Angle{{1, "a"}}, n))},
		"hooks in maps": {root: boxed(heap, slices.Repeat([]map[int]Angle{{1: {}, 2: {}}}, n/4))},
		"interfaces":    {root: boxed(heap, slices.Repeat([]any{&Vec{}, Vec{}, Angle{}}, n))},
		"pointers":      {root: boxed(heap, slices.Repeat([]*Tree{{}}, 4*n))},
		"marshalers":    {root: boxed(heap, make([]time.Time, 4*n))},
		"classes":       {root: boxed(heap, slices.Repeat([]*uclass.Class{NodeClass}, 16*n))},
		"events":        {root: bell},
		"names":         {root: far},
		"imports":       {far, serialize.InnerOnly()},
		"object hooks":  {root: objects(func(int) uobject.Any { return uobject.New[Turret](heap) })},
		"defaults":      {root: objects(func(int) uobject.Any { return uobject.New[Plot](heap) })},
		"PostInit":      {root: objects(func(int) uobject.Any { return uobject.New[Field](heap) })},
	} {
		file := save(t, c.root, c.with)
		within := func(limit int) serialize.Option { return serialize.WithLimits(serialize.Limits{Memory: int64(limit)}) }
		loads := func(limit int) bool {
			into := uobject.NewHeap()
			if name == "imports" {
				into = heap
			}
			_, _, err := serialize.Load[uobject.Object](bytes.NewReader(file), into, within(limit))
			return !errors.Is(err, serialize.ErrLimit)
		}
		const step = 32 << 10
		least := step * (1 + sort.Search(255, func(i int) bool { return serialize.Save(io.Discard, c.root, c.with, within(step*(i+1))) == nil }))
		if !loads(least) {
			t.Errorf("%s: it saves under a limit of %d, and does not load", name, least)
		}
		if loads(least * 2 / 3) {
			t.Errorf("%s: it needs a limit of %d to save, and far less to load", name, least)
		}
	}
}
