package cast_test

import (
	"fmt"
	"slices"
	"sync"

	"github.com/marrow/marrow/cast"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

// The longest base chain. Each struct is named for the length of its own.
type (
	d2  struct{ uobject.Object }
	d3  struct{ d2 }
	d4  struct{ d3 }
	d5  struct{ d4 }
	d6  struct{ d5 }
	d7  struct{ d6 }
	d8  struct{ d7 }
	d9  struct{ d8 }
	d10 struct{ d9 }
	d11 struct{ d10 }
	d12 struct{ d11 }
	d13 struct{ d12 }
	d14 struct{ d13 }
	d15 struct{ d14 }
	d16 struct{ d15 }
	d17 struct{ d16 }
	d18 struct{ d17 }
	d19 struct{ d18 }
	d20 struct{ d19 }
	d21 struct{ d20 }
	d22 struct{ d21 }
	d23 struct{ d22 }
	d24 struct{ d23 }
	d25 struct{ d24 }
	d26 struct{ d25 }
	d27 struct{ d26 }
	d28 struct{ d27 }
	d29 struct{ d28 }
	d30 struct{ d29 }
	d31 struct{ d30 }
	d32 struct{ d31 }
	d33 struct{ d32 }
	d34 struct{ d33 }
	d35 struct{ d34 }
	d36 struct{ d35 }
	d37 struct{ d36 }
	d38 struct{ d37 }
	d39 struct{ d38 }
	d40 struct{ d39 }
	d41 struct{ d40 }
	d42 struct{ d41 }
	d43 struct{ d42 }
	d44 struct{ d43 }
	d45 struct{ d44 }
	d46 struct{ d45 }
	d47 struct{ d46 }
	d48 struct{ d47 }
	d49 struct{ d48 }
)

// A target is a class, with cast.To for its struct.
type target struct {
	class *uclass.Class
	to    func(uobject.Any) uobject.Any
}

func targetOf[T any, P uobject.Ptr[T]](class *uclass.Class) target {
	return target{class, func(obj uobject.Any) uobject.Any {
		if cast := cast.To[T, P](obj); cast != nil {
			return P(cast)
		}
		return nil
	}}
}

func extend[T any, P uobject.Ptr[T]](chain *[]target) {
	class := uclass.Register[T](fmt.Sprint("deep.D", len(*chain)+1), (*chain)[len(*chain)-1].class)
	*chain = append(*chain, targetOf[T, P](class))
}

var longest = func() []target {
	chain := []target{targetOf[uobject.Object](uobject.ObjectClass)}
	for _, add := range []func(*[]target){
		extend[d2], extend[d3], extend[d4], extend[d5], extend[d6], extend[d7], extend[d8], extend[d9],
		extend[d10], extend[d11], extend[d12], extend[d13], extend[d14], extend[d15], extend[d16], extend[d17],
		extend[d18], extend[d19], extend[d20], extend[d21], extend[d22], extend[d23], extend[d24], extend[d25],
		extend[d26], extend[d27], extend[d28], extend[d29], extend[d30], extend[d31], extend[d32], extend[d33],
		extend[d34], extend[d35], extend[d36], extend[d37], extend[d38], extend[d39], extend[d40], extend[d41],
		extend[d42], extend[d43], extend[d44], extend[d45], extend[d46], extend[d47], extend[d48],
	} {
		add(&chain)
	}
	return chain
}()

// Each instantiation of flagged is a class of its own, and each of these functions multiplies them by four.
type flagged[N any] struct{ uobject.Object }

func fourOf[N any]() []func() target {
	return []func() target{takeFlag[[0]N], takeFlag[[1]N], takeFlag[[2]N], takeFlag[[3]N]}
}

func sixteenOf[N any]() []func() target {
	return slices.Concat(fourOf[[0]N](), fourOf[[1]N](), fourOf[[2]N](), fourOf[[3]N]())
}

func takeFlag[N any]() target {
	name := fmt.Sprintf("flag.%T", *new(N))
	return targetOf[flagged[N]](uclass.Register[flagged[N]](name, uobject.ObjectClass, uclass.CastFlag()))
}

// otherFlags takes the 62 flags that Actor and Pawn leave.
var otherFlags = sync.OnceValue(func() (targets []target) {
	for _, take := range slices.Concat(sixteenOf[int8](), sixteenOf[int16](), sixteenOf[int32](), sixteenOf[int64]())[:62] {
		targets = append(targets, take())
	}
	return targets
})
