package mem

import (
	"runtime/debug"
	"sync"
)

// NestingLock is a mutex that the goroutine which holds it may take again. A
// program has room for only one.
//
// Go gives a goroutine no identity, but does give it one setting of its own that
// can be read back: [debug.SetPanicOnFault]. The holder turns that on.
type NestingLock struct{ mutex sync.Mutex }

// Do runs fn with the lock held.
func (l *NestingLock) Do(fn func()) {
	wasOn := debug.SetPanicOnFault(true)
	defer debug.SetPanicOnFault(wasOn)
	switch {
	case l.mutex.TryLock():
		defer l.mutex.Unlock()
	case !wasOn: // another goroutine has it
		l.mutex.Lock()
		defer l.mutex.Unlock()
	}
	fn()
}
