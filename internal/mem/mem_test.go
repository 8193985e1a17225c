package mem

import (
	"runtime"
	"runtime/debug"
	"sync"
	"testing"
)

func TestGoMovesNothingOnItsHeap(t *testing.T) {
	values := make([]*[8]*int, 1000)
	numbers := make([]uintptr, len(values))
	for i := range values {
		values[i] = new([8]*int)
		numbers[i] = AddrOf(values[i]).Number()
	}
	runtime.GC()
	runtime.GC()
	for i, value := range values {
		if At[[8]*int](AddrAt(numbers[i])) != value {
			t.Fatalf("value %d has moved", i)
		}
	}
}

func TestNestingLockAdmitsOnlyItsHolder(t *testing.T) {
	var lock NestingLock
	var group sync.WaitGroup
	count := 0
	for range 8 {
		group.Go(func() {
			lock.Do(func() {
				before := count
				runtime.Gosched()
				lock.Do(func() { count = before + 1 })
			})
			if debug.SetPanicOnFault(false) {
				t.Error("the goroutine's setting was left on")
			}
		})
	}
	group.Wait()
	if count != 8 {
		t.Errorf("%d of 8 goroutines counted", count)
	}
}

func TestAGoroutineThatTheHolderStartsWaitsForTheLock(t *testing.T) {
	var lock NestingLock
	var group sync.WaitGroup
	released := false
	lock.Do(func() {
		group.Go(func() {
			lock.Do(func() {
				if !released {
					t.Error("it was taken for the holder")
				}
			})
		})
		for range 100 {
			runtime.Gosched()
		}
		released = true
	})
	group.Wait()
}
