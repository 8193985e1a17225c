package serialize_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

// Node is the object that most tests link up.
type Node struct {
	uobject.Object
	ID   int
	Next *Node
	Kids []*Node
	Seen uobject.Weak[Node]
	Rang uobject.Event[int]

	heard int
}

func (n *Node) Hear(times int) { n.heard += times }

type Leaf struct {
	Node
	Colour string
}

type Vec struct{ X, Y float32 }

func (v Vec) Area() float32 { return v.X * v.Y }

type Shape interface{ Area() float32 }

type Team uint8

const (
	Red Team = iota + 1
	Blue
)

var (
	NodeClass = uclass.Register[Node]("test.Node", uobject.ObjectClass, uclass.Functions("Hear"))
	LeafClass = uclass.Register[Leaf]("test.Leaf", NodeClass, uclass.Defaults(func(l *Leaf) { l.Colour = "green" }))
	_         = uclass.RegisterStruct[Vec]("test.Vec")
	_         = uclass.RegisterEnum("test.Team", map[string]Team{"Red": Red, "Blue": Blue})
)

// Box is a class with one property of any type.
type Box[T any] struct {
	uobject.Object
	V T
}

var boxClasses int

func boxClass[T any]() *uclass.Class {
	if uclass.Of[Box[T]]() == nil {
		boxClasses++
		uclass.Register[Box[T]](fmt.Sprint("box.Box", boxClasses), uobject.ObjectClass)
	}
	return uclass.Of[Box[T]]()
}

func boxed[T any](heap *uobject.Heap, v T) *Box[T] {
	boxClass[T]()
	box := uobject.New[Box[T]](heap)
	box.V = v
	return box
}

func node(outer uobject.Outer, id int) *Node {
	n := uobject.New[Node](outer)
	n.ID = id
	return n
}

func named[T any, P uobject.Ptr[T]](outer uobject.Outer, name string) *T {
	return must(uobject.NewNamed[T, P](outer, name))
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func save(t testing.TB, root uobject.Any, opts ...serialize.Option) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := serialize.Save(&file, root, opts...); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func load[T any, P uobject.Ptr[T]](t testing.TB, file []byte, opts ...serialize.Option) (*T, *serialize.Report) {
	t.Helper()
	root, report, err := serialize.Load[T, P](bytes.NewReader(file), uobject.NewHeap(), opts...)
	if err != nil {
		t.Fatal(err)
	}
	return root, report
}

// reload saves and loads root, and checks that the report is clean and that the copy saves the same bytes.
func reload[T any, P uobject.Ptr[T]](t testing.TB, root *T, opts ...serialize.Option) *T {
	t.Helper()
	file := save(t, P(root), opts...)
	again, report := load[T, P](t, file, opts...)
	wantReport(t, report)
	sameBytes(t, save(t, P(root), opts...), file)
	sameBytes(t, save(t, P(again), opts...), file)
	return again
}

func redirects(all ...serialize.Redirect) serialize.Option {
	return serialize.WithRedirects(must(serialize.NewRedirects(all...)))
}

// upgrade saves old, and loads it as if its class had become T.
func upgrade[T any, P uobject.Ptr[T]](t testing.TB, old uobject.Any, more ...serialize.Redirect) (*T, *serialize.Report) {
	t.Helper()
	return load[T, P](t, save(t, old), becomes[T](old, more...))
}

func becomes[T any](old uobject.Any, more ...serialize.Redirect) serialize.Option {
	return redirects(append(more, serialize.RedirectClass(old.UObject().Class().Name(), uclass.Of[T]().Name()))...)
}

// loadError returns why the file does not load, and checks that nothing of it stays.
func loadError(t testing.TB, file []byte, opts ...serialize.Option) error {
	t.Helper()
	heap := uobject.NewHeap()
	root, _, err := serialize.Load[uobject.Object](bytes.NewReader(file), heap, opts...)
	if err == nil || root != nil {
		t.Fatalf("the load gave a root (%v) or no error (%v)", root != nil, err)
	}
	wantNothingLeft(t, heap)
	return err
}

func wantNothingLeft(t testing.TB, heap *uobject.Heap) {
	t.Helper()
	for left := range uobject.All[uobject.Object](heap) {
		t.Fatalf("%s is valid after a failed load", left.Path())
	}
	if left := handle.Heap(heap).DynamicClasses(); len(left) > 0 {
		t.Fatalf("a failed load left the class %s", left[0].Name)
	}
}

func wantError(t testing.TB, err, kind error, words ...string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) {
		t.Fatalf("the error is %v, want %v", err, kind)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%q lacks %q", err, word)
		}
	}
}

// wantReport takes each entry as "change field count", with the class for a field that is empty.
func wantReport(t testing.TB, report *serialize.Report, want ...string) {
	t.Helper()
	var got []string
	for _, e := range report.Entries {
		place := e.Field
		if place == "" {
			place = e.Class
		}
		got = append(got, fmt.Sprint(e.Change, " ", place, " ", e.Count))
	}
	if !slices.Equal(got, want) || (report.String() == "") != (len(want) == 0) {
		t.Errorf("the report is %q, want %q\n%s", got, want, report)
	}
}

func same[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func holds(t testing.TB, fact bool, what string) {
	t.Helper()
	if !fact {
		t.Errorf("not so: %s", what)
	}
}

func sameBytes(t testing.TB, got, want []byte) {
	t.Helper()
	at := 0
	for at < min(len(got), len(want)) && got[at] == want[at] {
		at++
	}
	if at < max(len(got), len(want)) {
		t.Errorf("the files differ from byte %d:\n got %.200q\nwant %.200q", at, got[max(at-40, 0):], want[max(at-40, 0):])
	}
}

// resum returns a changed file with its checksums made right.
func resum(file []byte) []byte {
	const prefix, word = 14, 5
	file = bytes.Clone(file)
	if len(file) < prefix {
		return file
	}
	for _, end := range []int64{prefix + int64(binary.BigEndian.Uint32(file[prefix-4:])), int64(len(file) - word)} {
		if end+word <= int64(len(file)) {
			file[end] = 0xce
			binary.BigEndian.PutUint32(file[end+1:], crc32.Checksum(file[:end], crc32.MakeTable(crc32.Castagnoli)))
		}
	}
	return file
}

// respell replaces a name in a file with another of its length.
func respell(file []byte, old, current string) []byte {
	return resum(bytes.ReplaceAll(file, []byte(old), []byte(current)))
}

func allocated(work func()) int64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return int64(after.TotalAlloc - before.TotalAlloc)
}

// raceEnabled is set where all is slower, and allocates more.
var raceEnabled bool
