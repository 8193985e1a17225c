package inspect

import (
	"context"
	"slices"

	"github.com/marrow/marrow/gc"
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
	Referrers []hop `json:"referrers,omitzero"` // each with its holder; none is an inner object's hold on its outer
	Inner     int   `json:"inner,omitzero"`     // how many of those there are
	Total     int   `json:"total"`              // of both
}

// why walks the heap twice, each time in one pause, since marking is atomic.
func (in *Inspector) why(ctx context.Context, request objectRequest) (reply whyReply, err error) {
	err = in.onGame(ctx, func() error {
		obj, err := in.ids.find(request.ID)
		if err != nil {
			return err
		}
		chain := gc.WhyAlive(obj)
		reply.Skipped = max(len(chain)-2*chainEnds, 0)
		if reply.Skipped > 0 {
			chain = slices.Delete(chain, chainEnds, chainEnds+reply.Skipped)
		}
		for _, r := range chain {
			reply.Chain = append(reply.Chain, hop{r.Kind.String(), r.Path, in.link(r.To)})
		}
		return nil
	})
	if err != nil {
		return reply, err
	}
	err = in.onGame(ctx, func() error {
		obj, err := in.ids.find(request.ID)
		if err != nil {
			return err
		}
		referrers := gc.Referrers(obj)
		reply.Total = len(referrers)
		referrers = slices.DeleteFunc(referrers, func(r gc.Reference) bool { return r.Kind == gc.KindOuter })
		reply.Inner = reply.Total - len(referrers)
		for _, r := range referrers[:min(len(referrers), pageSize)] {
			h := hop{Kind: r.Kind.String(), Path: r.Path}
			if r.From != nil {
				h.Object = in.link(r.From)
			}
			reply.Referrers = append(reply.Referrers, h)
		}
		return nil
	})
	return reply, err
}
