package script

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

// maxTypeName bounds the nesting of a property's type too.
const maxTypeName = 256

var (
	identifier = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)
	classType  = core.TypeFor[*uclass.Class]()

	basicTypes = map[string]*core.Type{
		"bool": core.TypeFor[bool](), "string": core.TypeFor[string](), "number": core.TypeFor[float64](),
		"float32": core.TypeFor[float32](), "float64": core.TypeFor[float64](), "byte": core.TypeFor[byte](),
		"int": core.TypeFor[int](), "int8": core.TypeFor[int8](), "int16": core.TypeFor[int16](),
		"int32": core.TypeFor[int32](), "int64": core.TypeFor[int64](),
		"uint": core.TypeFor[uint](), "uint8": core.TypeFor[uint8](), "uint16": core.TypeFor[uint16](),
		"uint32": core.TypeFor[uint32](), "uint64": core.TypeFor[uint64](),
		"Class": classType, "Event": core.TypeFor[uobject.Event[struct{}]](),
	}
)

// parseType reads the type of a script's property, spelled much as Go spells it.
func (vm *VM) parseType(name string) (*core.Type, error) {
	if len(name) > maxTypeName {
		return nil, fmt.Errorf("a type of %d bytes is over the limit of %d", len(name), maxTypeName)
	}
	name = strings.TrimSpace(name)
	head, inside, rest, bracketed := cutBrackets(name)
	switch {
	case !bracketed:
		return vm.namedType(name)
	case head == "" && inside == "":
		elem, err := vm.parseType(rest)
		if err != nil {
			return nil, err
		}
		return core.Container(nil, elem), nil
	case head == "map":
		key, keyErr := vm.parseType(inside)
		elem, err := vm.parseType(rest)
		if err = errors.Join(keyErr, err); err != nil {
			return nil, err
		}
		if !key.Go.Comparable() {
			return nil, fmt.Errorf("%s can't be a key", text.A(key))
		}
		return core.Container(key, elem), nil
	case head == "Event" && rest == "":
		argument, err := vm.parseType(inside)
		event := *core.TypeFor[uobject.Event[any]]()
		event.Elem = argument
		return &event, err
	case head == "Weak" && rest == "":
		c, err := vm.lookUp(inside)
		return core.TypeFor[uobject.Weak[uobject.Object]]().Narrow(c), err
	case head == "Soft" && rest == "":
		c, err := vm.lookUp(inside)
		return core.TypeFor[uobject.Soft[uobject.Object]]().Narrow(c), err
	}
	return nil, fmt.Errorf("%q is no type; those with brackets are []T, map[K]V, Weak[C], Soft[C] and Event[T]", name)
}

// cutBrackets splits head[inside]rest at its first bracket and the one that closes it.
func cutBrackets(s string) (head, inside, rest string, found bool) {
	open, depth := strings.IndexByte(s, '['), 0
	for i := open; open >= 0 && i < len(s); i++ {
		switch s[i] {
		case '[':
			depth++
		case ']':
			depth--
		}
		if depth == 0 {
			return strings.TrimSpace(s[:open]), strings.TrimSpace(s[open+1 : i]), s[i+1:], true
		}
	}
	return "", "", "", false
}

func (vm *VM) namedType(name string) (*core.Type, error) {
	if t := basicTypes[name]; t != nil {
		return t, nil
	}
	if e := core.FindEnum(name); e != nil {
		return e.Type, nil
	}
	if s := core.FindStruct(name); s != nil {
		return s.Type, nil
	}
	className := strings.TrimPrefix(name, "*")
	if c := vm.findClass(className); c != nil {
		return vm.referenceType(c)
	}
	names := slices.AppendSeq(vm.classNames(), maps.Keys(basicTypes))
	for _, e := range core.Enums() {
		names = append(names, e.Name)
	}
	for _, s := range core.Structs() {
		names = append(names, s.Name)
	}
	return nil, &unknownName{className, fmt.Sprintf("%q is no basic type, class, enum or registered struct%s", name, text.Suggest(name, names))}
}

// referenceType is a pointer to the Go struct of c, which may not be defined yet.
func (vm *VM) referenceType(c *core.Class) (*core.Type, error) {
	_, native, err := vm.ancestry(c)
	if err != nil {
		return nil, err
	}
	t := core.TypeOf(reflect.PointerTo(native.Type.Go))
	if c.Heap != nil {
		t = t.Narrow(c)
	}
	return t, nil
}
