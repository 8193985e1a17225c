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
	if added.isDeadReference() {
		return e.appendElement(nil)
	}
	return e.appendElement(added.reflected().Interface())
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
func (e *edit) appendElement(element any) error {
	list := valueAt(e.at).unwrap()
	added := list.element(list.t.Elem.New())
	outside := prop.Place{Type: added.t, Addr: added.at, Reach: added.reach, Holder: e.at.Holder, Field: e.at.Field, Added: true}
	if err := outside.Store(element); err != nil {
		return err
	}
	return e.replaceElements(list.len(), list.len(), added.reflected())
}

func (e *edit) remove() error {
	v := valueAt(e.at).unwrap()
	inside := strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(e.Text, "["), "]"))
	if v.isSlice() {
		if i, err := strconv.Atoi(inside); err == nil && i >= 0 && i < v.len() {
			return e.replaceElements(i, i+1)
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

// longSlice is the most elements that an addition or a removal reads one by one.
const longSlice = 1000

// replaceElements gives the slice a new array, since the game may share the old one.
func (e *edit) replaceElements(from, to int, with ...reflect.Value) error {
	isShort := valueAt(e.at).unwrap().len() <= longSlice
	if isShort {
		e.tx.Modify(e.obj, e.Path)
	} else {
		e.tx.Modify(e.obj, fmt.Sprintf("%s[%d:%d]", e.Path, from, to))
	}
	return visit(e.obj, e.Path, true, func(p prop.Place) error {
		list := valueAt(p).unwrap()
		old := list.reflected()
		next := reflect.MakeSlice(old.Type(), 0, old.Len()-(to-from)+len(with))
		next = reflect.AppendSlice(next, old.Slice(0, from))
		next = reflect.Append(next, with...)
		next = reflect.AppendSlice(next, old.Slice(to, old.Len()))
		if isShort {
			value{t: list.t, at: list.t.Box(next)}.clearDeadReferences()
		}
		list.set(next)
		return nil
	})
}

func (v value) isDeadReference() bool { return v.isReference() && !uobject.IsValid(v.target()) }

// clearDeadReferences sets a list's references to deleted and destroyed objects to nil, as a collection will.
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
