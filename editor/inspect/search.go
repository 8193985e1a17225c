package inspect

import (
	"bytes"
	"context"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/uobject/browse"
)

type searchRequest struct {
	Text   string // part of a name or of a class's name, a whole path, or "is:" and a class
	Offset uint32
	For    *place // if set, only what this reference can hold
}

func (in *Inspector) search(ctx context.Context, request searchRequest) (*listing, error) {
	found := &listing{Offset: int(request.Offset)}
	add := func(obj *uobject.Object) {
		if !found.count() {
			return
		}
		n := &node{link: in.link(obj)}
		if outer := obj.Outer(); outer != nil {
			n.In = outer.UObject().Path()
		}
		found.Nodes = append(found.Nodes, n)
	}
	q := query{verdicts: map[*uclass.Class]verdict{}}
	var atPath *uobject.Object
	err := in.onGame(ctx, func() error {
		text := strings.TrimSpace(request.Text)
		if name, isClass := strings.CutPrefix(text, "is:"); isClass {
			q.base = strings.TrimSpace(name)
		} else {
			q.text = bytes.ToLower([]byte(text))
		}
		if request.For != nil {
			_, view, err := in.peek(*request.For)
			if err != nil {
				return err
			}
			q.reference = view.Type
		}
		if atPath = uobject.Find[uobject.Object](in.heap, text); atPath != nil && q.verdict(atPath) != refused {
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

// query is a search under way.
type query struct {
	text      []byte // in lower case
	base      string
	reference *uclass.Type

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

func (q *query) matches(obj *uobject.Object) bool {
	if v := q.verdict(obj); v != byName {
		return v == matched
	}
	q.name = browse.AppendName(q.name[:0], obj)
	for i, c := range q.name { // bytes.ToLower would allocate for every object
		if c >= utf8.RuneSelf {
			return bytes.Contains(bytes.ToLower(q.name), q.text)
		} else if 'A' <= c && c <= 'Z' {
			q.name[i] += 'a' - 'A'
		}
	}
	return bytes.Contains(q.name, q.text)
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
	switch t := q.reference; {
	case t != nil && t.Class() != nil && !class.IsChildOf(t.Class()),
		t != nil && t.Kind() == uclass.KindInterface && !reflect.TypeOf(obj.Self()).Implements(t.GoType()):
		return refused
	case q.base != "":
		for _, ancestor := range class.BaseChain() {
			if strings.EqualFold(ancestor.Name(), q.base) {
				return matched
			}
		}
		return refused
	case strings.Contains(strings.ToLower(class.Name()), string(q.text)):
		return matched
	}
	return byName
}
