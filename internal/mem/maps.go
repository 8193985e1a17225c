package mem

import "reflect"

// EachPointerValue calls visit for the values of the map m, which are pointers,
// until it returns false. It reads the map as one of another type with the same
// layout and hash, which is several times faster than package reflect.
//
// It does nothing unless the keys are strings or integers of 4 or 8 bytes, and there are at most limit.
func EachPointerValue(key reflect.Type, m Addr, limit int, visit func(Addr) bool) (n int, visitedAll bool) {
	switch kind := key.Kind(); {
	case kind == reflect.String:
		return eachValue[string](m, limit, visit)
	case kind < reflect.Int || kind > reflect.Uintptr:
		return 0, false
	case key.Size() == 4:
		return eachValue[uint32](m, limit, visit)
	case key.Size() == 8:
		return eachValue[uint64](m, limit, visit)
	}
	return 0, false
}

func eachValue[K comparable](m Addr, limit int, visit func(Addr) bool) (n int, visitedAll bool) {
	entries := *At[map[K]*byte](AddrOf(&m))
	if len(entries) > limit {
		return 0, false
	}
	for _, value := range entries {
		if !visit(AddrOf(value)) {
			return len(entries), false
		}
	}
	return len(entries), true
}
