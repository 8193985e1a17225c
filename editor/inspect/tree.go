package inspect

import (
	"context"

	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/uobject/browse"
)

const (
	pageSize  = 50
	lookAhead = 1000 // how far past a page's start a list is counted
)

// listing is one page of a list of objects.
type listing struct {
	Nodes  []*node `json:"nodes,omitzero"`
	Offset int     `json:"offset"`
	Total  int     `json:"total"`
	More   bool    `json:"more,omitzero"` // counting stopped at Total
}

type node struct {
	link
	In    string   `json:"in,omitzero"`    // in a search: the outer's path
	Inner *listing `json:"inner,omitzero"` // in the tree; it has nodes only if it is open
}

// count counts the list's next object, and reports whether it is on the page.
func (l *listing) count() (shown bool) {
	l.Total++
	l.More = l.Total-l.Offset >= lookAhead
	return l.Total > l.Offset && l.Total-l.Offset <= pageSize
}

type treeRequest struct {
	Open     map[objectID]uint32 // each open object's offset; 0 stands for the heap
	Selected objectID            // is shown in its outer, whatever the page
}

func (in *Inspector) tree(ctx context.Context, request treeRequest) (*listing, error) {
	top := &listing{Offset: int(request.Open[0])}
	err := in.scan(ctx, func(obj *uobject.Object) bool {
		if obj.Outer() == nil && top.count() {
			top.Nodes = append(top.Nodes, &node{link: in.link(obj)})
		}
		return !top.More
	})
	if err != nil {
		return nil, err
	}
	towards := map[objectID]link{} // from each outer of the selected object, the next one down
	err = in.onGame(ctx, func() error {
		obj, _ := in.ids.find(request.Selected)
		for ; obj != nil && obj.Outer() != nil; obj = obj.Outer().UObject() {
			towards[in.link(obj.Outer()).ID] = in.link(obj)
		}
		if obj != nil {
			top.include(in.link(obj))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	queue := append([]*node(nil), top.Nodes...)
	return top, in.acrossFrames(ctx, func() bool {
		if len(queue) == 0 {
			return false
		}
		n := queue[0]
		offset, open := request.Open[n.ID]
		n.Inner = in.inner(n.ID, int(offset), open)
		if next, found := towards[n.ID]; found && open {
			n.Inner.include(next)
		}
		queue = append(queue[1:], n.Inner.Nodes...)
		return true
	})
}

func (in *Inspector) inner(id objectID, offset int, open bool) *listing {
	outer, _ := in.ids.find(id)
	objects := browse.InnerPage(outer, offset, lookAhead)
	if len(objects) == 0 && offset != 0 { // the list has shrunk
		return in.inner(id, 0, open)
	}
	list := &listing{Offset: offset, Total: offset}
	for _, obj := range objects {
		if list.count() && open {
			list.Nodes = append(list.Nodes, &node{link: in.link(obj)})
		}
	}
	return list
}

func (l *listing) include(obj link) {
	for _, n := range l.Nodes {
		if n.ID == obj.ID {
			return
		}
	}
	l.Nodes = append(l.Nodes, &node{link: obj})
}
