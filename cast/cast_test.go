package cast_test

import (
	"container/list"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/marrow/marrow/cast"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

func TestEveryPairAgreesWithTheBaseChain(t *testing.T) {
	targets := slices.Concat(longest, otherFlags(),
		[]target{targetOf[Actor](ActorClass), targetOf[Pawn](PawnClass), targetOf[Door](DoorClass)})
	heap := uobject.NewHeap()
	for _, from := range targets {
		obj, err := uobject.NewOf(from.class, heap)
		if err != nil {
			t.Fatal(err)
		}
		for _, to := range targets {
			want := slices.Contains(from.class.BaseChain(), to.class)
			for _, view := range []uobject.Any{obj, obj.UObject()} {
				got := to.to(view)
				if (got != nil) != want || want && got.UObject() != obj.UObject() || cast.IsA(view, to.class) != want ||
					from.class.IsChildOf(to.class) != want || cast.IsExactly(view, to.class) != (from.class == to.class) {
					t.Fatalf("a %s, as a %T, cast to %s: want %v", from.class, view, to.class, want)
				}
			}
			if flag := to.class.CastFlag(); flag != 0 && from.class.HasAnyCastFlag(flag) != want {
				t.Fatalf("%s has the flag of %s: want %v", from.class, to.class, want)
			}
		}
	}
}

func panicOf(do func()) (message string) {
	defer func() { message = fmt.Sprint(recover()) }()
	do()
	return ""
}

func TestLimits(t *testing.T) {
	all := ActorClass.CastFlag() | PawnClass.CastFlag()
	for _, other := range otherFlags() {
		all |= other.class.CastFlag()
	}
	if ^all != 0 {
		t.Errorf("64 classes took the flags %b", all)
	}
	if got := panicOf(func() { takeFlag[bool]() }); !strings.Contains(got, "all 64 cast flags are taken; leave out CastFlag") {
		t.Errorf("the 65th flag: %s", got)
	}
	chain := slices.Clone(longest)
	if got := panicOf(func() { extend[d49](&chain) }); !strings.Contains(got, "longer than 48 classes") {
		t.Errorf("the 49th class of a chain: %s", got)
	}
	if uclass.Of[flagged[bool]]() != nil || uclass.Find("deep.D49") != nil {
		t.Error("a refused class is registered")
	}
}

type (
	wrapper     struct{ *Pawn } // an interface holds it as the bare pointer
	wideWrapper struct {
		*Pawn
		_ int
	}
	// An empty list's first word is its own address.
	selfPointer struct {
		list.List
		*Pawn
	}
	unregistered struct{ Pawn }
)

func TestNoObjectCastsToNothing(t *testing.T) {
	pawn := uobject.New[Pawn](uobject.NewHeap())
	copied := new(Pawn)
	reflect.ValueOf(copied).Elem().Set(reflect.ValueOf(pawn).Elem())
	circular := &selfPointer{Pawn: pawn}
	circular.Init()
	for _, obj := range []uobject.Any{
		nil, (*Pawn)(nil), &Pawn{}, copied, &unregistered{}, circular,
		wrapper{pawn}, &wrapper{pawn}, wrapper{}, wideWrapper{Pawn: pawn}, struct{ uobject.Any }{pawn},
	} {
		_, greets := cast.Interface[interface{ Greet() string }](obj)
		if greets || cast.To[Pawn](obj) != nil || cast.To[uobject.Object](obj) != nil ||
			cast.IsA(obj, PawnClass) || cast.IsA(obj, uobject.ObjectClass) || cast.IsExactly(obj, PawnClass) || cast.IsExactly(obj, nil) {
			t.Errorf("a %T casts", obj)
		}
	}
	_, prints := cast.Interface[fmt.Stringer](pawn)
	if prints || cast.IsA(pawn, nil) || cast.IsExactly(pawn, nil) || cast.To[unregistered](pawn) != nil || cast.To[wrapper](pawn) != nil {
		t.Error("a pawn casts to what is no class of its own")
	}
}

func TestCastsAnswerForTheTypeAlone(t *testing.T) {
	heap := uobject.NewHeap()
	pawn := uobject.New[Pawn](heap)
	if err := heap.Close(); err != nil {
		t.Fatal(err)
	}
	for _, obj := range []uobject.Any{pawn, uobject.DefaultObject(PawnClass)} {
		if uobject.IsValid(obj) || cast.To[Actor](obj) == nil || !cast.IsA(obj, PawnClass) {
			t.Errorf("%s: want it invalid, and still a pawn", obj.UObject().Name())
		}
	}
}

func TestCastsAllocateNothing(t *testing.T) {
	var obj uobject.Any = &uobject.New[Pawn](uobject.NewHeap()).Actor
	allocations := testing.AllocsPerRun(100, func() {
		_, greets := cast.Interface[interface{ Greet() string }](obj)
		if !greets || cast.To[Pawn](obj) == nil || cast.To[Door](obj) != nil ||
			!cast.IsA(obj, PawnClass) || cast.IsA(obj, DoorClass) || !cast.IsExactly(obj, PawnClass) {
			t.Fatal("a wrong answer")
		}
	})
	if allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}
