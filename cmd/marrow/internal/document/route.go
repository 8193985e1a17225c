package document

import (
	"fmt"
	"strconv"

	"github.com/marrow/marrow/internal/wire"
)

// maxRoute is how many references a route goes back before it starts from a label.
const maxRoute = 6

// A step leads from a value to one of its parts. It is spelt only if it is shown.
type step struct {
	field string      // or else
	key   *wire.Value // of a map, or else
	index int
	in    *Document // which has the key
}

func spell(steps []step) string {
	var out []byte
	for _, s := range steps {
		switch {
		case s.in == nil:
			out = append(append(out, '.'), s.field...)
		case s.key != nil:
			out = fmt.Appendf(out, "[%s]", s.in.show(s.key, s.in.label))
		default:
			out = append(strconv.AppendInt(append(out, '['), int64(s.index), 10), ']')
		}
	}
	return string(out)
}

// render returns what print prints, on one line.
func (d *Document) render(refer func(int32) string, print func(*dumper)) []byte {
	p := &dumper{printer: printer{flat: 1}, Document: d, refer: refer, isBrief: true}
	print(p)
	return p.out
}

// show returns a value on one line, or nil for no value.
func (d *Document) show(v *wire.Value, refer func(int32) string) []byte {
	if v == nil {
		return nil
	}
	return d.render(refer, func(p *dumper) { p.value(v) })
}

func (d *Document) showText(s string) []byte {
	return d.render(nil, func(p *dumper) { p.text(s) })
}

// route says where an object is: its path if it has a name, and otherwise how it is first reached.
func (d *Document) route(i int32) string {
	route := ""
	for hops := 0; i != 0; hops++ {
		switch row, referrer := d.file.Table[i], d.objects[i].referrer; {
		case d.role(i) == wire.MemberStub && hops < maxRoute && len(d.parts[i].id) <= maxLabel:
			route = memberLabel("", d.parts[i].id) + route
			i = d.parts[i].instance.Root
		case hops == maxRoute, row.Name != "" && row.Outer == none, row.Name == "" && referrer == none:
			return d.label(i) + route
		case row.Name != "":
			route, i = "."+row.Name+route, row.Outer
		default:
			route, i = d.stepsTo(i)+route, referrer
		}
	}
	return rootLabel + route
}

// stepsTo returns where in its referrer an object is. It finds that for all of the referrer's at once.
func (d *Document) stepsTo(i int32) string {
	if d.steps[i] == "" {
		referrer := d.objects[i].referrer
		keys := d.propKeys(d.class(referrer))
		props, named := splitRecord(d.record(referrer))
		finder := &stepFinder{Document: d, referrer: referrer}
		for at := range props {
			finder.walk(step{field: keys[props[at].Prop]}, &props[at].Value)
		}
		finder.named(named)
	}
	return d.steps[i]
}

type stepFinder struct {
	*Document
	referrer int32
	path     []step
}

func (f *stepFinder) walk(s step, v *wire.Value) {
	f.path = append(f.path, s)
	for (v.Type.Kind == wire.Pointer || v.Type.Kind == wire.Interface) && !v.Nil {
		v = &v.Items[0]
	}
	switch i := target(v); {
	case i != none && f.objects[i].referrer == f.referrer && f.steps[i] == "":
		f.steps[i] = spell(f.path)
	case v.Type.Kind == wire.Struct:
		for at, key := range f.keys(v.Type) {
			f.walk(step{field: key}, &v.Items[at])
		}
		f.named(v.Named)
	case v.Type.Kind == wire.Map || v.Type.Kind == wire.Event:
		for at := range v.Items {
			f.walk(step{key: &v.Items[at&^1], in: f.Document}, &v.Items[at])
		}
	case isList(v.Type):
		for at := range v.Items {
			f.walk(step{index: at, in: f.Document}, &v.Items[at])
		}
	}
	f.path = f.path[:len(f.path)-1]
}

func (f *stepFinder) named(entries []wire.Entry) {
	for at, key := range namedKeys(entries) {
		f.walk(namedStep(key), &entries[at].Value)
	}
}

func namedStep(key string) step { return step{field: namedKey + "." + key} }
