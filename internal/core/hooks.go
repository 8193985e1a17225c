package core

import (
	"fmt"
	"math/bits"
	"reflect"
	"slices"
	"strings"
)

// Hooks is a set of the optional methods that a class has.
type Hooks uint8

// The hooks, in the order of HookMethods.
const (
	PostInit Hooks = 1 << iota
	Serialize
	PostDuplicate
	PostLoad
	AddReferences
	BeginDestroy
	ReadyForFinishDestroy
	FinishDestroy
)

// A Method is one that Marrow looks for on users' types.
type Method struct {
	Name string
	// Signature is text because its types are in packages that import this one.
	Signature string
	// on spells the name as a constant. With a variable, the linker would keep
	// every exported method of the whole program.
	on func(reflect.Type) (reflect.Method, bool)
}

// HookMethods describes the hooks.
var HookMethods = []Method{
	{"PostInit", "()", func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("PostInit") }},
	serializeMethod,
	{"PostDuplicate", "(uobject.Any)", func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("PostDuplicate") }},
	{"PostLoad", "() error", func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("PostLoad") }},
	{"AddReferences", "(func(uobject.Any))", func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("AddReferences") }},
	{"BeginDestroy", "()", func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("BeginDestroy") }},
	{"ReadyForFinishDestroy", "() bool", func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("ReadyForFinishDestroy") }},
	{"FinishDestroy", "()", func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("FinishDestroy") }},
}

var (
	serializeMethod = Method{"Serialize", "(*serialize.Archive)", func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("Serialize") }}
	headerMethod    = Method{Name: "UObject", on: func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("UObject") }}
	binaryMethod    = Method{Name: "MarshalBinary", on: func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("MarshalBinary") }}
	textMethod      = Method{Name: "MarshalText", on: func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("MarshalText") }}
)

// IsHook reports whether the runtime calls Go methods of that name by itself.
func IsHook(name string) bool { return HookNamed(name) != 0 }

// ScriptHooks are those that a script's class can have too. Go's runs first.
const ScriptHooks = PostInit | PostLoad | BeginDestroy

// HookNamed returns the hook of that name, or 0.
func HookNamed(name string) Hooks {
	if i := slices.IndexFunc(HookMethods, func(m Method) bool { return m.Name == name }); i >= 0 {
		return 1 << i
	}
	return 0
}

// Name returns the name of a single hook.
func (hook Hooks) Name() string { return HookMethods[bits.TrailingZeros8(uint8(hook))].Name }

func (h *Header) hasGoHook(hook Hooks) bool {
	return h.Class.Heap == nil || h.Class.Native().Hooks&hook != 0
}

func (h *Header) runScriptHook(hook Hooks) error {
	if h.Class.Heap == nil || h.Heap == nil || h.Heap.Scripts == nil {
		return nil
	}
	return h.Heap.Scripts.RunHook(h, hook)
}

// RunPostLoad runs the PostLoad of an object whose class has one.
func (h *Header) RunPostLoad() error {
	if h.hasGoHook(PostLoad) {
		if err := h.Self().(interface{ PostLoad() error }).PostLoad(); err != nil {
			return err
		}
	}
	return h.runScriptHook(PostLoad)
}

// classHooks finds the hooks of a class's struct, and any that would misfire.
func classHooks(g reflect.Type) (hooks Hooks, err error) {
	for i, hook := range HookMethods {
		for _, embedded := range hook.promoters(g) {
			if embedded.Index[0] != 0 {
				return 0, fmt.Errorf("the embedded field %s has the hook %s, which would be taken for the class's own or hide its parent's; give the field a name",
					embedded.Name, hook.Name)
			}
		}
		if hook.isOn(g) {
			if err := hook.check(g); err != nil {
				return 0, err
			}
			hooks |= 1 << i
		} else if hook.isOn(g.Field(0).Type) {
			return 0, fmt.Errorf("the field %s hides the parent's hook of that name; rename the field", hook.Name)
		}
	}
	return hooks, nil
}

// isOn reports whether g, or a pointer to it, has a method of that name.
func (m Method) isOn(g reflect.Type) bool {
	_, onValue := m.on(g)
	_, onPointer := m.on(pointerTo(g))
	return onValue || onPointer
}

// signatureOn returns the signature of the method on a pointer to g, or "" if it has none.
func (m Method) signatureOn(g reflect.Type) string {
	method, found := m.on(pointerTo(g))
	if !found {
		return ""
	}
	rest := strings.TrimPrefix(method.Type.String(), "func("+method.Type.In(0).String())
	return "(" + strings.TrimPrefix(rest, ", ")
}

// check returns the reason that the method of struct g would not work as a hook.
func (m Method) check(g reflect.Type) error {
	cure := fmt.Sprintf("declare it as func (*%s) %s%s", g.Name(), m.Name, m.Signature)
	if found := m.signatureOn(g); found != m.Signature {
		return fmt.Errorf("the hook %s%s of %s would never be called; %s", m.Name, found, g, cure)
	}
	if _, onValue := m.on(g); onValue && len(m.promoters(g)) == 0 {
		return fmt.Errorf("the hook %s of %s has a value receiver, so it would work on a copy; %s", m.Name, g, cure)
	}
	return nil
}

// promoters lists the embedded fields that offer the method, unless struct g declares it itself.
func (m Method) promoters(g reflect.Type) (fields []reflect.StructField) {
	for f := range g.Fields() {
		if f.Anonymous && m.isOn(f.Type) {
			fields = append(fields, f)
		}
	}
	if len(fields) > 0 && (m.isDeclaredOn(g) || m.isDeclaredOn(pointerTo(g))) {
		return nil
	}
	return fields
}

func (m Method) isDeclaredOn(receiver reflect.Type) bool {
	method, found := m.on(receiver)
	return found && isWritten(receiver, method)
}

func hasSerialize(g reflect.Type) bool {
	return serializeMethod.signatureOn(g) == serializeMethod.Signature
}

// hasOwnSerialize reports whether a plain struct has the Serialize hook, other
// than by promotion from a property, which gets its own call.
func hasOwnSerialize(g reflect.Type) bool {
	return hasSerialize(g) && !slices.ContainsFunc(serializeMethod.promoters(g), reflect.StructField.IsExported)
}
