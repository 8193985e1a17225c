package content

import (
	"errors"
	"strings"

	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/wire"
)

// A text names a prefab's objects by their ids, spelt as paths from the
// instance: the id "Guard/Bow" is Guard.Bow. Where that would be taken for
// another object, the key is a slash and the exact id.
const exactID = "/"

// Parts is the objects that a file has by itself, each instance counted as one.
type Parts struct {
	Plain     int
	Instances map[string]int // by prefab
	// RootPrefab is set if the root is an instance.
	RootClass, RootPrefab string
}

// AddInstance counts one.
func (p *Parts) AddInstance(prefab string, isRoot bool) {
	if p.Instances == nil {
		p.Instances = map[string]int{}
	}
	p.Instances[prefab]++
	if isRoot {
		p.RootPrefab = prefab
	}
}

// Parts counts the text's own objects.
func (o *Outline) Parts() Parts {
	parts := Parts{RootClass: valueOf(o.objects[0].class)}
	for _, obj := range o.objects {
		if obj.prefab != nil {
			parts.AddInstance(obj.prefab.Value, obj.outer == nil)
		} else if obj.class != nil {
			parts.Plain++
		}
	}
	return parts
}

// Summary is what is known of a prefab without laying it out.
type Summary struct {
	Class   string // the root's, or "" if that is not known
	Objects int    // nested ones too
}

// largePrefab is how many objects make it worth not listing them until a text names one.
const largePrefab = 1024

type prefabInfo struct {
	// members is nil if the prefab can't be read. The load then reports why.
	members          []codec.Member
	byID, bySpelling map[string]*codec.Member
}

func spell(id string) string { return wire.SpellID(id) }

func (s *schema) prefab(path string) *prefabInfo {
	if p := s.prefabs[path]; p != nil {
		return p
	}
	members, err := s.Members(path)
	// The load would meet these again, and so try each prefab of a chain twice as often as the last.
	if errors.Is(err, codec.ErrLoop) || errors.Is(err, wire.ErrLimit) {
		wire.Fail(err)
	}
	p := &prefabInfo{members, make(map[string]*codec.Member, len(members)), make(map[string]*codec.Member, len(members))}
	for i := 1; i < len(members); i++ {
		s.Pace.Tick()
		m := &members[i]
		p.byID[m.ID] = m
		if other := p.bySpelling[spell(m.ID)]; other == nil || len(m.ID) < len(other.ID) {
			p.bySpelling[spell(m.ID)] = m
		}
	}
	s.prefabs[path] = p
	return p
}

// idOf returns the id that a spelling stands for, whether or not the prefab has such an object.
func (p *prefabInfo) idOf(spelling string) string {
	if exact, isExact := strings.CutPrefix(spelling, exactID); isExact {
		return exact
	}
	if m := p.bySpelling[spelling]; m != nil {
		return m.ID
	}
	return spelling
}

// within returns the part of a path that comes after an instance's.
func within(instance, path string) string { return strings.TrimPrefix(path[len(instance):], ".") }

// keyStep spells a map's key as pins do, or returns "" if no pin can name it.
func (s *schema) keyStep(key wire.Value) string {
	goType, known := s.keyTypes[key.Type]
	if !known {
		goType = s.goTypeOfKey(key.Type)
		s.keyTypes[key.Type] = goType
	}
	if goType == nil {
		return ""
	}
	return codec.KeyStep(s.Heap, goType, key)
}

// goTypeOfKey finds a type that comes from a file by what it says.
func (s *schema) goTypeOfKey(t *wire.Type) *core.Type {
	s.describer.Type(core.TypeFor[string]()) // a placeholder may carry these
	s.describer.Type(core.TypeFor[int64]())
	if goType := s.describer.GoTypes()[t]; goType != nil {
		return goType
	}
	for described, goType := range s.describer.GoTypes() {
		if described.Equal(t) {
			return goType
		}
	}
	return nil
}
