package prop

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

// Store replaces the value with a converted copy of another, if [Place.Put] allows.
func (p Place) Store(value any) error {
	if err := p.CheckWritable(); err != nil {
		return err
	}
	next, c := p.Type.New(), converter{p.Holder.Heap, p.Reach, core.MaxNesting}
	var err error
	if p.takesAsItIs(value) {
		err = c.copyIn(p.Type, next, reflect.ValueOf(value))
	} else {
		err = c.convert(p.Type, next, value)
	}
	if err != nil {
		return err
	}
	return p.Put(next)
}

// takesAsItIs reports whether value is an unsaved list of the place's own type, whose objects need not be valid.
func (p Place) takesAsItIs(value any) bool {
	return p.Reach != core.ReachSaved && p.Type.IsList() && reflect.TypeOf(value) == p.Type.Go && !IsNarrowed(p.Type)
}

// Put is the one checked store. It replaces the value with the one at next,
// unless that would change something readonly, or [Check] refuses it. Holder may be nil.
func (p Place) Put(next mem.Addr) error {
	err := p.CheckWritable()
	if err == nil {
		err = Check(p.Field, p.Reach, p.Type, next)
	}
	if err == nil && !p.Added {
		err = new(checker).readOnly(p.Reach, p.Type, p.Addr, next)
	}
	if err == nil {
		p.Type.Set(p.Addr, next)
	}
	return err
}

// CheckWritable returns the reason that nothing at the place may change.
func (p Place) CheckWritable() error {
	switch {
	case p.ReadOnly != nil:
		return fmt.Errorf("%s is readonly", p.ReadOnly.Name)
	case p.Holder != nil && p.Holder.Heap == nil:
		return errors.New("a default object can't be changed")
	}
	return nil
}
