package uobject_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/marrow/marrow/uobject"
)

// Long lists have an index and short ones have none, so the crowd's size varies.
func TestEventsAgreeWithAPlainList(t *testing.T) {
	for seed := range uint64(20) {
		rng, heap := rand.New(rand.NewPCG(seed, 1)), uobject.NewHeap()
		guns := make([]*Gun, 2+8*seed)
		for i := range guns {
			guns[i] = uobject.New[Gun](heap)
		}
		var event uobject.Event[int]
		var closures, heard []int
		named := map[int]bool{}
		for range 2000 {
			i := rng.IntN(len(guns))
			switch roll := rng.IntN(40); {
			case roll < 12:
				_ = event.Bind(guns[i], func(int) { heard = append(heard, i) })
				closures = append(closures, i)
			case roll < 24:
				_ = event.BindFunction(guns[i], "Load")
				named[i] = true
			case roll < 39:
				event.Unbind(guns[i])
				closures = slices.DeleteFunc(closures, func(j int) bool { return j == i })
				delete(named, i)
			default:
				heard = nil
				if err := event.Broadcast(1); err != nil || !slices.Equal(heard, closures) {
					t.Fatalf("seed %d: heard %v, want %v; %v", seed, heard, closures, err)
				}
				for j, gun := range guns {
					if gun.Ammo > 1 || (gun.Ammo == 1) != named[j] {
						t.Fatalf("seed %d: gun %d was called %d times", seed, j, gun.Ammo)
					}
					gun.Ammo = 0
				}
			}
		}
	}
}

func TestShallowCopiesOfAnEventBindApart(t *testing.T) {
	for _, size := range []int{0, 1, 2, 5, 40, 100} {
		heap := uobject.NewHeap()
		a, b := uobject.New[Gun](heap), uobject.New[Gun](heap)
		var first uobject.Event[int]
		for range size {
			_ = first.BindFunction(uobject.New[Gun](heap), "Load")
		}
		second := first
		_ = first.BindFunction(a, "Load")
		second.Unbind(a)
		_ = second.BindFunction(b, "Load")
		_ = second.BindFunction(a, "Load")
		_ = first.Broadcast(1)
		_ = second.Broadcast(10)
		if a.Ammo != 11 || b.Ammo != 10 {
			t.Errorf("after %d others: %d and %d, want 11 and 10", size, a.Ammo, b.Ammo)
		}
	}
}
