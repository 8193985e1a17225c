package undo

import (
	"errors"
	"slices"

	"github.com/marrow/marrow/uobject"
)

// A presence is an object's coming or going.
type presence struct {
	object    uobject.Any
	added     bool // or else deleted
	suspended bool
	// members are the objects that its step added or deleted.
	members objectSet
	// guests are the others that were inside, and were moved out before it was suspended.
	guests []guest
}

type guest struct {
	object   uobject.Weak[uobject.Object]
	position position
}

func (p *presence) isUndone() bool { return p.suspended == p.added }

func (p *presence) reverse() error {
	if !exists(p.object) {
		return errors.New("an object that was added or deleted has died")
	}
	if p.suspended {
		return p.resume()
	}
	return p.suspend()
}

func (p *presence) forget() {
	if p.suspended && !uobject.IsValid(p.object) {
		uobject.Destroy(p.object)
	}
}

func (p *presence) suspend() error {
	if uobject.IsSuspended(p.object) {
		return nil // it has gone with an outer, or by the game's doing, and will return likewise
	}
	if err := p.moveGuestsOut(); err != nil {
		return err
	}
	if err := uobject.Suspend(p.object); err != nil {
		return err
	}
	p.suspended = true
	return nil
}

// moveGuestsOut puts the guests beside p's object, lest they end with it.
func (p *presence) moveGuestsOut() (err error) {
	beside := outerOrHeap(p.object)
	walk(p.object, func(inner *uobject.Object) bool {
		weak := uobject.MakeWeak(inner)
		if p.members[weak] {
			return true
		}
		p.guests = append(p.guests, guest{weak, positionOf(inner)})
		if uobject.Move(inner, beside, inner.Name()) != nil { // its name is taken there
			err = errors.Join(err, uobject.Move(inner, beside, ""))
		}
		return false
	})
	return err
}

func (p *presence) resume() error {
	if !uobject.IsValid(p.object) { // the game may have resumed it
		if err := uobject.Resume(p.object); err != nil {
			return obstacle{err}
		}
	}
	for _, g := range slices.Backward(p.guests) {
		// One that the game has moved on, or that can't return, is best left where it is.
		if obj := g.object.Get(); obj != nil && obj.Outer() == p.object.UObject().Outer() {
			_ = moveBack(obj, g.position)
		}
	}
	p.suspended, p.guests = false, nil
	return nil
}

func outerOrHeap(obj uobject.Any) uobject.Outer {
	if outer := obj.UObject().Outer(); outer != nil {
		return outer
	}
	return obj.UObject().Heap()
}

// makeWay gives an automatic name to the object that has taken the path of p's.
func (p *presence) makeWay() {
	obj, outer := p.object.UObject(), outerOrHeap(p.object)
	if other := uobject.Find[uobject.Object](outer, obj.Name()); other != nil && other.Path() == obj.Path() {
		_ = uobject.Move(other, outer, "") // if this fails, so does the resuming, which says why
	}
}

// An objectSet keeps none of its objects alive.
type objectSet map[uobject.Weak[uobject.Object]]bool

// addTree adds top and the valid objects inside it, but stops at any that does not belong.
func (s objectSet) addTree(top *uobject.Object, belongs func(*uobject.Object) bool) {
	add := func(obj *uobject.Object) bool {
		weak := uobject.MakeWeak(obj)
		if s[weak] || !belongs(obj) {
			return false
		}
		s[weak] = true
		return true
	}
	if add(top) {
		walk(top, add)
	}
}

// walk calls enter for each valid object in outer, and goes on inside those that it accepts.
func walk(outer uobject.Any, enter func(*uobject.Object) bool) {
	for queue := []uobject.Any{outer}; len(queue) > 0; queue = queue[1:] {
		for inner := range uobject.Inner(queue[0]) {
			if enter(inner.UObject()) {
				queue = append(queue, inner)
			}
		}
	}
}
