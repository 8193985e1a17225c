package uclass_test

import (
	"testing"

	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type (
	packed     struct{ bits []byte }
	alsoPacked struct{ X int }
	onCopy     struct{ X int }
	numbers    []int
)

func (p *packed) Serialize(a *serialize.Archive) { a.Value("bits", &p.bits) }
func (*alsoPacked) Serialize(*serialize.Archive) {}
func (onCopy) Serialize(*serialize.Archive)      {}
func (*numbers) Serialize(*serialize.Archive)    {}

var _ = uclass.Register[holding[[]packed]]("hooks.Packed", ActorClass)

func TestSerializeHooksThatWouldMisfire(t *testing.T) {
	refused[holding[onCopy]](t, "field Field: ...value receiver")
	refused[holding[numbers]](t, "field Field: ...since it is no struct")
	refused[holding[struct {
		packed
		alsoPacked
	}]](t, "the embedded field packed is hidden by another")
	refused[struct {
		Actor
		packed
	}](t, "the embedded field packed has the hook Serialize")
}

func TestAStructThatOnlySerializeSavesIsDuplicatedWhole(t *testing.T) {
	original := uobject.New[holding[[]packed]](uobject.NewHeap())
	original.Field = []packed{{[]byte("abc")}}
	twin, err := uobject.Duplicate(original, original.Heap())
	if original.Field[0].bits[0] = 'x'; err != nil || string(twin.Field[0].bits) != "abc" {
		t.Errorf("got %v, %v", twin, err)
	}
}
