package vet

import (
	"go/types"
	"slices"
)

// chain lists a class's struct and then its ancestors'. For any other type it is empty.
func chain(t types.Type) (structs []types.Type) {
	for t != nil {
		t = types.Unalias(t)
		structs = append(structs, t)
		if named, is := t.(*types.Named); is && isPackage(named.Obj().Pkg(), "uobject") && named.Obj().Name() == "Object" {
			return structs
		}
		fields, _ := t.Underlying().(*types.Struct)
		if fields == nil || fields.NumFields() == 0 || !fields.Field(0).Embedded() {
			break
		}
		t = fields.Field(0).Type()
	}
	return nil
}

func isClass(t types.Type) bool { return chain(t) != nil }

func derives(t, base types.Type) bool {
	return slices.ContainsFunc(chain(t), func(ancestor types.Type) bool { return types.Identical(ancestor, base) })
}

// pointee returns what a pointer points to, or any other type as it is.
func pointee(t types.Type) types.Type {
	if pointer, is := t.Underlying().(*types.Pointer); is {
		return types.Unalias(pointer.Elem())
	}
	return types.Unalias(t)
}

func methodOf(t types.Type, name string) *types.Func {
	found, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	method, _ := found.(*types.Func)
	return method
}

// isGeneric reports whether t is, or is made from, a type parameter.
func isGeneric(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return true
	case *types.Named:
		return t.TypeParams().Len() > t.TypeArgs().Len() || slices.ContainsFunc(slices.Collect(t.TypeArgs().Types()), isGeneric)
	case *types.Map:
		return isGeneric(t.Key()) || isGeneric(t.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return isGeneric(f.Type()) })
	case interface{ Elem() types.Type }:
		return isGeneric(t.Elem())
	}
	return false
}
