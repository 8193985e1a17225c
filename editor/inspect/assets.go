package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

// A loadedAsset is what the inspector knows of an asset that the page has been shown.
type loadedAsset struct {
	// hold keeps the asset from the collector, with any unsaved edits, while it is open.
	hold    *core.Hold
	unsaved memo[bool]
	report  *serialize.Report // of the inspector's last load, reload or save of it
	isLossy bool              // its file has values that a save would drop
}

// assetState is a loaded asset as the page shows it.
type assetState struct {
	ID      objectID `json:"id"` // of its root
	Path    string   `json:"path"`
	Open    bool     `json:"open,omitzero"`
	Unsaved bool     `json:"unsaved,omitzero"`
	Report  string   `json:"report,omitzero"`
	Lossy   bool     `json:"lossy,omitzero"`
}

// assetAround returns the asset that obj is or is inside, and its root. They are nil if there is none.
func (in *Inspector) assetAround(obj *uobject.Object) (*loadedAsset, *uobject.Object) {
	top := core.HeaderOf(obj).Outermost()
	if top.Flags&core.Asset == 0 || !top.IsValid() || in.source() == nil {
		return nil, nil
	}
	root := handle.PublicObject(top).UObject()
	id := in.ids.of(root)
	if in.loaded[id] == nil {
		in.loaded[id] = new(loadedAsset)
	}
	return in.loaded[id], root
}

// stateOfAsset is nil for an object that is in no asset.
func (in *Inspector) stateOfAsset(obj *uobject.Object) *assetState {
	a, root := in.assetAround(obj)
	if a == nil {
		return nil
	}
	state := &assetState{ID: in.ids.of(root), Path: root.Path(), Open: a.hold != nil, Lossy: a.isLossy}
	state.Unsaved = a.unsaved.get(in.cheap, func() bool { return in.source().HasUnsavedEdits(core.HeaderOf(root)) })
	if a.report != nil && len(a.report.Entries) > 0 {
		state.Report = cut(a.report.String(), maxText)
	}
	return state
}

// openAssets looks at one asset at a time, since each look compares it with its file.
func (in *Inspector) openAssets(ctx context.Context, ids []objectID) (states []assetState, err error) {
	for _, id := range ids {
		err = in.onGame(ctx, func() error {
			root, _ := in.ids.find(id)
			if root == nil {
				return nil
			}
			if state := in.stateOfAsset(root); state != nil && state.ID == id {
				states = append(states, *state)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	slices.SortFunc(states, func(a, b assetState) int { return cmp.Compare(a.Path, b.Path) })
	return states, nil
}

// openRoots lists the open assets, and forgets those that have died.
func (in *Inspector) openRoots() (ids []objectID) {
	for id, a := range in.loaded {
		if !in.ids.exists(id) {
			a.close()
			delete(in.loaded, id)
		} else if a.hold != nil {
			ids = append(ids, id)
		}
	}
	return ids
}

func (a *loadedAsset) open(root *uobject.Object) {
	if a.hold == nil {
		a.hold = handle.Heap(root.Heap()).Hold()
		a.hold.Keep(core.HeaderOf(root))
		a.hold.Leave()
	}
}

func (a *loadedAsset) noteLoad(report *serialize.Report) {
	a.report, a.isLossy, a.unsaved.answer = report, len(report.Losses()) > 0, false
}

func (a *loadedAsset) close() {
	if a.hold != nil {
		a.hold.Release()
		a.hold = nil
	}
}

// noteEdit opens the asset around obj, if there is one. One that is too large
// to compare after each edit counts as unsaved until it is compared again.
func (in *Inspector) noteEdit(obj *uobject.Object) {
	if a, root := in.assetAround(obj); a != nil {
		a.open(root)
		a.unsaved.answer = true
	}
}

// noteUndo is noteEdit for an undo or a redo, which may have been in any asset.
func (in *Inspector) noteUndo() {
	for _, a := range in.loaded {
		a.unsaved.answer = a.unsaved.answer || a.hold != nil
	}
}

type openRequest struct {
	Path string // of an asset, or of an object in one: /Props/Chest.Lock
}

type openReply struct {
	historyState
	ID objectID `json:"id"` // of that object, or of the root if the asset has none there
}

func (in *Inspector) openAsset(request openRequest) (reply openReply, err error) {
	store, err := in.store()
	if err != nil {
		return reply, err
	}
	path, inner, _ := strings.Cut(request.Path, ".")
	root, report, err := asset.Load[uobject.Object](store, path)
	if err != nil {
		return reply, err
	}
	a, _ := in.assetAround(root)
	a.open(root)
	if len(report.Entries) > 0 { // an asset that was loaded already has a clean one
		a.noteLoad(report)
	}
	return openReply{in.historyState(), in.ids.of(cmp.Or(uobject.Find[uobject.Object](root, inner), root))}, nil
}

func (in *Inspector) findAsset(id objectID) (*loadedAsset, *uobject.Object, error) {
	obj, err := in.ids.find(id)
	if err != nil {
		return nil, nil, err
	}
	a, root := in.assetAround(obj)
	if a == nil {
		return nil, nil, errors.New(obj.Path() + " is in no asset of a store")
	}
	return a, root, nil
}

func (in *Inspector) closeAsset(request objectRequest) (historyState, error) {
	a, _, err := in.findAsset(request.ID)
	if err == nil {
		a.close()
	}
	return in.historyState(), err
}

type saveRequest struct {
	ID        objectID
	Overwrite bool // though the file has changed since it was loaded
}

// saveAsset also makes the asset's live instances follow.
func (in *Inspector) saveAsset(request saveRequest) (historyState, error) {
	a, root, err := in.findAsset(request.ID)
	if err != nil {
		return historyState{}, err
	}
	options := []serialize.Option{serialize.Strict()}
	if !request.Overwrite {
		options = append(options, asset.IfUnchanged())
	}
	if a.isLossy { // the page has shown the report, and asked
		in.source().AcceptLoss(root.Path())
	}
	if err := in.source().PublicStore().Save(root, options...); err != nil {
		return historyState{}, err
	}
	a.unsaved.answer, a.isLossy = false, false
	a.report, err = in.source().ReloadInstances(root.Path())
	if err != nil {
		err = fmt.Errorf("it is saved, but its instances could not follow: %w", err)
	}
	return in.historyState(), err
}

// reloadAsset gives the asset its file's values, whatever edits it has.
func (in *Inspector) reloadAsset(request objectRequest) (historyState, error) {
	a, root, err := in.findAsset(request.ID)
	if err != nil {
		return historyState{}, err
	}
	report, err := in.source().PublicStore().Reload(root.Path())
	if err == nil {
		a.noteLoad(report)
	}
	return in.historyState(), err
}
