package inspect

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/uclass"
)

// row is a property or a part of one. Numbers travel as text, to stay exact.
type row struct {
	propertyInfo
	Path      string      `json:"path"`
	Kind      string      `json:"kind"` // a uclass.Kind, "reference", "duration", or "quoted" for a text in Go's syntax
	Text      string      `json:"text"`
	Choices   []string    `json:"choices,omitzero"`
	Target    link        `json:"target,omitzero"`
	Locked    bool        `json:"locked,omitzero"`
	Error     string      `json:"error,omitzero"`     // why it can't be shown
	Clearable bool        `json:"clearable,omitzero"` // it can be made nil
	Removable bool        `json:"removable,omitzero"` // from its slice or map
	Seen      seenElement `json:"seen,omitzero"`      // if it is in a slice
	Total     int         `json:"total,omitzero"`     // its parts
	Offset    int         `json:"offset,omitzero"`
	Rows      []*row      `json:"rows,omitzero"` // a page of its parts, if it is open
}

type rowBuilder struct {
	in       *Inspector
	open     map[string]uint32
	keyPages map[string]*keyPage // by path
	unfilled []*keyPage
}

func (b *rowBuilder) property(f *core.Field, path string, v value, locked bool) *row {
	r := &row{propertyInfo: describeProperty(f), Path: path, Locked: locked || f.Flags&core.ReadOnly != 0}
	switch {
	case f.Flags&core.Untraced != 0:
		r.Kind, r.Text, r.Locked = "opaque", "(untraced)", true
	case isOffLimits(f):
		r.Kind, r.Text, r.Locked = "opaque", "(shared)", true
	default:
		b.fill(r, v)
	}
	return r
}

// fill gives r its value. If the game's marshaler fails or panics, that spoils only this row.
func (b *rowBuilder) fill(r *row, v value) {
	if err := catchPanic(func() error { return b.show(r, v) }); err != nil {
		*r = row{propertyInfo: r.propertyInfo, Path: r.Path, Kind: "opaque", Locked: true, Error: cut(err.Error(), maxText)}
	}
}

func (b *rowBuilder) show(r *row, declared value) error {
	v := declared.unwrap()
	r.Kind = v.kind().String()
	r.Clearable = declared.is(uclass.KindPointer, uclass.KindInterface) && !declared.isNil() && !v.is(uclass.KindPointer)
	if declared.is(uclass.KindInterface) && !v.isReference() {
		r.Type = typeName(v.t)
	}
	text, err := v.text()
	switch {
	case err == nil:
		b.editor(r, v, text)
	case err != errNoText:
		return err
	case v.isReference():
		r.Kind = "reference"
		if target := v.target(); target != nil {
			r.Target, r.Clearable = b.in.link(target), true
		}
	default:
		r.Text = b.in.summary(v, 2)
		b.parts(r, v)
	}
	return nil
}

func (b *rowBuilder) editor(r *row, v value, text string) {
	r.Text = cut(text, maxText)
	r.Locked = r.Locked || len(text) > maxText
	switch {
	case isDuration(v.t):
		r.Kind = "duration"
	case v.is(uclass.KindEnum):
		r.Choices = v.t.Enum().Names()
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
func (b *rowBuilder) parts(r *row, v value) {
	switch {
	case v.is(uclass.KindStruct):
		r.Total = len(v.t.Props)
	case v.isList(), v.is(uclass.KindMap):
		r.Total = v.len()
	case !v.is(uclass.KindPointer) || !v.isNil():
		r.Kind, r.Locked = "opaque", true
	}
	offset, open := b.open[r.Path]
	if !open || r.Total == 0 {
		return
	}
	r.Offset = int(min(uint64(offset), uint64(r.Total)))
	if r.Offset == r.Total {
		r.Offset = (r.Total - 1) / pageSize * pageSize
	}
	end := min(r.Offset+pageSize, r.Total)
	switch {
	case v.is(uclass.KindStruct):
		for _, f := range v.t.Props[r.Offset:end] {
			r.Rows = append(r.Rows, b.property(f, r.Path+"."+f.Name, v.field(f), r.Locked))
		}
	case v.isList():
		b.elements(r, v, end)
	default:
		b.entries(r, v)
	}
}

func (b *rowBuilder) elements(r *row, list value, end int) {
	for i := r.Offset; i < end; i++ {
		index := strconv.Itoa(i)
		element := b.addElement(r, index, "["+index+"]", list.index(i), r.Locked)
		if list.isSlice() {
			element.Seen = see(r.Path, list, i)
		}
	}
}

func (b *rowBuilder) entries(r *row, m value) {
	page := b.keyPages[r.Path]
	if page == nil || page.first.t != m.t.Key {
		page = newKeyPage(m, r.Offset)
		b.keyPages[r.Path] = page
		b.unfilled = append(b.unfilled, page)
	}
	for i, at := range page.keys {
		key := value{t: m.t.Key, at: at}
		element := m.reflected().MapIndex(key.reflected())
		if !element.IsValid() {
			continue
		}
		step, isSpelled := keyStep(handle.Heap(b.in.heap), key)
		if !isSpelled {
			step = "[#" + strconv.Itoa(r.Offset+i) + "]"
		}
		b.addElement(r, b.in.summary(key, 2), step, m.element(m.t.Elem.Box(element)), r.Locked || !isSpelled)
	}
}

func (b *rowBuilder) addElement(container *row, name, step string, v value, locked bool) *row {
	info := propertyInfo{Name: name, Type: typeName(v.t), Min: container.Min, Max: container.Max}
	r := &row{propertyInfo: info, Path: container.Path + step, Locked: locked}
	b.fill(r, v)
	r.Removable = !locked && container.Kind != uclass.KindArray.String()
	container.Rows = append(container.Rows, r)
	return r
}
