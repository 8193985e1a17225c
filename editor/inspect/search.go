package inspect

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/uobject/browse"
)

type searchRequest struct {
	Text   string // part of a name or of a class's name, a path or its end, or "is:" and a class
	Offset uint32
	For    *place // if set, only what this reference can hold
}

func (in *Inspector) search(ctx context.Context, request searchRequest) (*listing, error) {
	found := &listing{Offset: int(request.Offset)}
	add := func(obj *uobject.Object) {
		if !found.count() {
			return
		}
		found.Nodes = append(found.Nodes, &node{link: in.link(obj), In: outerPath(obj)})
	}
	q := query{verdicts: map[*uclass.Class]verdict{}}
	var atPath *uobject.Object
	err := in.onGame(ctx, func() error {
		text := strings.TrimSpace(request.Text)
		if name, isClass := strings.CutPrefix(text, "is:"); isClass {
			q.base = strings.TrimSpace(name)
		} else {
			q.text = bytes.ToLower([]byte(text))
			q.path = bytes.Split(q.text, []byte("."))
		}
		if request.For != nil {
			if err := q.limitTo(in, *request.For); err != nil {
				return err
			}
		}
		atPath = uobject.Find[uobject.Object](in.heap, text)
		if atPath != nil && q.verdict(atPath) != refused {
			add(atPath)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return found, in.scan(ctx, func(obj *uobject.Object) bool {
		if obj != atPath && q.matches(obj) {
			add(obj)
		}
		return !found.More
	})
}

// outerPath is the path of obj's outer, made without storing any automatic name.
func outerPath(obj *uobject.Object) string {
	var names []string
	for outer := obj.Outer(); outer != nil; outer = outer.UObject().Outer() {
		names = append(names, string(appendPathName(nil, outer)))
	}
	slices.Reverse(names)
	return strings.Join(names, ".")
}

// appendPathName appends obj's part of a path, which for an asset has its folders too.
func appendPathName(buffer []byte, obj uobject.Any) []byte {
	if h := core.HeaderOf(obj); h.Flags&core.Asset != 0 {
		return append(buffer, h.Name()...)
	}
	return browse.AppendName(buffer, obj)
}

// query is a search under way.
type query struct {
	text      []byte   // in lower case
	path      [][]byte // the text, split at its dots
	base      string
	reference *core.Type

	verdicts    map[*uclass.Class]verdict
	lastClass   *uclass.Class // neighbours are often of one class
	lastVerdict verdict
	name        []byte
}

// verdict is what an object's class alone says of a match.
type verdict uint8

const (
	unknown verdict = iota
	refused
	byName
	matched
)

// limitTo refuses the objects that the reference at a place can't hold.
func (q *query) limitTo(in *Inspector, reference place) error {
	obj, err := in.ids.find(reference.ID)
	if err != nil {
		return err
	}
	return visit(obj, reference.Path, false, func(p prop.Place) error {
		q.reference = p.Type
		return nil
	})
}

func (q *query) matches(obj *uobject.Object) bool {
	switch v := q.verdict(obj); {
	case v != byName:
		return v == matched
	case len(q.path) > 1:
		return q.endsPathOf(obj)
	}
	return bytes.Contains(q.lowerName(obj), q.text)
}

func (q *query) endsPathOf(obj uobject.Any) bool {
	for _, name := range slices.Backward(q.path) {
		if obj == nil || !isName(q.lowerName(obj), name) {
			return false
		}
		obj = obj.UObject().Outer()
	}
	return true
}

// isName reports whether typed is a part of a path, with or without an asset's folders.
func isName(part, typed []byte) bool {
	return bytes.Equal(part, typed) || bytes.Equal(part[bytes.LastIndexByte(part, '/')+1:], typed)
}

// lowerName returns obj's part of a path in lower case, which is good until the next call.
func (q *query) lowerName(obj uobject.Any) []byte {
	q.name = appendPathName(q.name[:0], obj)
	for i, c := range q.name { // bytes.ToLower would allocate for every object
		if c >= utf8.RuneSelf {
			return bytes.ToLower(q.name)
		}
		if 'A' <= c && c <= 'Z' {
			q.name[i] += 'a' - 'A'
		}
	}
	return q.name
}

func (q *query) verdict(obj *uobject.Object) verdict {
	if class := obj.Class(); class != q.lastClass {
		if q.verdicts[class] == unknown {
			q.verdicts[class] = q.judge(obj)
		}
		q.lastClass, q.lastVerdict = class, q.verdicts[class]
	}
	return q.lastVerdict
}

func (q *query) judge(obj *uobject.Object) verdict {
	class := obj.Class()
	switch {
	case q.reference != nil && !q.reference.Admits(handle.Class(class)):
		return refused
	case q.base != "":
		isBase := func(ancestor *uclass.Class) bool { return isClassNamed(obj.Heap(), ancestor, q.base) }
		if slices.ContainsFunc(class.BaseChain(), isBase) {
			return matched
		}
		return refused
	case strings.Contains(strings.ToLower(class.Name()), string(q.text)):
		return matched
	}
	return byName
}

// isClassNamed takes a class's key, or a placeholder's name while no class has taken it.
func isClassNamed(heap *uobject.Heap, class *uclass.Class, name string) bool {
	if strings.EqualFold(classKey(class), name) {
		return true
	}
	return strings.EqualFold(class.Name(), name) && heap.FindClass(class.Name()) == nil
}
