package inspect

import (
	"context"
	"slices"
	"time"

	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/uobject"
)

// chainEnds is how many references are shown at each end of a long chain.
const chainEnds = 12

type objectRequest struct{ ID objectID }

// hop is a reference, and the object at one end of it.
type hop struct {
	Kind   string `json:"kind"`
	Path   string `json:"path,omitzero"`
	Object link   `json:"object,omitzero"`
}

type whyReply struct {
	Chain     []hop `json:"chain,omitzero"`     // each with the object that it leads to
	Skipped   int   `json:"skipped,omitzero"`   // from the middle of the chain
	Referrers []hop `json:"referrers,omitzero"` // the first few, each with its holder; none is an inner object's hold on its outer
	Inner     int   `json:"inner,omitzero"`     // how many of those there are
	Total     int   `json:"total"`              // of both
}

// why walks the heap twice, across frames: from the roots, and then for all that holds the object.
func (in *Inspector) why(ctx context.Context, request objectRequest) (reply whyReply, err error) {
	var obj *uobject.Object
	var search *gc.Search
	var referrers *gc.ReferrerSearch
	err = in.onGame(ctx, func() (err error) {
		obj, err = in.ids.find(request.ID)
		search = gc.BeginWhyAlive(obj)
		referrers = gc.BeginReferrers(obj, func(r gc.Reference) { reply.addReferrer(in, r) })
		return err
	})
	if err == nil {
		err = in.stepAcrossFrames(ctx, search.Step)
	}
	if err == nil {
		err = in.stepAcrossFrames(ctx, referrers.Step)
	}
	if err != nil {
		return reply, err
	}
	err = in.onGame(ctx, func() error {
		reply.setChain(in, search.Result())
		_, err := in.ids.find(request.ID) // the search for one that has died finds nothing
		return err
	})
	return reply, err
}

// stepAcrossFrames gives step what is left of each Poll, until it is done.
func (in *Inspector) stepAcrossFrames(ctx context.Context, step func(budget time.Duration) (done bool)) error {
	return in.acrossFrames(ctx, func() bool { return !step(time.Until(in.deadline)) })
}

func (reply *whyReply) setChain(in *Inspector, chain gc.Chain) {
	reply.Skipped = max(len(chain)-2*chainEnds, 0)
	if reply.Skipped > 0 {
		chain = slices.Concat(chain[:chainEnds], chain[len(chain)-chainEnds:])
	}
	for _, r := range chain {
		reply.Chain = append(reply.Chain, hop{r.Kind.String(), r.Path, in.link(r.To)})
	}
}

func (reply *whyReply) addReferrer(in *Inspector, r gc.Reference) {
	if from := core.HeaderOf(r.From); from.IsValid() && from.IsHidden() {
		return
	}
	reply.Total++
	switch {
	case r.Kind == gc.KindOuter:
		reply.Inner++
	case len(reply.Referrers) >= pageSize:
	case r.From == nil:
		reply.Referrers = append(reply.Referrers, hop{Kind: r.Kind.String(), Path: r.Path})
	default:
		reply.Referrers = append(reply.Referrers, hop{r.Kind.String(), r.Path, in.link(r.From)})
	}
}
