package core

import (
	"sync"
	"sync/atomic"

	"github.com/marrow/marrow/internal/mem"
)

// Dispatch is one function's code, by Go class. Goroutines may share it.
type Dispatch struct {
	byClass atomic.Pointer[[]mem.Addr] // by the class's id
	growing sync.Mutex
}

// Cached returns the code that was remembered for a class, or else nil.
func (d *Dispatch) Cached(c *Class) mem.Addr {
	if table := d.byClass.Load(); table != nil && c.id < uint64(len(*table)) {
		return (*table)[c.id]
	}
	return mem.Addr{}
}

// Remember sets the code for a Go class.
func (d *Dispatch) Remember(c *Class, code mem.Addr) {
	d.growing.Lock()
	defer d.growing.Unlock()
	var old []mem.Addr
	if table := d.byClass.Load(); table != nil {
		old = *table
	}
	table := make([]mem.Addr, max(len(old), int(c.id)+1))
	copy(table, old)
	table[c.id] = code
	d.byClass.Store(&table)
}
