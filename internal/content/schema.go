package content

import (
	"bytes"
	"encoding"
	"fmt"
	"slices"

	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/wire"
)

// Env is what a text needs besides itself, since it has no types.
type Env struct {
	// Heap has the classes.
	Heap   *core.Heap
	Config *codec.Config
	// Pace is that of the load which reads the text, if there is one.
	Pace *codec.Pacer
	// Members returns the objects of a prefab, the root first.
	Members func(path string) ([]codec.Member, error)
	// Summary returns that of a prefab, or else a zero one.
	Summary func(path string) Summary
	// Prefabs is the heap that Members reads from, and that learns what unknown classes derive from.
	Prefabs *core.Heap
	// IsSetByPostInit reports whether a load has seen a PostInit fill in a property.
	IsSetByPostInit func(*core.Field) bool
}

// A schema is today's classes and types as files describe them. It lasts for one text.
type schema struct {
	*Env
	describer *codec.Describer
	classes   map[string]*classInfo // by the name that a text gives; nil for an unknown one
	prefabs   map[string]*prefabInfo
	zeros     map[*wire.Type]wire.Value
	keyTypes  map[*wire.Type]*core.Type
	byName    map[string]*core.Type
	indexed   int // how many described types byName has seen
}

func newSchema(env *Env) *schema {
	return &schema{Env: env, describer: codec.NewDescriber(env.Config), classes: map[string]*classInfo{},
		prefabs: map[string]*prefabInfo{}, zeros: map[*wire.Type]wire.Value{}, keyTypes: map[*wire.Type]*core.Type{}, byName: map[string]*core.Type{}}
}

type classInfo struct {
	class    *core.Class
	chain    []string
	owners   []string // the names that redirects may know it by
	props    []wire.Prop
	defaults []wire.Value
	tags     map[string]int
}

// class returns nil if no class has the name, or the one that it is redirected to.
func (s *schema) class(name string) *classInfo {
	info, known := s.classes[name]
	if !known {
		if class := s.Heap.FindClass(s.Config.Redirects.Class(name)); class != nil {
			info = s.describe(class, name)
		}
		s.classes[name] = info
	}
	return info
}

func (s *schema) describe(class *core.Class, written string) *classInfo {
	info := &classInfo{class: class, tags: map[string]int{}}
	for _, base := range class.Chain {
		info.chain = append(info.chain, base.Name)
	}
	info.owners = append(slices.Clone(info.chain), written)
	slices.Reverse(info.owners)
	for _, f := range class.Props {
		if f.Saves() {
			info.tags[f.Name] = len(info.props)
			info.props = append(info.props, wire.Prop{Field: wire.Field{Name: f.Name, Type: s.describer.Type(f.Type)}, Owner: len(f.Owner.Chain) - 1})
			info.defaults = append(info.defaults, s.describer.Default(class, f))
		}
	}
	return info
}

// field returns the field of a struct that a name loads into by a rename, or that is deprecated, or nil.
func (s *schema) field(t *wire.Type, name string) *core.Field {
	goType := s.goType(t)
	if goType == nil {
		return nil
	}
	return s.describer.Field([]string{t.Name}, name, goType.Props)
}

// zero returns what a part of a value is where the text leaves it out and no default says otherwise.
func (s *schema) zero(t *wire.Type) wire.Value {
	v, known := s.zeros[t]
	if known {
		return v
	}
	v = wire.Zero(t)
	switch t.Kind {
	case wire.Struct:
		for i, f := range t.Fields {
			v.Items[i] = s.zero(f.Type)
		}
	case wire.Array:
		v.Items = slices.Repeat([]wire.Value{s.zero(t.Elem)}, len(v.Items))
	case wire.Binary, wire.Text:
		if goType := s.marshaled(t); goType != nil {
			guarded(func() (err error) {
				v.Data, err = goType.Marshal(goType.New())
				return err
			})
		}
	}
	s.zeros[t] = v
	return v
}

// goType returns the Go type behind a Struct, a Binary or a Text, or nil. One that comes from a file is known by its name.
func (s *schema) goType(t *wire.Type) *core.Type {
	described := s.describer.GoTypes()
	if goType := described[t]; goType != nil {
		return goType
	}
	if named := core.FindStruct(t.Name); named != nil {
		return named.Type
	}
	if s.indexed < len(described) {
		s.indexed = len(described)
		for t, goType := range described {
			if t.Named() == t && t.Name != "" {
				s.byName[t.Name] = goType
			}
		}
	}
	return s.byName[t.Name]
}

// marshaled is goType for a type that has a marshaler.
func (s *schema) marshaled(t *wire.Type) *core.Type {
	if goType := s.goType(t); goType != nil && goType.Marshaled() {
		return goType
	}
	return nil
}

// guarded turns the panic of a game's marshaler into an error.
func guarded(call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a marshaler panicked: %v", cause)
		}
	}()
	return call()
}

// fromText returns the bytes of a Binary that people write as text, such as a time.
func (s *schema) fromText(t *wire.Type, written []byte) (data []byte, err error) {
	goType := s.marshaled(t)
	if goType == nil || !goType.CanUnmarshal(core.TextMarshaler) {
		return nil, fmt.Errorf("%s is written as !!binary and base64", t)
	}
	err = guarded(func() (err error) {
		value := goType.New()
		if err := goType.Unmarshal(value, core.TextMarshaler, written); err != nil {
			return err
		}
		data, err = goType.Marshal(value)
		return err
	})
	return data, err
}

// asText returns the text for a Binary, if it has one that gives back the same bytes.
func (s *schema) asText(v wire.Value) (written []byte, ok bool) {
	goType := s.marshaled(v.Type)
	if goType == nil || !goType.CanUnmarshal(core.BinaryMarshaler) {
		return nil, false
	}
	value := goType.New()
	marshaler, ok := goType.Pointer(value).(encoding.TextMarshaler)
	if !ok {
		return nil, false
	}
	err := guarded(func() (err error) {
		if err := goType.Unmarshal(value, core.BinaryMarshaler, bytes.Clone(v.Data)); err != nil {
			return err
		}
		written, err = marshaler.MarshalText()
		return err
	})
	if err != nil {
		return nil, false
	}
	back, err := s.fromText(v.Type, written)
	return written, err == nil && bytes.Equal(back, v.Data)
}
