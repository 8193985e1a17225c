package codec

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
)

// Snapshot is a save that has yet to be compressed and written. It shares nothing with the heap.
type Snapshot struct {
	header wire.Header
	limits wire.Limits
	body   [][]byte
}

// Write writes the file.
func (s *Snapshot) Write(w io.Writer) error { return wire.Write(w, s.header, s.limits, s.body...) }

// Save encodes root and what it reaches, and gives the result to deliver. The
// objects count as saved only if that succeeds.
func Save(root *core.Header, cfg *Config, deliver func(*Snapshot) error) error {
	s, err := save(root, cfg)
	if err == nil {
		err = deliver(s.snapshot)
	}
	if err != nil {
		return err
	}
	for _, h := range s.dropped {
		h.Extra.Unresolved = nil
	}
	return nil
}

// A saver makes one pass over a graph.
type saver struct {
	encoder
	graph    graph
	classOf  []int32        // of each object
	dropped  []*core.Header // the holders of unresolved references
	snapshot *Snapshot
}

// save makes passes until one has had all that it needed to know. Most saves take one.
func save(root *core.Header, cfg *Config) (*saver, error) {
	if !root.IsValid() {
		return nil, errors.New("the root is not a live object")
	}
	hold := root.Heap.Hold() // a hook may collect
	defer hold.Release()
	hold.Keep(root)
	var known []*core.Header
	for {
		s := &saver{encoder: encoder{Config: cfg, schema: newSchema(), versions: new(cfg.Stamp()), hold: hold}}
		s.links = &s.graph
		if err := s.run(root, known); err != nil {
			return nil, s.locate(err)
		}
		if !s.graph.missedWeakTarget() {
			return s, nil
		}
		known = append(known, s.graph.objects...)
	}
}

func (s *saver) run(root *core.Header, known []*core.Header) (err error) {
	defer wire.Catch(&err)
	g := &s.graph
	g.begin(&s.encoder, root, known)
	var records []byte
	for i := 0; i < len(g.objects); i++ {
		if i%touchAhead == 1 {
			s.touchTargets(g.objects[i:min(i+touchAhead, len(g.objects))])
		}
		records = s.appendPlain(records, g.objects[i])
		s.classOf = append(slices.Grow(s.classOf, len(g.objects)-i), s.class.index)
	}
	s.holder = nil
	header := wire.Header{Versions: *s.versions, Metadata: s.Metadata, Compressed: s.Compress, SaveGame: s.SaveGame}
	body := s.tables.Finish(&header, len(g.objects), s.rows(), append(s.parts, records)...)
	s.snapshot = &Snapshot{header, s.Limits, body}
	if s.costOfLoad(s.snapshot) > s.Limits.Memory {
		return wire.TooCostly(s.Limits.Memory)
	}
	return nil
}

func (s *saver) appendPlain(records []byte, h *core.Header) []byte {
	checkAlive(h)
	records = s.appendObject(records, h, s.classCodec(classKey{h.Class, s.SaveGame}))
	s.cost += objectCost(h.Class) + wire.RowCost
	if h.Extra != nil && h.Extra.Unresolved != nil {
		s.dropUnresolved(h, h.Extra.Unresolved[0])
	}
	return records
}

func (s *saver) dropUnresolved(h *core.Header, path string) {
	if !s.DropUnresolved {
		wire.Fail(fmt.Errorf("%w: its reference to %s could not be resolved when it was loaded; restore that and load again, or save with DropUnresolved",
			ErrWouldLoseData, text.Safe(path)))
	}
	s.dropped = append(s.dropped, h)
}

// rows returns the table of objects.
func (s *saver) rows() []byte {
	g := &s.graph
	rows, taken := make([]byte, 0, len(g.objects)), map[string]bool{}
	for i, h := range g.objects {
		checkAlive(h)
		row := wire.ObjectEntry{Class: s.classOf[i], Outer: wire.NoOuter, Name: h.ChosenName()}
		if h.Flags&core.Asset != 0 {
			row.Name = "" // an asset is named by where its file is
		}
		if h.Outer != nil && g.mark(h.Outer).ref > 0 {
			row.Outer = g.mark(h.Outer).ref - 1
		} else {
			s.placeWithoutOuter(&row, h, taken)
		}
		if row.Name != "" {
			s.cost += wire.NameCost + int64(len(row.Name))
		}
		rows = wire.AppendObject(rows, row)
	}
	return rows
}

// placeWithoutOuter completes the row of an object whose outer is not saved.
// All such come to share one, where a load would take the name from the later of two.
func (s *saver) placeWithoutOuter(row *wire.ObjectEntry, h *core.Header, taken map[string]bool) {
	if root := s.graph.objects[0]; h != root && root.Flags&core.Asset != 0 {
		row.Outer = 0
		if h.Heap.Child(root, row.Name) != nil {
			row.Name = ""
		}
	}
	if taken[row.Name] {
		row.Name = ""
	} else if row.Name != "" {
		taken[row.Name] = true
	}
}
