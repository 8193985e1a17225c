package core

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/marrow/marrow/internal/mem"
)

// MaxDepth is the longest base chain, counting the root class.
const MaxDepth = 48

// AncestorShift brings a product down to an index into [Class.Ancestors].
const AncestorShift = bits.UintSize - 7

// Class describes a class. Its first fields are all that a cast reads.
type Class struct {
	// An object is of class c if its own class has
	// Words[c.Slot]&c.Mask == c.Want, which serves both of Unreal's tests.
	Mask, Want uint64
	Slot       uint8
	// Multiplier perfectly hashes the descriptor of *T, for every Go type T
	// in the chain, into Ancestors: cast.To needs no lookup of T's class.
	Multiplier uintptr
	// Words[0] is the cast flags, and Words[1+depth] the ID of each base.
	Words     [64]uint64
	Ancestors [128]uintptr

	// Trace is the collector's compiled plan for the class's Go type.
	Trace atomic.Value

	Name      string
	Super     *Class
	Chain     []*Class // root first, itself last
	Flag      uint64   // its own cast flag, or 0
	Abstract  bool
	Type      *Type    // its Go struct: for a dynamic class, its nearest Go ancestor's
	Props     []*Field // inherited first
	Cells     []*Field // the fields that live outside the struct, by cell number
	Hooks     Hooks    // in Go or in a script
	Functions map[string]Function

	Heap        *Heap // set for a dynamic class: a script class or a placeholder
	Placeholder any   // what the archive keeps of an unknown class
	// Script and History are what the VM and its reloads keep for a dynamic class, to be freed with it.
	Script, History any

	id                 uint64
	pins               int                 // see Pin
	derived            WeakClasses[uint64] // by id: the classes that have ever had this dynamic one as their parent
	members, instances slotSet             // of a dynamic class, with and without its subclasses: see classIndex
	byName             map[string]*Field
	clone              func(from mem.Addr) mem.Addr // allocates the Go struct; from may be nil
	setters            []func(*Header)
	setting            bool // its setters are running; under the building lock
	defaults           atomic.Pointer[Defaults]
}

var lastClassID atomic.Uint64

// IsChildOf reports whether c is base or derives from it.
func (c *Class) IsChildOf(base *Class) bool {
	return c != nil && base != nil && c.Words[base.Slot%64]&base.Mask == base.Want
}

// ID tells c from every other class of the process, whatever their names.
func (c *Class) ID() uint64 { return c.id }

// Prop returns the property of that name, own or inherited, or nil.
func (c *Class) Prop(name string) *Field { return c.byName[name] }

// Native returns the nearest class of the chain that is declared in Go.
func (c *Class) Native() *Class { return c.Type.Class() }

// ShortName returns the name without its module.
func (c *Class) ShortName() string { return c.Name[strings.LastIndexAny(c.Name, "./")+1:] }

// link derives all that c takes from its parent, given its own fields.
func (c *Class) link(super *Class, own []*Field) error {
	if c.id == 0 {
		c.id = lastClassID.Add(1)
	}
	c.Super, c.Chain, c.Props, c.Cells, c.Words = super, []*Class{c}, nil, nil, [64]uint64{}
	if super != nil {
		if len(super.Chain) == MaxDepth {
			return fmt.Errorf("its base chain would be longer than %d classes; derive it from a shallower one", MaxDepth)
		}
		c.Chain, c.Words = append(slices.Clone(super.Chain), c), super.Words
		c.Props, c.Cells = slices.Clone(super.Props), slices.Clone(super.Cells)
	}
	c.Words[len(c.Chain)] = c.id
	c.Slot, c.Mask, c.Want = uint8(len(c.Chain)), ^uint64(0), c.id
	for _, f := range own {
		if f.Flags&Hidden == 0 {
			c.Props = append(c.Props, f)
		}
	}
	c.byName = make(map[string]*Field, len(c.Props))
	for _, f := range c.Props {
		c.byName[f.Name] = f
	}
	return nil
}

func (c *Class) takeFlag(flag uint64) {
	c.Flag, c.Slot, c.Mask, c.Want = flag, 0, flag, flag
	c.Words[0] |= flag
}

// hashAncestors tries multipliers until none of the chain collide. The
// longest chain takes some tens of thousands of tries, a usual one two or three.
func (c *Class) hashAncestors() {
	for seed := uint64(1); ; seed++ {
		mixed := seed * 0x9E3779B97F4A7C15
		c.Multiplier = uintptr((mixed^mixed>>29)*0xBF58476D1CE4E5B9) | 1
		c.Ancestors = [128]uintptr{}
		collides := slices.ContainsFunc(c.Chain, func(base *Class) bool {
			key := base.Type.pointerWord.Number()
			slot := &c.Ancestors[key*c.Multiplier>>AncestorShift]
			taken := *slot != 0
			*slot = key
			return taken
		})
		if !collides {
			return
		}
	}
}
