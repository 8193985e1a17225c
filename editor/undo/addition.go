package undo

import (
	"cmp"
	"maps"
	"slices"

	"github.com/marrow/marrow/uobject"
)

// settleAdditions finds which objects a finished transaction has added, and
// puts each addition before the other changes that need its object to be there.
func settleAdditions(changes []change) {
	o := origins{isNew: map[*uobject.Object]bool{}, firstOuter: map[*uobject.Object]uobject.Any{}}
	members := objectSet{}
	for _, c := range slices.Backward(changes) {
		if m, isMove := c.(*move); isMove {
			o.firstOuter[subject(c)], _ = m.outer.(uobject.Any)
		} else if p := c.(*presence); p.added {
			o.isNew[subject(c)], p.members = true, members
		}
	}
	if len(o.isNew) == 0 {
		return
	}
	for _, c := range changes {
		if p, isPresence := c.(*presence); isPresence && !p.added {
			maps.Copy(members, p.members) // being suspended, they can't be walked
		} else {
			members.addTree(subject(c), o.wasAdded)
		}
	}
	putAdditionsInTime(changes)
}

// origins tells the objects that a transaction made from older ones that it moved among them.
type origins struct {
	isNew      map[*uobject.Object]bool
	firstOuter map[*uobject.Object]uobject.Any // of those that were moved
}

// wasAdded reports whether obj was given to Add, or began inside such an object.
func (o origins) wasAdded(obj *uobject.Object) bool {
	if isNew, known := o.isNew[obj]; known {
		return isNew
	}
	outer, moved := o.firstOuter[obj]
	if !moved {
		outer = obj.Outer()
	}
	o.isNew[obj] = false // first outers, being of different times, may form a loop
	o.isNew[obj] = outer != nil && o.wasAdded(outer.UObject())
	return o.isNew[obj]
}

// putAdditionsInTime lets a program call Add last, after it has moved things into the new object.
func putAdditionsInTime(changes []change) {
	firstUse := map[*uobject.Object]int{} // the first change of each object, or of one inside it
	for i, c := range changes {
		for obj := uobject.Any(subject(c)); obj != nil; obj = obj.UObject().Outer() {
			if _, seen := firstUse[obj.UObject()]; seen {
				break
			}
			firstUse[obj.UObject()] = i
		}
	}
	rank := make(map[change]int, len(changes))
	for i, c := range changes {
		rank[c] = 2*i + 1
		if p, isPresence := c.(*presence); isPresence && p.added && firstUse[subject(c)] < i {
			rank[c] = 2 * firstUse[subject(c)]
		}
	}
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Compare(rank[a], rank[b]) })
}
