package core_test

import (
	"math/big"
	"net/url"
	"sync"
	"testing"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type plainPart struct {
	Saved    *int
	Unsaved  *int `uprop:"transient"`
	Untraced *int `uprop:"untraced"`
}

type lockedPart struct {
	Mu    sync.Mutex `uprop:"transient"`
	Saved *int
}

type Reached struct {
	uobject.Object
	Plain         *plainPart
	Locked        *lockedPart
	Big           *big.Int
	Loose         *plainPart  `uprop:"transient"`
	Service       *lockedPart `uprop:"transient"`
	Address       url.URL     `uprop:"transient"`
	Traced        *lockedPart `uprop:"transient,traced"`
	TracedAddress url.URL     `uprop:"transient,traced"`
	Shared        *plainPart  `uprop:"shared"`
	SharedObject  *Reached    `uprop:"shared"`
	Untraced      *plainPart  `uprop:"untraced"`
	UntracedLock  *lockedPart `uprop:"untraced"`
}

var _ = uclass.Register[Reached]("core.Reached", uobject.ObjectClass)

// reachAt returns the reach of what the named fields lead to, behind any pointer.
func reachAt(names ...string) core.Reach {
	r, t := core.ReachSaved, core.TypeFor[Reached]()
	for _, name := range names {
		f := t.Prop(name)
		r, t = r.Field(t, f).Of(f.Type), f.Type
		if t.Kind == core.Pointer {
			r, t = r.Behind(t).Of(t.Elem), t.Elem
		}
	}
	return r
}

func TestReachFollowsTagsMutexesAndModules(t *testing.T) {
	for want, paths := range map[core.Reach][][]string{
		core.ReachSaved:    {{"Plain"}, {"Plain", "Saved"}, {"Locked", "Saved"}},
		core.ReachUnsaved:  {{"Plain", "Unsaved"}, {"Loose", "Saved"}, {"Traced", "Saved"}, {"SharedObject"}},
		core.ReachTraced:   {{"Traced"}, {"TracedAddress", "User"}},
		core.ReachUntraced: {{"Untraced"}, {"Untraced", "Saved"}, {"Plain", "Untraced"}},
		core.ReachForeign:  {{"Big"}, {"Address"}},
		core.ReachShared:   {{"Service"}, {"Address", "User"}, {"Shared"}, {"Shared", "Untraced"}, {"UntracedLock"}},
	} {
		for _, path := range paths {
			if got := reachAt(path...); got != want {
				t.Errorf("%v has the reach %d, want %d", path, got, want)
			}
		}
	}
}

func TestAnUntracedValueIsCopiedButNotTraced(t *testing.T) {
	r := uobject.New[Reached](uobject.NewHeap())
	r.Untraced = &plainPart{Saved: new(int)}
	value, err := uobject.Get(r, "Untraced")
	if err != nil || value.(*plainPart).Saved == r.Untraced.Saved || reachAt("Untraced").IsTraced() {
		t.Errorf("it is shared, or traced: %v", err)
	}
}
