package schema

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/textfile"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/versioning"
)

const (
	maxSchemaSize     = 16 << 20
	maxSchemaNesting  = 100
	schemaPunctuation = "[]*="
)

var (
	schemaToken = regexp.MustCompile(`^(?:"(?:[^"\\]|\\.)*"|[^\s"\[\]*=]+|\S)`)
	// namingKinds are spelled kind[name].
	namingKinds      = []wire.Kind{wire.Object, wire.Weak, wire.Soft, wire.Binary, wire.Text}
	plainSchemaTypes = func() map[string]*wire.Type {
		all := map[string]*wire.Type{}
		for _, kind := range []wire.Kind{wire.Bool, wire.Int, wire.Uint, wire.Float, wire.String, wire.Class, wire.Event} {
			for bits := 8; bits <= 64; bits *= 2 {
				if t := (&wire.Type{Kind: kind, Bits: bits}); !t.IsNumber() {
					all[t.String()] = &wire.Type{Kind: kind}
				} else if t.IsWhole() {
					all[t.String()] = t
				}
			}
		}
		return all
	}()
)

// A schema is what [Write] wrote, in the terms of a file's tables.
type schema struct {
	versions   versioning.Stamp
	classes    []*schemaClass
	registered []*wire.Type
	enums      []*wire.Type
	labels     map[*wire.Type]string
	holds      map[*wire.Type][]*wire.Type // what each interface could
}

type schemaClass struct {
	name             string
	parent           *schemaClass
	abstract, hooked bool
	props            []schemaProp // its own
}

type schemaProp struct {
	wire.Field
	saveGame bool
}

// chain returns the class's ancestors and itself, root first.
func (c *schemaClass) chain() (chain []*schemaClass) {
	for ; c != nil && len(chain) <= core.MaxDepth; c = c.parent {
		chain = append(chain, c)
	}
	slices.Reverse(chain)
	return chain
}

type schemaParser struct {
	schema
	types        map[string]*wire.Type // by label
	classesNamed map[string]*schemaClass
	naming       map[[2]string]*wire.Type // shared, so that each is checked once

	line int
	rest string // of the line
}

func parseSchema(data []byte) (s *schema, err error) {
	if len(data) > maxSchemaSize {
		return nil, fmt.Errorf("%w: a schema has at most %d bytes", wire.ErrLimit, maxSchemaSize)
	}
	if data, err = textfile.Decode(data); err != nil {
		return nil, err
	}
	defer wire.Catch(&err)
	p := &schemaParser{types: map[string]*wire.Type{}, classesNamed: map[string]*schemaClass{}, naming: map[[2]string]*wire.Type{}}
	p.labels, p.holds = map[*wire.Type]string{}, map[*wire.Type][]*wire.Type{}
	// A block may name those below it, so a first pass declares them all.
	source := string(data)
	p.eachLine(source, func(indented bool) {
		if !indented {
			p.declare()
		}
	})
	var member func()
	p.eachLine(source, func(indented bool) {
		if !indented {
			member = p.block()
		} else if member == nil {
			p.fail("it is indented, but what is above it has no members")
		} else {
			member()
		}
		if p.rest != "" {
			p.fail("%.40q is left over", p.rest)
		}
	})
	return &p.schema, nil
}

// eachLine visits the lines after the heading, but for blank ones and comments.
func (p *schemaParser) eachLine(source string, visit func(indented bool)) {
	headed := false
	p.line = 0
	for line := range strings.Lines(source) {
		p.line++
		switch p.rest = strings.TrimSpace(line); {
		case p.rest == "" || p.rest[0] == '#':
		case headed:
			visit(!strings.HasPrefix(line, p.rest))
		case strings.Join(strings.Fields(p.rest), " ") != schemaHeading:
			p.fail("want %q, as serialize.Schema writes it, not %.40q", schemaHeading, p.rest)
		default:
			headed = true
		}
	}
	if !headed {
		wire.Fail(errors.New("it is empty; write serialize.Schema() to it"))
	}
}

func (p *schemaParser) fail(format string, args ...any) {
	wire.Fail(fmt.Errorf("line %d: %s", p.line, fmt.Sprintf(format, args...)))
}

// take reads a token if it is the next.
func (p *schemaParser) take(token string) bool {
	if !strings.HasPrefix(p.rest, token) || schemaToken.FindString(p.rest) != token {
		return false
	}
	p.rest = strings.TrimSpace(p.rest[len(token):])
	return true
}

func (p *schemaParser) expect(token string) {
	if !p.take(token) {
		p.fail("want %s before %.40q", token, p.rest)
	}
}

func (p *schemaParser) word(what string) string {
	token := schemaToken.FindString(p.rest)
	word, err := token, error(nil)
	if strings.HasPrefix(token, `"`) {
		word, err = strconv.Unquote(token)
	}
	if err != nil || strings.Contains(schemaPunctuation, token) || len(word) > wire.MaxName {
		p.fail("want %s, not %.40q", what, p.rest)
	}
	p.rest = strings.TrimSpace(p.rest[len(token):])
	return word
}

func (p *schemaParser) number(low, high int64) int64 {
	word := p.word("a number")
	n, err := strconv.ParseInt(word, 10, 64)
	if err != nil || n < low || n > high {
		p.fail("want a number from %d to %d, not %.40q", low, high, word)
	}
	return n
}

// setting reads key=value, if that is next.
func (p *schemaParser) setting(key string) (value string, given bool) {
	if !p.take(key) {
		return "", false
	}
	p.expect("=")
	return p.word("a name"), true
}

// A recursive type is a slice until its block says what it is.
var schemaBlocks = map[string]wire.Kind{"struct": wire.Struct, "enum": wire.Enum, "interface": wire.Interface, "type": wire.Slice}

func (p *schemaParser) declare() {
	keyword := p.word("a keyword")
	kind, isType := schemaBlocks[keyword]
	switch {
	case isType:
		label := p.word("a name")
		if p.types[label] != nil || plainSchemaTypes[label] != nil {
			p.fail("the type %s is declared twice", text.Safe(label))
		}
		p.types[label] = &wire.Type{Kind: kind}
		p.labels[p.types[label]] = label
	case keyword == "class":
		class := &schemaClass{name: p.word("a name")}
		if p.classesNamed[class.name] != nil {
			p.fail("the class %s is declared twice", text.Safe(class.name))
		}
		p.classesNamed[class.name], p.classes = class, append(p.classes, class)
	case keyword != "versions" && keyword != "registered":
		p.fail("want versions, class, registered, struct, enum, interface, type or an indented line, not %.40q", keyword)
	}
}

// block reads the first line of a block, and returns what reads each of the others.
func (p *schemaParser) block() (member func()) {
	keyword := p.word("a keyword")
	switch keyword {
	case "versions":
		return p.version
	case "registered":
		return func() { p.registered = append(p.registered, p.heldType(false)) }
	case "class":
		return p.class(p.classesNamed[p.word("a name")])
	}
	t := p.types[p.word("a name")]
	switch keyword {
	case "interface":
		return func() { p.holds[t] = append(p.holds[t], p.heldType(true)) }
	case "struct":
		t.Name, t.Hooked = p.nameOf(t), p.take("hooked")
		return func() { t.Fields = append(t.Fields, p.field()) }
	case "enum":
		if t.Elem, t.Name = p.typeAt(0), p.nameOf(t); !t.IsWhole() {
			p.fail("an enum needs an integer type")
		}
		p.enums = append(p.enums, t)
		return func() {
			t.Members = append(t.Members, wire.Member{Name: p.word("a name"), Value: p.number(math.MinInt64, math.MaxInt64)})
		}
	}
	container := p.typeAt(0)
	if _, labelled := p.labels[container]; labelled || container.Elem == nil {
		p.fail("want an array, slice, map or pointer")
	}
	*t = *container
	return nil
}

func (p *schemaParser) nameOf(t *wire.Type) string {
	if name, given := p.setting("name"); given {
		return name
	}
	return p.labels[t]
}

func (p *schemaParser) class(class *schemaClass) (member func()) {
	if parent, given := p.setting("parent"); given {
		if class.parent = p.classesNamed[parent]; class.parent == nil {
			p.fail("the class %s is not declared", text.Safe(parent))
		}
	}
	if len(class.chain()) > core.MaxDepth {
		p.fail("the parents form a loop, or a chain of more than %d", core.MaxDepth)
	}
	class.abstract, class.hooked = p.take("abstract"), p.take("hooked")
	return func() { class.props = append(class.props, schemaProp{p.field(), p.take("savegame")}) }
}

func (p *schemaParser) version() {
	var err error
	counter := func() int { return int(p.number(math.MinInt, math.MaxInt)) }
	switch v, which := &p.versions, p.word("a version"); which {
	case "engine":
		v.CompatibleWith, err = versioning.ParseEngine(p.word("a version"))
	case "object":
		v.Object = counter()
	case "licensee":
		v.Licensee = counter()
	case "custom":
		custom := versioning.CustomStamp{Name: p.word("a name"), Version: counter()}
		custom.ID, err = uuid.Parse(p.word("a GUID"))
		v.Customs = append(v.Customs, custom)
	default:
		p.fail("want engine, object, licensee or custom, not %.40q", which)
	}
	if err != nil {
		p.fail("%s", text.Safe(err.Error()))
	}
}

func (p *schemaParser) field() wire.Field {
	return wire.Field{Name: p.word("a name"), Type: p.typeAt(0)}
}

func (p *schemaParser) heldType(mayBeObject bool) *wire.Type {
	t := p.typeAt(0)
	if t.Kind != wire.Struct && t.Kind != wire.Binary && t.Kind != wire.Text && (t.Kind != wire.Object || !mayBeObject) {
		p.fail("only a struct, or in an interface an object, can be listed")
	}
	return t
}

func (p *schemaParser) typeAt(depth int) *wire.Type {
	if depth++; depth > maxSchemaNesting {
		p.fail("a type nests more than %d deep", maxSchemaNesting)
	}
	switch {
	case p.take("*"):
		return &wire.Type{Kind: wire.Pointer, Elem: p.typeAt(depth)}
	case p.take("["):
		t := &wire.Type{Kind: wire.Slice}
		if !p.take("]") {
			t.Kind, t.Len = wire.Array, int(p.number(0, math.MaxInt32))
			p.expect("]")
		}
		t.Elem = p.typeAt(depth)
		return t
	}
	word := p.word("a type")
	if !p.take("[") {
		if p.types[word] == nil && plainSchemaTypes[word] == nil {
			p.fail("the type %s is not declared", text.Safe(word))
		}
		return cmp.Or(p.types[word], plainSchemaTypes[word])
	}
	if word == "map" {
		key := p.typeAt(depth)
		p.expect("]")
		return &wire.Type{Kind: wire.Map, Key: key, Elem: p.typeAt(depth)}
	}
	kind, key := wire.Kind(slices.Index(wire.KindNames, word)), [2]string{word, p.word("a name")}
	if p.expect("]"); !slices.Contains(namingKinds, kind) {
		p.fail("want map, object, weak, soft, binary or text before [, not %.40q", word)
	}
	if p.naming[key] == nil {
		p.naming[key] = &wire.Type{Kind: kind, Name: key[1]}
	}
	return p.naming[key]
}
