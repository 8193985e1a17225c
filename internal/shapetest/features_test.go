package shapetest

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"github.com/marrow/marrow/editor/undo"
	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/script"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

func register[T any](place, shape string) *uclass.Class {
	return uclass.Register[T](place+"/"+strings.ReplaceAll(shape, " ", ""), uobject.ObjectClass)
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// placed is a shape in a class's property V, and what the rule says of it there.
type placed[V any] struct {
	shape[V]
	class          *uclass.Class
	entered, saved bool
}

func (p placed[V]) features() map[string]func(*testing.T) {
	return map[string]func(*testing.T){
		"trace": p.trace, "save": p.save, "duplicate": p.duplicate, "undo": p.undo, "Set": p.set, "Lua": p.lua,
	}
}

func valueIn[V any](holder uobject.Any) *V {
	return reflect.ValueOf(holder.UObject().Self()).Elem().FieldByName("V").Addr().Interface().(*V)
}

func (p placed[V]) isEmpty(holder uobject.Any) bool {
	return reflect.ValueOf(valueIn[V](holder)).Elem().IsZero()
}

func (p placed[V]) itemIn(holder uobject.Any) *Item { return p.unwrap(*valueIn[V](holder)) }

func (p placed[V]) newHolder(heap *uobject.Heap) uobject.Any {
	holder := must(uobject.NewOf(p.class, heap))
	heap.AddRoot(holder)
	return holder
}

// world returns a rooted holder, whose value holds an item inside it.
func (p placed[V]) world() (*uobject.Heap, uobject.Any, *Item) {
	heap := uobject.NewHeap()
	holder := p.newHolder(heap)
	item := uobject.New[Item](holder)
	item.Power = 7
	*valueIn[V](holder) = p.wrap(item)
	return heap, holder, item
}

func wantAlive(t *testing.T, heap *uobject.Heap, item *Item, want bool) {
	t.Helper()
	if stats := gc.New(heap).Collect(); stats.Err != nil || uobject.IsValid(item) != want {
		t.Fatalf("the item should live: %v; %v", want, stats)
	}
}

func (p placed[V]) trace(t *testing.T) {
	heap, holder, item := p.world()
	wantAlive(t, heap, item, p.entered)
	if !p.entered {
		return
	}
	path := gc.References(holder)[0].Path
	isPrivate := strings.Contains(path, ".root")
	if got, err := uobject.Get(holder, path); !p.inKey && !isPrivate && got != any(item) {
		t.Errorf("Get of %s gave %v, %v", path, got, err)
	}
	uobject.Destroy(item)
	gc.New(heap).Collect()
	if p.itemIn(holder) != nil {
		t.Error("the dead item is still there")
	}
}

// wantOwnItem checks the result of a load or a duplication.
func (p placed[V]) wantOwnItem(t *testing.T, copied uobject.Any) {
	t.Helper()
	if !p.saved {
		if !p.isEmpty(copied) {
			t.Error("it did not start afresh")
		}
		return
	}
	if item := p.itemIn(copied); item.Power != 7 || item.Outer().UObject() != copied.UObject() {
		t.Errorf("it holds %s, of power %d", item.Path(), item.Power)
	}
}

func (p placed[V]) save(t *testing.T) {
	heap, holder, _ := p.world()
	var file bytes.Buffer
	check(serialize.Save(&file, holder))
	loaded, _, err := serialize.Load[uobject.Object](&file, heap)
	check(err)
	p.wantOwnItem(t, loaded)
}

func (p placed[V]) duplicate(t *testing.T) {
	heap, holder, _ := p.world()
	p.wantOwnItem(t, must(uobject.Duplicate(holder.UObject(), heap)))
}

func (p placed[V]) undo(t *testing.T) {
	heap, holder, item := p.world()
	history := undo.New(heap, 1)
	check(history.Do("Clear", func(tx *undo.Transaction) error {
		tx.Modify(holder)
		*valueIn[V](holder) = *new(V)
		return nil
	}))
	wantAlive(t, heap, item, p.entered)
	if kind := reflect.TypeFor[V]().Kind(); p.class.Property("V").Flags()&uclass.Shared != 0 && (kind == reflect.Struct || kind == reflect.Array) {
		if err := history.Undo(); err != undo.ErrNoStep { // another goroutine may be writing to it
			t.Errorf("a shared value was recorded: %v", err)
		}
		return
	}
	check(history.Undo())
	if p.itemIn(holder) != item {
		t.Error("the item did not come back")
	}
}

// wantCopy checks that a second holder got the item, in a value of its own if that is entered.
func (p placed[V]) wantCopy(t *testing.T, first, second uobject.Any, item *Item) {
	t.Helper()
	if p.itemIn(second) != item {
		t.Fatal("the item is not there")
	}
	a, b := reflect.ValueOf(*valueIn[V](first)), reflect.ValueOf(*valueIn[V](second))
	if a.Kind() == reflect.Pointer && a.Type() != reflect.TypeOf(item) && a.Equal(b) == p.entered {
		t.Errorf("the pointer is shared: %v", a.Equal(b))
	}
	*valueIn[V](first) = *new(V)
	wantAlive(t, item.Heap(), item, p.entered)
}

func (p placed[V]) set(t *testing.T) {
	heap, first, item := p.world()
	second := p.newHolder(heap)
	check(uobject.Set(second, "V", must(uobject.Get(first, "V"))))
	p.wantCopy(t, first, second, item)
}

func (p placed[V]) lua(t *testing.T) {
	heap, first, item := p.world()
	second, vm := p.newHolder(heap), must(script.New(heap))
	check(vm.Run("copy", "function assign(to, from) to.V = from.V end"))
	must(vm.Call("assign", second, first))
	p.wantCopy(t, first, second, item)

	// A global is like a field that is not saved.
	item = uobject.New[Item](heap)
	check(vm.Set("global", p.wrap(item)))
	wantAlive(t, heap, item, !p.service)
}

func TestSetAndLuaRefuseWhatASaveCannotHold(t *testing.T) {
	type Inner struct{ Any any }
	type Holder struct {
		uobject.Object
		Any    any
		List   []any
		Inner  *Inner
		Values map[string]any
		Loose  any `uprop:"transient"`
	}
	if uclass.Of[Holder]() == nil {
		register[Holder]("Refusing", "any")
	}
	heap := uobject.NewHeap()
	holder, vm := uobject.New[Holder](heap), must(script.New(heap))
	check(vm.Set("holder", holder))
	for path, c := range map[string]struct {
		value any
		lua   string
	}{
		"Any": {42, "42"}, "List": {[]any{"a"}, `{"a"}`}, "Inner": {Inner{true}, "{Any = true}"}, "Values": {map[string]any{"a": 1}, "{a = 1}"},
	} {
		for _, err := range []error{uobject.Set(holder, path, c.value), vm.Run("set", "holder."+path+" = "+c.lua)} {
			if err == nil || !strings.Contains(err.Error(), "which a save can hold") {
				t.Errorf("%s: got %v", path, err)
			}
		}
	}
	check(uobject.Set(holder, "Any", Slot{}))
	check(uobject.Set(holder, "Loose", 42))
	check(serialize.Save(new(bytes.Buffer), holder))
}
