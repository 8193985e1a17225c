package yamltree

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"

	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/textfile"
	"github.com/marrow/marrow/internal/wire"
)

const (
	// maxNesting is the most that [wire.Limits] can allow a text.
	maxNesting = 10_000
	// nodeCost is about what the library and this package allocate for a value.
	nodeCost = 400
)

// Mistake is something wrong at a line of a file.
type Mistake struct {
	File string
	Line int
	Err  error
}

// Error gives "file:line: cause".
func (m *Mistake) Error() string { return fmt.Sprintf("%s:%d: %v", text.Safe(m.File), m.Line, m.Err) }

// Unwrap returns the cause.
func (m *Mistake) Unwrap() error { return m.Err }

// Is makes a mistake match [wire.ErrCorrupt], unless it is about a limit.
func (m *Mistake) Is(target error) bool {
	return target == wire.ErrCorrupt && !errors.Is(m.Err, wire.ErrLimit)
}

// File is a parsed file. The zero value is a new one, in UTF-8 with LF.
type File struct {
	Name string
	// Root is nil if the file has nothing but comments.
	Root *Node

	data   []byte // as it was given
	source string // decoded, with LF
	crlf   bool
	// head and tail are what stands before and after the root.
	head, tail string
	step       int // the spaces of one indent
}

// Mistake returns an error about the line of a node.
func (f *File) Mistake(at *Node, format string, args ...any) *Mistake {
	return &Mistake{f.Name, max(int(at.Line), 1), fmt.Errorf(format, args...)}
}

// MaxSize returns the most bytes that a text may have.
func MaxSize(limits wire.Limits) int64 {
	limits = limits.OrDefaults()
	return min(limits.Size, limits.Memory/16)
}

// TooLarge is the error for passing [MaxSize].
func TooLarge(limits wire.Limits) error {
	return fmt.Errorf("%w: a text has at most %d bytes, by Limits.Size and Limits.Memory", wire.ErrLimit, MaxSize(limits))
}

// Parse reads a file in UTF-8, or in UTF-16 with a byte order mark. The name is for errors.
func Parse(name string, data []byte, limits wire.Limits) (*File, error) {
	f, _, err := parse(name, data, limits)
	return f, err
}

// ParseToEdit is [Parse], and keeps what [File.Print] needs to leave the file as it was written.
func ParseToEdit(name string, data []byte, limits wire.Limits) (*File, error) {
	f, root, err := parse(name, data, limits)
	if err == nil {
		f.keepLayout(root)
	}
	return f, err
}

func parse(name string, data []byte, limits wire.Limits) (f *File, root *yaml.Node, err error) {
	f, limits = &File{Name: name, data: data}, limits.OrDefaults()
	source, err := f.decode(limits)
	if err != nil {
		return nil, nil, err
	}
	root, err = f.load(source, min(limits.Nesting, maxNesting))
	if err != nil {
		return nil, nil, err
	}
	if root != nil {
		defer wire.Catch(&err)
		f.Root = (&copier{file: f}).copy(root)
	}
	return f, root, nil
}

func (f *File) decode(limits wire.Limits) ([]byte, error) {
	if int64(len(f.data)) > MaxSize(limits) {
		return nil, &Mistake{f.Name, 1, TooLarge(limits)}
	}
	source, err := textfile.Decode(f.data)
	if err != nil {
		return nil, &Mistake{f.Name, 1, err}
	}
	if bytes.IndexByte(source, '\r') >= 0 {
		f.crlf = bytes.Contains(source, []byte("\r\n"))
		source = bytes.ReplaceAll(bytes.ReplaceAll(source, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	if !utf8.Valid(source) || bytes.IndexByte(source, 0) >= 0 {
		line, _ := text.Position(source, bytes.IndexAny(source, "\x00\uFFFD"))
		return nil, &Mistake{f.Name, line, errors.New("this is not UTF-8 text; save the file as UTF-8")}
	}
	// Every value comes after one of these marks, so the cost is known before it is paid.
	values := 0
	for _, mark := range []byte(",:-[{?") {
		values += bytes.Count(source, []byte{mark})
	}
	if int64(values)*nodeCost > limits.Memory {
		return nil, &Mistake{f.Name, 1, wire.TooCostly(limits.Memory)}
	}
	f.source = string(source)
	return source, nil
}

// load returns the root of the file's only document, or nil.
func (f *File) load(source []byte, nesting int) (*yaml.Node, error) {
	tooDeep := false
	depth := loaderlimits.DepthFunc(func(depth int, _ *loaderlimits.DepthContext) error {
		tooDeep = depth > nesting
		if tooDeep {
			return wire.ErrLimit
		}
		return nil
	})
	loader, err := yaml.NewLoader(bytes.NewReader(source), yaml.WithPlugin(loaderlimits.New(depth)))
	if err != nil {
		return nil, err
	}
	var root *yaml.Node
	for {
		var document yaml.Node
		err := loader.Load(&document)
		switch {
		case err == io.EOF:
			return root, nil
		case tooDeep:
			return nil, &Mistake{f.Name, f.syntaxMistake(err).Line, fmt.Errorf("%w: values nest more than %d deep", wire.ErrLimit, nesting)}
		case err != nil:
			return nil, f.syntaxMistake(err)
		case document.Content[0].Kind == yaml.ScalarNode && document.Content[0].Value == "":
			// A file may begin or end with an empty document.
		case root != nil:
			return nil, &Mistake{f.Name, document.Line, errors.New("a second document begins here, and a file holds one")}
		default:
			root = document.Content[0]
		}
	}
}

// A copier makes nodes of the library's.
type copier struct {
	file *File
	// Nodes and entries are allocated in blocks, since a large file has millions.
	nodes   []Node
	entries []Entry
}

const blockSize = 256

func (c *copier) refuse(at *yaml.Node, format string, args ...any) {
	wire.Fail(&Mistake{c.file.Name, at.Line, fmt.Errorf(format, args...)})
}

func (c *copier) copy(from *yaml.Node) *Node {
	if from.Anchor != "" || from.Kind == yaml.AliasNode {
		c.refuse(from, "anchors and aliases are not allowed; write the value out, or use a prefab")
	}
	if len(c.nodes) == 0 {
		c.nodes = make([]Node, blockSize)
	}
	n := &c.nodes[0]
	c.nodes = c.nodes[1:]
	n.Line, n.Value = int32(from.Line), from.Value
	switch from.Kind {
	case yaml.SequenceNode:
		n.Kind, n.Entries = List, c.allocate(len(from.Content))
		for i, element := range from.Content {
			n.Entries[i].Value = c.copy(element)
		}
	case yaml.MappingNode:
		n.Kind, n.Entries = Mapping, c.allocate(len(from.Content)/2)
		for i := range n.Entries {
			key, value := parts(from, i)
			n.Entries[i] = Entry{Key: c.copy(key), Value: c.copy(value)}
			if isEmpty(value) {
				n.Entries[i].Value.Missing = isFlow(from)
				c.checkComment(key, cmp.Or(key.LineComment, value.LineComment))
			}
		}
	default:
		n.Quoted = from.Style&^yaml.TaggedStyle != 0
	}
	if from.Style&yaml.TaggedStyle != 0 || from.Tag == "!" {
		c.applyTag(n, from)
	}
	return n
}

// checkComment refuses a comment that was likely meant as the key's value, as in "Color: #ff0000".
func (c *copier) checkComment(key *yaml.Node, comment string) {
	if comment != "" && !strings.Contains(strings.TrimSpace(comment), " ") {
		c.refuse(key, "%s has no value, since # begins a comment; put %s in quotes", text.Short(key.Value), text.Short(comment))
	}
}

func (c *copier) allocate(n int) []Entry {
	if len(c.entries) < n {
		c.entries = make([]Entry, max(n, blockSize))
	}
	entries := c.entries[:n:n]
	c.entries = c.entries[n:]
	return entries
}

func (c *copier) applyTag(n *Node, from *yaml.Node) {
	switch from.Tag {
	case "!!str":
		n.Quoted = n.Kind == Scalar
	case "!!binary":
		data, err := decodeBase64(from.Value)
		if err != nil || n.Kind != Scalar {
			c.refuse(from, "what follows !!binary is not base64")
		}
		n.Value, n.Binary, n.Quoted = string(data), true, true
	case "!!int", "!!float", "!!bool", "!!null", "!!map", "!!seq", "!!timestamp":
	default:
		c.refuse(from, "the tag %s means nothing here; put text that begins with ! in quotes", text.Short(from.Tag))
	}
}
