package main

import (
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

// Eight kinds of unit, and eight kinds of prop that are no unit.
type (
	unit struct {
		uobject.Object
		Health int
	}
	prop struct {
		uobject.Object
		Weight int
	}
	unit0 struct{ unit }
	unit1 struct{ unit }
	unit2 struct{ unit }
	unit3 struct{ unit }
	unit4 struct{ unit }
	unit5 struct{ unit }
	unit6 struct{ unit }
	unit7 struct{ unit }
	prop0 struct{ prop }
	prop1 struct{ prop }
	prop2 struct{ prop }
	prop3 struct{ prop }
	prop4 struct{ prop }
	prop5 struct{ prop }
	prop6 struct{ prop }
	prop7 struct{ prop }
)

// hasUnit is how plain Go reaches an embedded base type.
type hasUnit interface{ asUnit() *unit }

func (u *unit) asUnit() *unit { return u }

var (
	unitClass   = uclass.Register[unit]("bench.unit", uobject.ObjectClass)
	propClass   = uclass.Register[prop]("bench.prop", uobject.ObjectClass)
	unitClasses = []*uclass.Class{
		uclass.Register[unit0]("bench.unit0", unitClass),
		uclass.Register[unit1]("bench.unit1", unitClass),
		uclass.Register[unit2]("bench.unit2", unitClass),
		uclass.Register[unit3]("bench.unit3", unitClass),
		uclass.Register[unit4]("bench.unit4", unitClass),
		uclass.Register[unit5]("bench.unit5", unitClass),
		uclass.Register[unit6]("bench.unit6", unitClass),
		uclass.Register[unit7]("bench.unit7", unitClass),
	}
	propClasses = []*uclass.Class{
		uclass.Register[prop0]("bench.prop0", propClass),
		uclass.Register[prop1]("bench.prop1", propClass),
		uclass.Register[prop2]("bench.prop2", propClass),
		uclass.Register[prop3]("bench.prop3", propClass),
		uclass.Register[prop4]("bench.prop4", propClass),
		uclass.Register[prop5]("bench.prop5", propClass),
		uclass.Register[prop6]("bench.prop6", propClass),
		uclass.Register[prop7]("bench.prop7", propClass),
	}
)

// A chain of classes, each named for its depth.
type (
	depth1  struct{ uobject.Object }
	depth2  struct{ depth1 }
	depth3  struct{ depth2 }
	depth4  struct{ depth3 }
	depth5  struct{ depth4 }
	depth6  struct{ depth5 }
	depth7  struct{ depth6 }
	depth8  struct{ depth7 }
	depth9  struct{ depth8 }
	depth10 struct{ depth9 }
	depth11 struct{ depth10 }
	depth12 struct{ depth11 }
	depth13 struct{ depth12 }
	depth14 struct{ depth13 }
	depth15 struct{ depth14 }
	depth16 struct{ depth15 }
	depth17 struct{ depth16 }
	depth18 struct{ depth17 }
	depth19 struct{ depth18 }
	depth20 struct{ depth19 }
	depth21 struct{ depth20 }
	depth22 struct{ depth21 }
	depth23 struct{ depth22 }
	depth24 struct{ depth23 }
)

func (*depth2) isDepth2() {}

// depthClasses[n] is the class at depth n. Only depth1 has a cast flag.
var depthClasses = func() []*uclass.Class {
	chain := []*uclass.Class{uobject.ObjectClass, uclass.Register[depth1]("bench.depth1", uobject.ObjectClass, uclass.CastFlag())}
	chain = append(chain, uclass.Register[depth2]("bench.depth2", chain[1]))
	chain = append(chain, uclass.Register[depth3]("bench.depth3", chain[2]))
	chain = append(chain, uclass.Register[depth4]("bench.depth4", chain[3]))
	chain = append(chain, uclass.Register[depth5]("bench.depth5", chain[4]))
	chain = append(chain, uclass.Register[depth6]("bench.depth6", chain[5]))
	chain = append(chain, uclass.Register[depth7]("bench.depth7", chain[6]))
	chain = append(chain, uclass.Register[depth8]("bench.depth8", chain[7]))
	chain = append(chain, uclass.Register[depth9]("bench.depth9", chain[8]))
	chain = append(chain, uclass.Register[depth10]("bench.depth10", chain[9]))
	chain = append(chain, uclass.Register[depth11]("bench.depth11", chain[10]))
	chain = append(chain, uclass.Register[depth12]("bench.depth12", chain[11]))
	chain = append(chain, uclass.Register[depth13]("bench.depth13", chain[12]))
	chain = append(chain, uclass.Register[depth14]("bench.depth14", chain[13]))
	chain = append(chain, uclass.Register[depth15]("bench.depth15", chain[14]))
	chain = append(chain, uclass.Register[depth16]("bench.depth16", chain[15]))
	chain = append(chain, uclass.Register[depth17]("bench.depth17", chain[16]))
	chain = append(chain, uclass.Register[depth18]("bench.depth18", chain[17]))
	chain = append(chain, uclass.Register[depth19]("bench.depth19", chain[18]))
	chain = append(chain, uclass.Register[depth20]("bench.depth20", chain[19]))
	chain = append(chain, uclass.Register[depth21]("bench.depth21", chain[20]))
	chain = append(chain, uclass.Register[depth22]("bench.depth22", chain[21]))
	chain = append(chain, uclass.Register[depth23]("bench.depth23", chain[22]))
	chain = append(chain, uclass.Register[depth24]("bench.depth24", chain[23]))
	return chain
}()
