package inspect

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/internal/prop"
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
	Placeable bool        `json:"placeable,omitzero"` // it can take a new instance of a prefab
	// In an instance, Override is what instanceState.markOf says of OverridePath.
	// Both are empty for what is not saved, and for a part of what is overridden as a whole.
	Override     string `json:"override,omitzero"`
	OverridePath string `json:"overridePath,omitzero"`
	Total        int    `json:"total,omitzero"` // its parts
	Offset       int    `json:"offset,omitzero"`
	Rows         []*row `json:"rows,omitzero"` // a page of its parts, if it is open

	isOverriddenWhole bool
}

type rowBuilder struct {
	in       *Inspector
	instance *instanceState // nil unless the object is in one
	open     map[string]uint32
	keyPages map[string]*keyPage // by path
	unfilled []*keyPage
}

// property returns the row of a property of the object, or of the struct in the row holder.
func (b *rowBuilder) property(holder *row, f *core.Field, v value) *row {
	r := &row{propertyInfo: describeProperty(f), Path: f.Name, Locked: f.Flags&core.ReadOnly != 0}
	if holder != nil {
		r.Path, r.Locked = holder.Path+"."+f.Name, r.Locked || holder.Locked
	}
	if f.Saves() {
		b.markOverride(r, holder, "."+f.Name)
	}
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

// markOverride marks r, which one step leads to from the row holder, or from the object if that is nil.
func (b *rowBuilder) markOverride(r, holder *row, step string) {
	switch {
	case b.instance == nil:
		return
	case holder == nil:
		r.OverridePath = strings.TrimPrefix(step, ".")
	case holder.OverridePath == "" || holder.isOverriddenWhole:
		return
	default:
		r.OverridePath = holder.OverridePath + step
	}
	r.Override = b.instance.markOf(r.OverridePath)
}

// fill gives r its value. If the game's marshaler fails or panics, that spoils only this row.
func (b *rowBuilder) fill(r *row, v value) {
	if err := catchPanic(func() error { return b.show(r, v) }); err != nil {
		r.Kind, r.Locked, r.Error = "opaque", true, cut(err.Error(), maxText)
		r.Total, r.Rows = 0, nil
	}
}

func (b *rowBuilder) show(r *row, declared value) error {
	v := declared.unwrap()
	r.Kind = v.kind().String()
	r.Clearable = declared.is(uclass.KindPointer, uclass.KindInterface) && !declared.isNil() && !v.is(uclass.KindPointer)
	r.isOverriddenWhole = !declared.is(uclass.KindStruct, uclass.KindArray, uclass.KindMap)
	r.Placeable = !r.Locked && ownerType(declared.t) != nil && b.in.source() != nil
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
			r.Rows = append(r.Rows, b.property(r, f, v.field(f)))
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
		element := addElement(r, index, "["+index+"]")
		b.markOverride(element, r, "["+index+"]")
		b.fillElement(element, list.index(i))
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
		entry := addElement(r, b.in.summary(key, 2), step)
		if isSpelled {
			b.markOverride(entry, r, prop.Path{{KeyType: key.t, Key: key.at}}.Brief(handle.Heap(b.in.heap)))
		} else {
			entry.Locked, entry.Removable = true, false
		}
		b.fillElement(entry, m.element(m.t.Elem.Box(element)))
	}
}

func addElement(container *row, name, step string) *row {
	r := &row{propertyInfo: propertyInfo{Name: name, Min: container.Min, Max: container.Max}, Path: container.Path + step, Locked: container.Locked}
	r.Removable = !r.Locked && container.Kind != uclass.KindArray.String()
	container.Rows = append(container.Rows, r)
	return r
}

func (b *rowBuilder) fillElement(r *row, v value) {
	r.Type = typeName(v.t)
	b.fill(r, v)
}
