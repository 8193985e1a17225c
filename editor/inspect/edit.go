package inspect

import (
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/marrow/marrow/editor/undo"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/uobject/browse"
)

// place is a property of an object, or a part of one.
type place struct {
	ID   objectID
	Path string
}

func (in *Inspector) peek(p place) (*uobject.Object, browse.View, error) {
	obj, err := in.ids.find(p.ID)
	if err != nil {
		return nil, browse.View{}, err
	}
	view, err := browse.Peek(obj, p.Path)
	if err == nil && view.Holder.UObject() != obj {
		err = fmt.Errorf("%s is in another object", p.Path)
	}
	return obj, view, err
}

type editRequest struct {
	place
	Action string   // set, link, clear, add or remove
	Text   string   // set: the value; add to a map: the key; remove: the element's step, as "[3]"
	Quoted bool     // set: Text is in Go's syntax
	Target objectID // link
	Start  string   // add: the new number, if 0 is out of range
}

// edit makes every change through uobject.Set, which keeps to readonly, min and max.
func (in *Inspector) edit(request editRequest) error {
	obj, view, err := in.peek(request.place)
	if err != nil {
		return err
	}
	v, path, verb := value{view.Value, view.Type}.unwrap(true), request.Path, "Set"
	var next any
	switch request.Action {
	case "set":
		next, err = in.parse(v.t, request.Text, request.Quoted)
	case "link":
		var target *uobject.Object
		if target, err = in.ids.find(request.Target); err == nil {
			next = target.Self()
		}
	case "clear":
		verb = "Clear"
	case "add":
		verb = "Add to"
		path, next, err = withElement(obj, v, request)
	case "remove":
		verb = "Remove from"
		next, err = in.withoutElement(v, request.Text)
	default:
		err = fmt.Errorf("no action %q", request.Action)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", request.Path, err)
	}
	var refusal error
	err = in.steps().Do(fmt.Sprintf("%s %s of %s", verb, cut(request.Path, maxSummary), obj.Name()), func(tx *undo.Transaction) error {
		tx.Modify(obj, strings.TrimSpace(path[:strings.IndexAny(path+".", ".[")]))
		refusal = uobject.Set(obj, path, next)
		return refusal
	})
	return cmp.Or(refusal, err) // which names the property already
}

func (in *Inspector) delete(request objectRequest) error {
	obj, err := in.ids.find(request.ID)
	if err != nil {
		return err
	}
	if obj.Class().Name() == "marrow.UndoHistory" {
		return errors.New("an undo history can't be deleted, since that could not be undone; clear it instead")
	}
	return in.steps().Do("Delete "+obj.Name(), func(tx *undo.Transaction) error {
		tx.Delete(obj)
		return nil
	})
}

// parse reads what value.text writes.
func (in *Inspector) parse(t *uclass.Type, text string, quoted bool) (parsed any, err error) {
	if quoted {
		if text, err = strconv.Unquote(strings.TrimSpace(text)); err != nil {
			return nil, errors.New(`want a text in double quotes, with Go's escapes such as \n`)
		}
	}
	v, trimmed := reflect.New(t.GoType()).Elem(), strings.TrimSpace(text)
	switch t.Kind() {
	case uclass.KindString:
		v.SetString(text)
	case uclass.KindSoft:
		return trimmed, nil
	case uclass.KindClass:
		if class := in.heap.FindClass(trimmed); class != nil || trimmed == "" {
			return class, nil
		}
		return nil, fmt.Errorf("there is no class %q", text)
	case uclass.KindEnum:
		n, found := t.Enum().Value(trimmed)
		if !found {
			return nil, fmt.Errorf("%s has no member %q", t, text)
		}
		v = reflect.ValueOf(n).Convert(t.GoType())
	case uclass.KindMarshaled:
		unmarshaler, can := v.Addr().Interface().(encoding.TextUnmarshaler)
		if !can {
			return nil, fmt.Errorf("a value of type %s can't be read from text", t)
		}
		err = unmarshaler.UnmarshalText([]byte(text))
	default:
		if v, err = parseNumber(t, trimmed); errors.Is(err, strconv.ErrRange) {
			return nil, fmt.Errorf("%s does not fit %s", cut(trimmed, maxSummary), t)
		} else if err != nil {
			return nil, fmt.Errorf("want %s, got %q", t, cut(text, maxSummary))
		}
		v = v.Convert(t.GoType())
	}
	return v.Interface(), err
}

func parseNumber(t *uclass.Type, text string) (reflect.Value, error) {
	switch t.Kind() {
	case uclass.KindBool:
		truth, err := strconv.ParseBool(text)
		return reflect.ValueOf(truth), err
	case uclass.KindInt:
		n, err := strconv.ParseInt(text, 10, t.GoType().Bits())
		return reflect.ValueOf(n), err
	case uclass.KindUint:
		n, err := strconv.ParseUint(text, 10, t.GoType().Bits())
		return reflect.ValueOf(n), err
	case uclass.KindFloat:
		n, err := strconv.ParseFloat(text, t.GoType().Bits())
		return reflect.ValueOf(n), err
	}
	return reflect.Value{}, strconv.ErrSyntax
}

// withElement returns what to set, and where, to give v one more element. A
// list repeats its last one.
func withElement(obj *uobject.Object, v value, request editRequest) (string, any, error) {
	if !v.is(uclass.KindPointer, uclass.KindSlice, uclass.KindBytes, uclass.KindMap) {
		return "", nil, fmt.Errorf("nothing can be added to a value of type %s", v.t)
	}
	path, key, added := request.Path, request.Text, reflect.New(v.Type().Elem()).Elem()
	startInRange(value{added, v.t.Elem()}, request.Start)
	switch {
	case v.is(uclass.KindPointer):
		return path, added.Addr().Interface(), nil
	case v.is(uclass.KindSlice, uclass.KindBytes):
		if v.Len() > 0 {
			added = v.Index(v.Len() - 1)
		}
		return path, withoutInvalid(reflect.Append(v.Slice3(0, v.Len(), v.Len()), added), v.t), nil
	}
	path += "[" + strconv.Quote(key) + "]"
	if _, err := browse.Peek(obj, path); err == nil {
		return "", nil, fmt.Errorf("it has the key %q already", key)
	}
	return path, added.Interface(), nil
}

// startInRange gives the numbers of a new value start, and those in a struct the bound nearest to 0.
func startInRange(v value, start string) {
	switch {
	case v.is(uclass.KindStruct):
		for _, p := range v.t.Properties() {
			low, high := p.Range()
			startInRange(v.field(p), boundText(min(max(0, low), high)))
		}
	case v.is(uclass.KindArray):
		for i := range v.Len() {
			startInRange(v.index(i), start)
		}
	default:
		if n, err := parseNumber(v.t, start); err == nil {
			v.Set(n.Convert(v.Type()))
		}
	}
}

// withoutElement returns a shallow copy of a slice or map that lacks one element.
func (in *Inspector) withoutElement(v value, step string) (any, error) {
	switch {
	case v.is(uclass.KindSlice, uclass.KindBytes):
		if i, err := strconv.Atoi(strings.Trim(step, "[]")); err == nil && i >= 0 && i < v.Len() {
			rest := reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v.Slice(0, i))
			return withoutInvalid(reflect.AppendSlice(rest, v.Slice(i+1, v.Len())), v.t), nil
		}
	case v.is(uclass.KindMap):
		rest := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, element := range v.Seq2() {
			if own, ok := in.keyStep(value{key, v.t.Key()}); !ok || own != step {
				rest.SetMapIndex(key, element)
			}
		}
		if rest.Len() < v.Len() {
			return rest.Interface(), nil
		}
	}
	return nil, fmt.Errorf("it has no element %s to remove", step)
}

// withoutInvalid clears a new list's references to deleted and destroyed
// objects, which uobject.Set would refuse.
func withoutInvalid(list reflect.Value, t *uclass.Type) any {
	for i := range list.Len() {
		if element := (value{list, t}).index(i); element.isReference() && !uobject.IsValid(element.target()) {
			element.SetZero()
		}
	}
	return list.Interface()
}
