package serialize_test

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	_ "github.com/marrow/marrow/editor/undo" // registers a class of Marrow's own
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type (
	oldSide uint8
	newSide uint8

	oldBanner struct {
		uobject.Object
		Side, Chosen oldSide
		Stripes      [2]oldSide
	}
	newBanner struct {
		uobject.Object
		Side, Chosen newSide
		Stripes      [2]newSide
	}
	strayHolder struct {
		uobject.Object
		One   *strayHolder
		Any   uobject.Any
		Keyed map[*strayHolder]int
		Later uobject.Soft[strayHolder]
	}
)

var (
	_ = uclass.RegisterEnum("surprise.OldSide", map[string]oldSide{"Red": 0, "Blue": 1})
	_ = uclass.RegisterEnum("surprise.NewSide", map[string]newSide{"Blue": 0, "Red": 1, "Green": 2})
	_ = uclass.Register[oldBanner]("surprise.OldBanner", uobject.ObjectClass)
	_ = uclass.Register[newBanner]("surprise.NewBanner", uobject.ObjectClass, uclass.Defaults(func(b *newBanner) { b.Chosen = 2 }))

	strayClass = uclass.Register[strayHolder]("surprise.StrayHolder", uobject.ObjectClass)
)

func TestReorderingAnEnumIsNoNewDefaultToInherit(t *testing.T) {
	var file bytes.Buffer
	redirects, err := serialize.NewRedirects(serialize.RedirectClass("surprise.OldBanner", "NewBanner"))
	if err := errors.Join(err, serialize.Save(&file, uobject.New[oldBanner](uobject.NewHeap()))); err != nil {
		t.Fatal(err)
	}
	banner, _, err := serialize.Load[newBanner](&file, uobject.NewHeap(), serialize.WithRedirects(redirects), serialize.InheritDefaults())
	if err != nil {
		t.Fatal(err)
	}
	const red, green = 1, 2
	if banner.Side != red || banner.Stripes != [2]newSide{red, red} || banner.Chosen != green {
		t.Errorf("got %d, %d and %d; want Red, Red twice, and the new default Green", banner.Side, banner.Stripes, banner.Chosen)
	}
}

func TestAStrictSaveRefusesWhatIsNoObject(t *testing.T) {
	for field, put := range map[string]func(holder, stray *strayHolder){
		"One":   func(holder, stray *strayHolder) { holder.One = stray },
		"Any":   func(holder, stray *strayHolder) { holder.Any = stray },
		"Keyed": func(holder, stray *strayHolder) { holder.Keyed = map[*strayHolder]int{stray: 1} },
	} {
		holder := uobject.New[strayHolder](uobject.NewHeap())
		for _, stray := range []*strayHolder{{}, uobject.DefaultObject(strayClass).(*strayHolder)} {
			put(holder, stray)
			if err := serialize.Save(io.Discard, holder, serialize.Strict()); !errors.Is(err, serialize.ErrWouldLoseData) || !strings.Contains(err.Error(), "."+field) {
				t.Errorf("%s: got %v", field, err)
			}
		}
		dead := uobject.New[strayHolder](holder)
		uobject.Destroy(dead)
		for _, none := range []*strayHolder{nil, dead} {
			put(holder, none)
			if err := serialize.Save(io.Discard, holder, serialize.Strict()); err != nil {
				t.Errorf("%s: %v", field, err)
			}
		}
	}
}

func TestTheSchemaLeavesOutTheUndoHistory(t *testing.T) {
	if uclass.Find("marrow.UndoHistory") == nil || bytes.Contains(serialize.Schema(), []byte("UndoHistory")) {
		t.Error("want the class registered, and not in the schema")
	}
}

func TestTheHeaderListsSoftReferences(t *testing.T) {
	var file bytes.Buffer
	holder := uobject.New[strayHolder](uobject.NewHeap())
	holder.Later = uobject.MakeSoft[strayHolder]("/Levels/Two")
	if err := serialize.Save(&file, holder); err != nil {
		t.Fatal(err)
	}
	if header, err := serialize.ReadHeader(&file); err != nil || !slices.Equal(header.Soft, []string{"/Levels/Two"}) {
		t.Errorf("got %+v, %v", header, err)
	}
}
