package inspect

import (
	"container/heap"
	"context"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/uclass"
)

// keyPage is one page of a map's keys, in order.
type keyPage struct {
	entries *reflect.MapIter
	offset  int
	first   firstKeys // those up to the page's end
	keys    []mem.Addr
}

func newKeyPage(m value, offset int) *keyPage {
	// Interface takes the map out of its place, which the game may refill.
	entries := reflect.ValueOf(m.reflected().Interface()).MapRange()
	return &keyPage{entries: entries, offset: offset, first: firstKeys{t: m.t.Key}}
}

// fill reads the keys across frames, which Go allows even if the game changes the map meanwhile.
func (p *keyPage) fill(ctx context.Context, in *Inspector) error {
	wanted := p.offset + pageSize
	p.first.keys = make([]mem.Addr, 0, wanted)
	key := p.first.t.New()
	return in.acrossFrames(ctx, func() bool {
		for range stepSize {
			if !p.entries.Next() {
				p.keys = p.first.takeFrom(p.offset)
				return false
			}
			p.first.t.Value(key).SetIterKey(p.entries)
			p.first.offer(key, wanted)
		}
		return true
	})
}

// firstKeys is a [heap.Interface] with the last key in the order on top.
type firstKeys struct {
	t    *core.Type
	keys []mem.Addr
}

func (f *firstKeys) isAfter(a, b mem.Addr) bool { return prop.KeyOrder{}.Compare(f.t, a, b) > 0 }

func (f *firstKeys) Len() int           { return len(f.keys) }
func (f *firstKeys) Less(i, j int) bool { return f.isAfter(f.keys[i], f.keys[j]) }
func (f *firstKeys) Swap(i, j int)      { f.keys[i], f.keys[j] = f.keys[j], f.keys[i] }
func (f *firstKeys) Push(key any)       { f.keys = append(f.keys, key.(mem.Addr)) }

func (f *firstKeys) Pop() any {
	last := f.keys[len(f.keys)-1]
	f.keys = f.keys[:len(f.keys)-1]
	return last
}

// offer keeps a copy of key if it is among the first n so far.
func (f *firstKeys) offer(key mem.Addr, n int) {
	if len(f.keys) < n {
		heap.Push(f, f.t.Box(f.t.Value(key)))
	} else if f.isAfter(f.keys[0], key) {
		f.t.Set(f.keys[0], key)
		heap.Fix(f, 0)
	}
}

// takeFrom removes the keys from an offset on, and returns them in order.
func (f *firstKeys) takeFrom(offset int) (keys []mem.Addr) {
	for len(f.keys) > offset {
		keys = append(keys, heap.Pop(f).(mem.Addr))
	}
	slices.Reverse(keys)
	return keys
}

// keyStep returns a key as the page's paths have it: in quotes, unless it is a
// plain number or a bool. It reports false if that text does not lead back to the key.
func keyStep(in *core.Heap, key value) (step string, ok bool) {
	text := prop.KeyText(in, key.t, key.at)
	if key.is(uclass.KindEnum) {
		text, _ = key.text()
	} else if strings.HasPrefix(text, `"`) {
		text, _ = strconv.Unquote(text)
	}
	if len(text) > maxText {
		return "", false
	}
	again, err := prop.ParseKey(in, key.t, text)
	if err != nil || !key.t.Value(again).Equal(key.reflected()) {
		return "", false
	}
	if !key.is(uclass.KindBool, uclass.KindInt, uclass.KindUint, uclass.KindFloat) {
		text = strconv.Quote(text)
	}
	return "[" + text + "]", true
}
