package inspect

import (
	"context"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/uobject/browse"
)

type detailsRequest struct {
	ID   objectID
	Open map[string]uint32 // each open path's offset
}

type detailsReply struct {
	link
	Outers []link `json:"outers,omitzero"` // from the top down
	Rows   []*row `json:"rows,omitzero"`
}

// row is a property or a part of one. Numbers travel as text, to stay exact.
type row struct {
	propertyInfo
	Path      string   `json:"path"`
	Kind      string   `json:"kind"` // a uclass.Kind, "reference", or "quoted" for a text in Go's syntax
	Text      string   `json:"text"`
	Choices   []string `json:"choices,omitzero"`
	Target    link     `json:"target,omitzero"`
	Locked    bool     `json:"locked,omitzero"`
	Clearable bool     `json:"clearable,omitzero"` // it can be made nil
	Removable bool     `json:"removable,omitzero"` // from its slice or map
	Total     int      `json:"total,omitzero"`     // its parts
	Offset    int      `json:"offset,omitzero"`
	Rows      []*row   `json:"rows,omitzero"` // a page of its parts, if it is open
}

// details builds the rows anew until it has the keys of every open map.
func (in *Inspector) details(ctx context.Context, request detailsRequest) (reply detailsReply, err error) {
	b := rowBuilder{in: in, open: request.Open, keyPages: map[string]*keyPage{}}
	for {
		b.unfilled = nil
		err = in.onGame(ctx, func() (err error) {
			reply, err = b.object(request.ID)
			return err
		})
		for i := 0; i < len(b.unfilled) && err == nil; i++ {
			err = b.unfilled[i].fill(ctx, in)
		}
		if err != nil || len(b.unfilled) == 0 {
			return reply, err
		}
	}
}

type rowBuilder struct {
	in       *Inspector
	obj      *uobject.Object
	open     map[string]uint32
	keyPages map[string]*keyPage // by path
	unfilled []*keyPage
}

func (b *rowBuilder) object(id objectID) (reply detailsReply, err error) {
	obj, err := b.in.ids.find(id)
	if err != nil {
		return reply, err
	}
	b.obj, reply.link = obj, b.in.link(obj)
	for outer := obj.Outer(); outer != nil; outer = outer.UObject().Outer() {
		reply.Outers = append(reply.Outers, b.in.link(outer))
	}
	slices.Reverse(reply.Outers)
	for _, p := range obj.Class().Properties() {
		view, err := browse.Peek(obj, p.Name())
		if err != nil {
			return reply, err
		}
		reply.Rows = append(reply.Rows, b.row(describeProperty(p), p.Name(), value{view.Value, view.Type}, p.Flags()))
	}
	return reply, nil
}

// row describes v. The flags are those of all the properties on its path.
func (b *rowBuilder) row(info propertyInfo, path string, v value, flags uclass.Flags) *row {
	saved, declared := flags&uclass.Transient == 0, v
	info.Type = declared.t.String()
	if flags&uclass.Untraced != 0 { // it may belong to another goroutine, and no undo records it
		return &row{propertyInfo: info, Path: path, Kind: "opaque", Text: "(untraced)", Locked: true}
	}
	v = v.unwrap(saved)
	r := &row{propertyInfo: info, Path: path, Kind: v.t.Kind().String(), Locked: flags&uclass.ReadOnly != 0}
	r.Clearable = declared.is(uclass.KindPointer, uclass.KindInterface) && !declared.IsNil() && !v.is(uclass.KindPointer)
	if declared.is(uclass.KindInterface) && !v.isReference() {
		r.Type = v.t.String()
	}
	switch text, isText := v.text(); {
	case isText:
		b.editor(r, v, text)
	case v.isReference():
		if r.Kind = "reference"; v.target() != nil {
			r.Target, r.Clearable = b.in.link(v.target()), true
		}
	default:
		r.Text = b.in.summary(v, saved, 2)
		b.parts(r, v, flags)
	}
	return r
}

func (b *rowBuilder) editor(r *row, v value, text string) {
	r.Text = cut(text, maxText)
	r.Locked = r.Locked || len(text) > maxText
	switch {
	case v.is(uclass.KindEnum):
		r.Choices = v.t.Enum().Members()
	case v.is(uclass.KindClass):
		r.Choices = []string{""}
		for _, class := range b.in.heap.Classes() {
			r.Choices = append(r.Choices, class.Name())
		}
	case !utf8.ValidString(r.Text) || strings.ContainsFunc(r.Text, unicode.IsControl): // an input box would lose these
		r.Kind, r.Text = "quoted", strconv.Quote(r.Text)
	}
}

// parts counts the parts of v, and adds a page of them to r if it is open.
func (b *rowBuilder) parts(r *row, v value, flags uclass.Flags) {
	switch {
	case v.is(uclass.KindStruct):
		r.Total = len(v.t.Properties())
	case v.isList(), v.is(uclass.KindMap):
		r.Total = v.Len()
	case !v.is(uclass.KindPointer) || !v.IsNil():
		r.Kind, r.Locked = "opaque", true
	}
	offset, open := b.open[r.Path]
	if !open || r.Total == 0 {
		return
	}
	r.Offset = int(min(uint64(offset), uint64((r.Total-1)/pageSize*pageSize)))
	end := min(r.Offset+pageSize, r.Total)
	switch {
	case v.is(uclass.KindStruct):
		for _, p := range v.t.Properties()[r.Offset:end] {
			r.Rows = append(r.Rows, b.row(describeProperty(p), r.Path+"."+p.Name(), v.field(p), flags|p.Flags()))
		}
	case v.isList():
		for i := r.Offset; i < end; i++ {
			index := strconv.Itoa(i)
			b.element(r, index, "["+index+"]", v.index(i), flags)
		}
	default:
		b.entries(r, v, flags)
	}
}

func (b *rowBuilder) element(container *row, name, step string, v value, flags uclass.Flags) {
	r := b.row(propertyInfo{Name: name, Min: container.Min, Max: container.Max}, container.Path+step, v, flags)
	r.Removable = flags&uclass.ReadOnly == 0 && container.Kind != uclass.KindArray.String()
	container.Rows = append(container.Rows, r)
}

func (b *rowBuilder) entries(r *row, v value, flags uclass.Flags) {
	page := b.keyPages[r.Path]
	if page == nil || page.keyType != v.Type().Key() {
		// Interface takes the map out of its place, which the game may refill.
		page = &keyPage{entries: reflect.ValueOf(v.Interface()).MapRange(), keyType: v.Type().Key(), offset: r.Offset}
		b.keyPages[r.Path], b.unfilled = page, append(b.unfilled, page)
	}
	for i, k := range page.keys {
		key, element := value{k, v.t.Key()}, value{v.MapIndex(k), v.t.Elem()}
		if !element.IsValid() {
			continue
		}
		name := b.in.summary(key, false, 2)
		if step, ok := b.in.keyStep(key); ok && b.canReach(r.Path+step) {
			b.element(r, name, step, element, flags)
		} else {
			b.element(r, name, "[#"+strconv.Itoa(r.Offset+i)+"]", element, flags|uclass.ReadOnly)
		}
	}
}

// canReach is false for a key that its text does not lead back to, such as a time with a monotonic reading.
func (b *rowBuilder) canReach(path string) bool {
	_, err := browse.Peek(b.obj, path)
	return err == nil
}
