package inspect

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

// add fills a nil pointer, or gives a slice or a map one more element.
func (e *edit) add() error {
	v := valueAt(e.at).unwrap()
	if !v.isSlice() && !v.is(uclass.KindPointer, uclass.KindMap) {
		return fmt.Errorf("nothing can be added to a value of type %s", v.t)
	}
	added := v.element(v.t.Elem.New())
	startInRange(added, cmp.Or(e.Start, nearestToZero(e.at.Field)))
	switch {
	case v.is(uclass.KindPointer):
		return e.store(e.Path, added.t.Pointer(added.at))
	case v.is(uclass.KindMap):
		return e.addEntry(v, added)
	case v.len() > 0:
		added = v.index(v.len() - 1)
	}
	return e.appendElement(added)
}

func nearestToZero(f *core.Field) string {
	low, high := f.Bounds()
	return boundText(f.Type, min(max(0, low), high))
}

// startInRange gives the numbers of a new value start, and those in a struct the bound nearest to 0.
func startInRange(v value, start string) {
	switch {
	case v.is(uclass.KindStruct):
		for _, f := range v.t.Props {
			startInRange(v.field(f), nearestToZero(f))
		}
	case v.is(uclass.KindArray):
		for i := range v.len() {
			startInRange(v.index(i), start)
		}
	case v.t.IsNumber():
		if n, err := parseNumber(v.t, start); err == nil {
			v.set(reflect.ValueOf(n).Convert(v.t.Go))
		}
	}
}

func (e *edit) addEntry(m, added value) error {
	key := e.Text
	if !e.Quoted && strings.TrimSpace(key) == "" {
		return errors.New(`type the new key first; an empty one is ""`)
	}
	if isDuration(m.t.Key) {
		duration, err := parse(e.at.Holder.Heap, m.t.Key, key)
		if err != nil {
			return err
		}
		key = prop.KeyText(nil, m.t.Key, duration)
	}
	path := e.Path + "[" + strconv.Quote(key) + "]"
	if e.has(path) {
		return fmt.Errorf("it has the key %q already", e.Text)
	}
	return e.store(path, added.reflected().Interface())
}

func (e *edit) has(path string) bool {
	return visit(e.obj, path, false, func(prop.Place) error { return nil }) == nil
}

// appendElement checks only the new element: the others are the game's business.
func (e *edit) appendElement(added value) error {
	copied := prop.Place{Type: added.t, Addr: added.t.New(), Reach: added.reach, Holder: e.at.Holder, Field: e.at.Field, Added: true}
	if !added.isDeadReference() {
		if err := copied.Store(added.reflected().Interface()); err != nil {
			return err
		}
	}
	return e.replaceSlice(func(old reflect.Value) reflect.Value {
		longer := reflect.MakeSlice(old.Type(), old.Len()+1, old.Len()+1)
		reflect.Copy(longer, old)
		longer.Index(old.Len()).Set(added.t.Value(copied.Addr))
		return longer
	})
}

func (e *edit) remove() error {
	v := valueAt(e.at).unwrap()
	inside := strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(e.Text, "["), "]"))
	if v.isSlice() {
		if i, err := strconv.Atoi(inside); err == nil && i >= 0 && i < v.len() {
			return e.removeElement(i)
		}
	}
	if v.is(uclass.KindMap) {
		if unquoted, err := strconv.Unquote(inside); err == nil {
			inside = unquoted
		}
		key, err := prop.ParseKey(e.at.Holder.Heap, v.t.Key, inside)
		if err == nil && v.reflected().MapIndex(v.t.Key.Value(key)).IsValid() {
			e.tx.Modify(e.obj, e.Path+"["+strconv.Quote(inside)+"]")
			v.reflected().SetMapIndex(v.t.Key.Value(key), reflect.Value{})
			return nil
		}
	}
	return fmt.Errorf("it has no element %s to remove", cut(e.Text, maxSummary))
}

func (e *edit) removeElement(i int) error {
	return e.replaceSlice(func(old reflect.Value) reflect.Value {
		shorter := reflect.MakeSlice(old.Type(), old.Len()-1, old.Len()-1)
		reflect.Copy(shorter, old.Slice(0, i))
		reflect.Copy(shorter.Slice(i, shorter.Len()), old.Slice(i+1, old.Len()))
		return shorter
	})
}

// replaceSlice stores what change makes of the slice. That is a new array, since the game may share the old.
func (e *edit) replaceSlice(change func(old reflect.Value) reflect.Value) error {
	e.tx.Modify(e.obj, e.Path)
	return visit(e.obj, e.Path, true, func(p prop.Place) error {
		list := valueAt(p).unwrap()
		next := value{t: list.t, at: list.t.Box(change(list.reflected()))}
		next.clearDeadReferences()
		list.set(next.reflected())
		return nil
	})
}

func (v value) isDeadReference() bool { return v.isReference() && !uobject.IsValid(v.target()) }

// clearDeadReferences sets a list's references to deleted and destroyed objects to nil.
func (v value) clearDeadReferences() {
	if v.t.Elem.Kind != core.Object && v.t.Elem.Kind != core.Interface {
		return
	}
	first, n := v.t.Elements(v.at)
	for i := range n {
		at := v.t.Elem.Index(first, i)
		if h := v.t.Elem.Held(at); h != nil && !h.IsValid() {
			v.t.Elem.Value(at).SetZero()
		}
	}
}
