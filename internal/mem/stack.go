package mem

import "runtime"

// Descend is called at each level of a recursion that may go deep. On wasm, calls
// take the host's stack, which is small, and a switch of goroutines empties it.
func Descend(depth int) {
	if runtime.GOARCH == "wasm" && depth%128 == 0 {
		runtime.Gosched()
	}
}
