package document_test

import (
	"bytes"
	"math"
	"net/netip"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/marrow/marrow/cmd/marrow/internal/document"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/versioning"
)

type (
	Vec     struct{ X, Y float32 }
	Element uint8
	Wide    uint64
	Tree    struct{ Kids []Tree }
	Link    struct{ Next *Link }
	// Spring is a struct with a hook.
	Spring struct {
		Length float64
		hidden int
	}
	Item struct {
		uobject.Object
		Power int32
		Next  *Item
	}
	Actor struct {
		uobject.Object
		Health float32
		Mood   Element
		At     Vec
		Target *Actor
		Held   *Item
		Bag    []*Item
		Tags   []string
		Counts map[string]int
		Scores []int
	}
	Level struct {
		uobject.Object
		Focus  *Actor
		Actors []*Actor
		Grudge map[*Actor]int
		Duels  map[[2]*Actor]int
	}
	Everything struct {
		Actor
		Flag    bool
		Small   int8
		Signed  int64
		Big     uint64
		Single  float32
		Double  float64
		Text    string
		Blob    []byte
		Hash    [4]byte
		Floats  []float32
		Doubles []float64
		Grid    [][]int16
		ByText  map[string]*Actor
		ByVec   map[Vec][]string
		ByItem  map[*Item]*Item
		ByEnum  map[Element]bool
		Wide    Wide
		Maybe   *int
		Twice   **int
		Hollow  *[]int
		Held2   any
		Boxes   []any
		When    time.Time
		ID      uuid.UUID
		Address netip.Addr
		Seen    uobject.Weak[Actor]
		Later   uobject.Soft[Item]
		Kind    *uclass.Class
		Opened  uobject.Event[struct{}]
		Springs []Spring
		Tree    Tree
		Chain   *Link
		Nothing struct{}
		extra   map[string]*Item
	}
)

func (s *Spring) Serialize(ar *serialize.Archive) { ar.Value("hidden", &s.hidden) }

func (*Actor) Wake() {}

// Serialize writes odd names, and two types that share one.
func (e *Everything) Serialize(ar *serialize.Archive) {
	ar.UsingCustomVersion(custom)
	ar.Value("extra", &e.extra)
	for _, name := range []string{"", "a#2", "$class", `"q"`, "\xff", "Flag"} {
		ar.Value(name, &e.Small)
	}
	type Vec struct{ Z string }
	ar.Value("other", &Vec{"z"})
}

var (
	custom = versioning.RegisterCustom(versioning.GUID(1, 2, 3, 4), 3, "Springs")

	_          = uclass.RegisterEnum("t.Element", map[string]Element{"Fire": 0, "Ice": 1, "Acid": 7})
	_          = uclass.RegisterEnum("t.Wide", map[string]Wide{"Top": math.MaxUint64})
	_          = uclass.RegisterStruct[Vec]("t.Vec")
	_          = uclass.RegisterStruct[Spring]("t.Spring")
	_          = uclass.Register[Item]("t.Item", uobject.ObjectClass)
	_          = uclass.Register[Level]("t.Level", uobject.ObjectClass)
	actorClass = uclass.Register[Actor]("t.Actor", uobject.ObjectClass, uclass.Functions("Wake"), uclass.Defaults(func(a *Actor) { a.Health = 100 }))
	_          = uclass.Register[Everything]("t.Everything", actorClass, uclass.Defaults(func(e *Everything) {
		e.Grid, e.Boxes, e.Later = [][]int16{{1}}, []any{&Spring{Length: 1}}, uobject.MakeSoft[Item]("/Items/Default")
	}))
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func save(root uobject.Any, opts ...serialize.Option) []byte {
	var file bytes.Buffer
	return must(&file, serialize.Save(&file, root, opts...)).Bytes()
}

func dump(file []byte) string {
	var text bytes.Buffer
	return must(&text, must(document.Read(file, nil)).Dump(&text, nil)).String()
}

// everything returns an object with a hard case of each kind. Its outer's other objects have names.
func everything(t testing.TB) *Everything {
	heap := uobject.NewHeap()
	e := must(uobject.NewNamed[Everything](heap, "All"))
	friend, part := must(uobject.NewNamed[Actor](heap, "root")), must(uobject.NewNamed[Item](e, "Part"))
	outside := func(name string) *Item { return must(uobject.NewNamed[Item](heap, name)) }
	e.Health, e.Mood, e.Target, e.Held, e.Bag = 0, 9, friend, part, []*Item{nil, uobject.New[Item](e), uobject.New[Item](e)}
	e.Tags, e.Counts, e.Scores = []string{}, map[string]int{"\xff": 1, "a": 2}, make([]int, 20)
	e.Flag, e.Small, e.Signed, e.Big, e.Wide = true, -128, math.MinInt64, math.MaxUint64, math.MaxUint64-1
	e.Single, e.Double = math.Float32frombits(0x7f800001), math.Copysign(0, -1)
	e.Text, e.Blob, e.Hash = "é\x1b[2J\u202e\U000e0001\"\\\n\ufffd", []byte{}, [4]byte{1, 2, 3, 255}
	e.Floats = append(make([]float32, 16), math.Float32frombits(0xff800123), 0.1, math.MaxFloat32, math.SmallestNonzeroFloat32)
	e.Doubles = []float64{math.NaN(), math.Float64frombits(0x7ff0000000000002), math.Inf(-1), math.Inf(1), 0.1, 1e300, 5e-324, float64(float32(0.1))}
	e.Grid = [][]int16{nil, {}, {-1}}
	e.ByText, e.ByVec = map[string]*Actor{"": friend, "$named": nil, "base64": &e.Actor}, map[Vec][]string{{1, 2}: {"x"}, {}: nil}
	e.ByItem = map[*Item]*Item{outside("B"): outside("A"), outside("C"): outside("D")}
	e.ByEnum = map[Element]bool{0: true, 3: false}
	e.Maybe, e.Twice, e.Hollow = new(0), new((*int)(nil)), new([]int(nil))
	e.Held2, e.Boxes = part, []any{nil, Vec{1, 2}, &Vec{3, 4}, (*Vec)(nil), Spring{1, 2}, friend}
	e.When, e.ID, e.Address = time.Date(2020, 2, 3, 4, 5, 6, 7, time.FixedZone("", 3600)), versioning.GUID(5, 6, 7, 8), netip.MustParseAddr("::1")
	e.Seen, e.Later, e.Kind = uobject.MakeWeak(friend), uobject.MakeSoft[Item]("/Items/Sword"), actorClass
	if err := e.Opened.BindFunction(friend, "Wake"); err != nil {
		t.Fatal(err)
	}
	e.Springs, e.Tree, e.Chain = []Spring{{2, 3}}, Tree{[]Tree{{}, {[]Tree{}}}}, &Link{&Link{}}
	e.extra = map[string]*Item{"k": uobject.New[Item](part)}
	return e
}
