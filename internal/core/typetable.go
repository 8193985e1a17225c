package core

import (
	"sync/atomic"

	"github.com/marrow/marrow/internal/mem"
)

// types maps a runtime type descriptor to its Type. Spawning and tracing look
// here once per object, so readers take no lock.
var types = newTypeTable()

type typeTable struct {
	slots atomic.Pointer[[]atomic.Pointer[Type]]
	count int
}

func newTypeTable() *typeTable {
	table, slots := new(typeTable), make([]atomic.Pointer[Type], 256)
	table.slots.Store(&slots)
	return table
}

func firstSlot(word mem.Addr) uintptr { return word.Number() * 0x9E3779B1 >> 14 }

func (table *typeTable) find(word mem.Addr) *Type {
	slots := *table.slots.Load()
	for i := firstSlot(word); ; i++ {
		if t := slots[i&uintptr(len(slots)-1)].Load(); t == nil || t.word == word {
			return t
		}
	}
}

// add needs the describing lock.
func (table *typeTable) add(t *Type) {
	slots := *table.slots.Load()
	table.count++
	if table.count*3 > len(slots) {
		grown := make([]atomic.Pointer[Type], 2*len(slots))
		for i := range slots {
			if old := slots[i].Load(); old != nil {
				placeType(grown, old)
			}
		}
		table.slots.Store(&grown)
	}
	placeType(*table.slots.Load(), t)
}

func placeType(slots []atomic.Pointer[Type], t *Type) {
	i, mask := firstSlot(t.word), uintptr(len(slots)-1)
	for slots[i&mask].Load() != nil {
		i++
	}
	slots[i&mask].Store(t)
}
