package codec

import (
	"fmt"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/versioning"
)

// An encoder writes objects' records. Its linker says what their references become.
type encoder struct {
	*Config
	*schema
	estimate
	links    linker
	versions *versioning.Stamp
	hold     *core.Hold // pins each class that is written
	pace     *Pacer     // if a load over frames is recording a prefab

	depth   int
	steps   int64    // of walks
	parts   [][]byte // of the records, before the one being appended to
	written int64    // their total length
	touched uint32   // keeps the reads of touch from being compiled away
	// inDefaults keeps hooks from being called on a default object.
	inDefaults bool
	// walkEntry, if set, decides whether and when a walk enters a map's entry.
	walkEntry func(c *goType, key, value mem.Addr, visit visitor) (later bool)

	// What is being encoded, for errors.
	holder *core.Header
	class  *classCodec
	prop   int
}

// A linker turns references into numbers.
type linker interface {
	// isSaved reports whether a reference to h is written as anything but nil.
	isSaved(h *core.Header, how strength) bool
	// link returns the number of a reference, if it is saved.
	link(h *core.Header, how strength) (ref int64, saved bool)
	// expect is told that up to n objects are about to be linked.
	expect(n int)
	// numberKeys is given the objects in a map's keys, before those are sorted by rank and then by age.
	numberKeys(objects []*core.Header)
	rank(h *core.Header) int32
}

type strength bool

const (
	strong strength = false
	weak   strength = true
)

// locate adds to an error the place that the encoder had come to.
func (e *encoder) locate(err error) error {
	if e.holder == nil {
		return err
	}
	place := e.holder.Class.Name
	if e.class != nil && e.prop < len(e.class.props) {
		place += "." + e.class.props[e.prop].field.Name
	}
	return fmt.Errorf("%s (%s): %w", e.holder.Path(), place, err)
}

func checkAlive(h *core.Header) {
	if !h.Exists() {
		wire.Fail(fmt.Errorf("a hook destroyed %s while it was being saved", h.Path()))
	}
}

// appendObject appends the record of h, whose class is c.
func (e *encoder) appendObject(b []byte, h *core.Header, c *classCodec) []byte {
	e.holder, e.class = h, c
	if c.index < 0 {
		e.addClass(c)
	}
	b, at := wire.BeginRecord(b)
	part := len(e.parts)
	b, pairs := e.appendProps(b, h, c)
	if h.Class.Hooks&core.Serialize != 0 || h.Class.Placeholder != nil || h.HasHadTimers() || c.kept != nil {
		w := &hookWriter{e: e, out: b, pairs: pairs}
		w.object(h)
		if c.kept != nil {
			w.kept(h, c)
		}
		e.cost += hookCost
		b, pairs = w.out, w.pairs
	}
	e.checkSize(b)
	if part < len(e.parts) {
		e.parts[part] = wire.EndRecord(e.parts[part], at, pairs)
		return b
	}
	return wire.EndRecord(b, at, pairs)
}

// appendProps appends the properties that differ from their defaults, and counts them.
func (e *encoder) appendProps(b []byte, h *core.Header, c *classCodec) (out []byte, pairs int) {
	for tag := 0; tag < len(c.props); {
		e.prop = tag
		if len(b) > partSize {
			b = e.nextPart(b)
		}
		p := &c.props[tag]
		if len(p.simple) > 0 {
			var written int
			b, written = e.appendSimple(b, h.Addr(), p.simple)
			tag, pairs = tag+len(p.simple), pairs+written
			continue
		}
		before := len(b)
		b = wire.AppendInt(b, int64(tag))
		value := len(b)
		b = e.append(b, p.goType, p.field.Of(h))
		if string(b[value:]) == string(c.entry.Props[tag].Default) {
			b = b[:before]
			e.leaveOut(p.atDefault)
		} else {
			pairs++
		}
		tag++
	}
	e.prop = len(c.props)
	return b, pairs
}

// partSize is where the records go on in a new buffer, since growing one would copy them again and again.
const partSize = 62 << 10

func (e *encoder) nextPart(b []byte) []byte {
	e.parts, e.written = append(e.parts, b), e.written+int64(len(b))
	return make([]byte, 0, partSize+2<<10)
}
