package core

import (
	"weak"
)

// WeakClasses is a table that keeps none of its classes alive: Go frees one
// that no object, property or variable refers to. The zero value is empty.
type WeakClasses[K comparable] struct {
	entries map[K]weak.Pointer[Class]
	limit   int // the size at which Put next drops the entries of freed classes
}

// Get returns the class under key, or nil.
func (w *WeakClasses[K]) Get(key K) *Class { return w.entries[key].Value() }

// Put enters c under key.
func (w *WeakClasses[K]) Put(key K, c *Class) {
	if len(w.entries) >= w.limit {
		live := map[K]weak.Pointer[Class]{}
		for key, entry := range w.entries {
			if entry.Value() != nil {
				live[key] = entry
			}
		}
		w.entries, w.limit = live, 2*len(live)+8
	}
	w.entries[key] = weak.Make(c)
}

// Delete removes the class under key, if there is one.
func (w *WeakClasses[K]) Delete(key K) { delete(w.entries, key) }

// All yields the classes, in no order.
func (w *WeakClasses[K]) All(yield func(*Class) bool) {
	for _, entry := range w.entries {
		if c := entry.Value(); c != nil && !yield(c) {
			return
		}
	}
}
