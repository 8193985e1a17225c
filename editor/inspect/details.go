package inspect

import (
	"context"
	"slices"

	"github.com/marrow/marrow/internal/core"
)

type detailsRequest struct {
	ID   objectID
	Open map[string]uint32 // each open path's offset
}

type detailsReply struct {
	link
	ClassKey string         `json:"classKey"`
	Outers   []link         `json:"outers,omitzero"` // from the top down
	Asset    *assetState    `json:"asset,omitzero"`
	Instance *instanceState `json:"instance,omitzero"`
	Rows     []*row         `json:"rows,omitzero"`
}

// details builds the rows anew until it has the keys of every open map.
func (in *Inspector) details(ctx context.Context, request detailsRequest) (reply detailsReply, err error) {
	b := rowBuilder{in: in, open: request.Open, keyPages: map[string]*keyPage{}}
	for {
		b.unfilled = nil
		err = in.onGame(ctx, func() (err error) {
			reply, err = b.object(request.ID)
			return err
		})
		for i := 0; i < len(b.unfilled) && err == nil; i++ {
			err = b.unfilled[i].fill(ctx, in)
		}
		if err != nil || len(b.unfilled) == 0 {
			return reply, err
		}
	}
}

func (b *rowBuilder) object(id objectID) (reply detailsReply, err error) {
	obj, err := b.in.ids.find(id)
	if err != nil {
		return reply, err
	}
	h := core.HeaderOf(obj)
	h.Class.Pin() // a marshaler might reload scripts
	defer h.Class.Unpin()
	reply.link, reply.ClassKey = b.in.link(obj), classKey(obj.Class())
	for outer := obj.Outer(); outer != nil; outer = outer.UObject().Outer() {
		reply.Outers = append(reply.Outers, b.in.link(outer))
	}
	slices.Reverse(reply.Outers)
	b.instance = b.in.stateOfInstance(obj)
	reply.Asset, reply.Instance = b.in.stateOfAsset(obj), b.instance
	for _, f := range h.Class.Props {
		reply.Rows = append(reply.Rows, b.property(nil, f, propertyOf(h, f)))
	}
	return reply, nil
}
