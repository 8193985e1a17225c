package serialize_test

import (
	"bytes"
	"flag"
	"io"
	"math"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/uuid"
	"github.com/vmihailenco/msgpack/v5"

	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/versioning"
)

var writeGolden = flag.Bool("write-golden", false, "write the golden files that are missing; those of a released format never change")

// Everything has a property of each kind that a file can hold.
type Everything struct {
	uobject.Object
	Plain   Plain
	Fort    *Node
	Outside *Node
	Weak    uobject.Weak[Node]
	Event   uobject.Event[int]
	Count   int `uprop:"savegame"`
}

type Plain struct {
	Bool    bool
	Ints    []int64
	Small   int8
	Uints   [2]uint64
	Floats  []float32
	Doubles []float64
	Packed  []int16
	Bytes   []byte
	Text    string
	Empty   [][]string
	Map     map[string]*int32
	Tree    Tree
	Teams   []Team
	ID      uuid.UUID
	Word    refusing
	Address netip.Addr
	Soft    uobject.Soft[Node]
	Shapes  []Shape
	Class   *uclass.Class
	Hooked  Angle
}

var _ = uclass.Register[Everything]("test.Everything", uobject.ObjectClass, uclass.Defaults(func(e *Everything) { e.Count, e.Plain.Text = 3, "default" }))

func everything(heap *uobject.Heap) *Everything {
	e := named[Everything](heap, "All")
	e.Plain = Plain{true, []int64{-1, -200, 70_000, math.MinInt64}, -128, [2]uint64{200, math.MaxUint64}, []float32{1, 0.1}, []float64{-2, 0.5, 0.1},
		slices.Repeat([]int16{-2}, 16), []byte{1, 2}, "é", [][]string{nil, {}}, map[string]*int32{"b": nil, "a": new(int32(1))},
		Tree{Left: &Tree{Label: "left"}}, []Team{Blue, 7}, uuid.UUID{15: 1}, refusing{}, netip.MustParseAddr("192.0.2.1"), uobject.MakeSoft[Node]("/Soft/Path"),
		[]Shape{nil, Vec{1, 2}, &Vec{3, 4}}, LeafClass, Angle{0.5, "half"}}
	e.Fort, e.Outside = fort(heap), uobject.Find[Node](heap, "Sun")
	for n := range uobject.All[Node](heap) {
		if n.Outer() == nil && n != e.Outside {
			name := ""
			if n == e.Fort {
				name = "Fort"
			}
			must(0, uobject.Move(n, e, name))
		}
	}
	e.Weak = uobject.MakeWeak(e.Fort.Next)
	must(0, e.Event.BindFunction(e.Fort, "Hear"))
	return e
}

func heapWithSun() *uobject.Heap { return named[Node](uobject.NewHeap(), "Sun").Heap() }

var goldenProgram = serialize.WithProgram(versioning.Program{Object: 6, Licensee: 7, Build: must(versioning.ParseBuild([]byte(
	`{"MajorVersion":1,"MinorVersion":2,"PatchVersion":3,"Changelist":45,"CompatibleChangelist":40,"BranchName":"main"}`)))})

func goldenOptions(more ...serialize.Option) []serialize.Option {
	opts := append(more, serialize.InnerOnly(), serialize.WithMetadata("title", []byte("Golden")), goldenProgram)
	for _, custom := range versioning.Customs() { // those of other tests
		if custom != modVersion && custom != boatVersion {
			opts = append(opts, serialize.WithCustomVersion(custom, -1))
		}
	}
	return opts
}

func golden(t testing.TB, name string, opts ...serialize.Option) []byte {
	path := filepath.Join("testdata", "format1", name+".marrow")
	if _, err := os.Stat(path); err != nil && *writeGolden {
		same(t, serialize.SaveFile(path, everything(heapWithSun()), goldenOptions(opts...)...), nil)
	}
	return must(os.ReadFile(path))
}

func TestGoldenFiles(t *testing.T) {
	want, plain := everything(heapWithSun()), golden(t, "everything")
	sameBytes(t, save(t, want, goldenOptions()...), plain)
	sameBytes(t, save(t, want, goldenOptions(serialize.SaveGame())...), golden(t, "savegame", serialize.SaveGame()))
	for _, file := range [][]byte{plain, golden(t, "compressed", serialize.Compress())} {
		got, report, err := serialize.Load[Everything](bytes.NewReader(file), heapWithSun(), goldenOptions()...)
		if err != nil {
			t.Fatal(err)
		}
		wantReport(t, report)
		same(t, got.Plain, want.Plain)
		sameBytes(t, save(t, got, goldenOptions()...), plain)
	}

	var kinds []string
	file := must(wire.Open(plain, wire.Limits{}))
	same(t, file.ReadTables(), nil)
	for _, stored := range file.Types {
		kinds = append(kinds, wire.KindNames[stored.Kind])
	}
	for _, kind := range wire.KindNames {
		holds(t, slices.Contains(kinds, kind), "the golden file has a "+kind)
	}
}

func TestEveryKindSurvivesInAPlaceholder(t *testing.T) {
	file := unmod(respell(respell(golden(t, "everything"), "test.Everything", "test.Unheard_of"), "test.Team", "test.Side"))
	got, _, err := serialize.Load[uobject.Object](bytes.NewReader(file), heapWithSun(), goldenOptions()...)
	same(t, err, nil)
	sameBytes(t, save(t, got, goldenOptions()...), file)
}

func TestFilesArePlainMessagePack(t *testing.T) {
	for _, name := range []string{"everything", "compressed"} {
		decoder := msgpack.NewDecoder(bytes.NewReader(golden(t, name)))
		file := must(decoder.DecodeSlice())
		_, err := decoder.DecodeInterface()
		same(t, err, io.EOF)
		holds(t, len(file) == 7 && file[0] == "marrow" && file[1] == int8(1), "it is one array, which begins with the name and the format")
		header := file[3].(map[string]any)
		same[any](t, header["root"], []any{"marrow.Object", "test.Everything"})
		if body, isPlain := file[5].([]any); isPlain != (name == "everything") || isPlain && len(body[4].([]any)) != int(header["objects"].(int8)) {
			t.Errorf("%s: the body is a %T", name, file[5])
		}
	}
}
