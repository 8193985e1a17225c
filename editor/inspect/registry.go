package inspect

import (
	"cmp"
	"context"
	"errors"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/serialize"
)

var errNoStore = errors.New("the heap has no asset store")

// storeSource is what package asset leaves in a heap that has a store.
type storeSource interface {
	PublicStore() *asset.Store
	HasUnsavedEdits(root *core.Header) bool
	AcceptLoss(path string)
	ReloadInstances(path string) (*serialize.Report, error)
}

// source returns nil while the heap has no store.
func (in *Inspector) source() storeSource {
	source, _ := handle.Heap(in.heap).Assets.(storeSource)
	return source
}

func (in *Inspector) store() (*asset.Store, error) {
	if in.source() == nil {
		return nil, errNoStore
	}
	return in.source().PublicStore(), nil
}

type assetsRequest struct {
	For *place // if set, only what this reference, or this slice of them, can hold
}

// assetInfo is a file of the store: an asset, or the reason that it is none.
type assetInfo struct {
	Path    string `json:"path"`
	Class   string `json:"class,omitzero"`
	Objects int    `json:"objects,omitzero"`
	File    string `json:"file,omitzero"`
	Problem string `json:"problem,omitzero"`
}

// assets lists the store's files, with those that have problems first.
func (in *Inspector) assets(ctx context.Context, request assetsRequest) (reply []assetInfo, err error) {
	registry, err := in.scanStore(ctx)
	if err != nil {
		return nil, err
	}
	listed := registry.List("/")
	fits := map[string]bool{} // by class
	for _, info := range listed {
		fits[info.Class] = true
	}
	if request.For != nil {
		err = in.onGame(ctx, func() error { return in.judgeClasses(fits, *request.For) })
	} else {
		for _, problem := range registry.Problems() {
			reply = append(reply, assetInfo{Path: problem.Path, Problem: problem.Err.Error()})
		}
	}
	for _, info := range listed {
		if fits[info.Class] {
			reply = append(reply, assetInfo{Path: info.Path, Class: info.Class, Objects: info.Objects, File: info.File})
		}
	}
	return reply, err
}

// scanStore reads the files' headers across frames.
func (in *Inspector) scanStore(ctx context.Context) (registry *asset.Registry, err error) {
	err = in.inTurns(ctx, func(pause func() error) error {
		store, err := in.store()
		if err != nil {
			return err
		}
		scanning, stop := context.WithCancel(context.Background())
		defer stop()
		var cause error
		registry, err = store.Scan(scanning, asset.ScanOptions{Progress: func(int, int) {
			cause = pause()
			if cause == nil && (in.source() == nil || in.source().PublicStore() != store) {
				cause = errors.New("the game has closed its store")
			}
			if cause != nil {
				stop()
			}
		}})
		return cmp.Or(cause, err)
	})
	return registry, err
}

// judgeClasses says of each class whether an object of it can be put at a place.
func (in *Inspector) judgeClasses(fits map[string]bool, at place) error {
	obj, err := in.ids.find(at.ID)
	if err != nil {
		return err
	}
	return visit(obj, at.Path, false, func(p prop.Place) error {
		reference := ownerType(p.Type)
		for name := range fits {
			class := p.Holder.Heap.FindClass(name)
			fits[name] = reference != nil && class != nil && reference.Admits(class)
		}
		return nil
	})
}
