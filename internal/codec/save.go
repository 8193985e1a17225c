package codec

import (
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
	_, err := saveAndDeliver(root, cfg, deliver)
	return err
}

func saveAndDeliver(root *core.Header, cfg *Config, deliver func(*Snapshot) error) (*saver, error) {
	s, err := save(root, cfg)
	if err == nil {
		err = deliver(s.snapshot)
	}
	if err != nil {
		return nil, err
	}
	for _, h := range s.dropped {
		h.Extra.Unresolved = nil
	}
	return s, nil
}

// A saver makes one pass over a graph.
type saver struct {
	encoder
	graph     graph
	instances *instanceSaver // made at the first
	excluded  map[*core.Header]bool
	records   []byte         // after those in parts
	classOf   []int32        // of each object
	dropped   []*core.Header // the holders of unresolved references
	ids       []string       // of each row, in an asset
	snapshot  *Snapshot      // nil if the pass has to be made again
}

// save makes passes until one has had all that it needed to know. Most saves take one.
func save(root *core.Header, cfg *Config) (*saver, error) {
	if !root.IsValid() {
		return nil, fmt.Errorf("the root is not a live object: %w", root.CheckAlive())
	}
	hold := root.Heap.Hold() // a hook may collect
	defer hold.Release()
	hold.Keep(root)
	also, err := unreached(root, cfg)
	if err != nil {
		return nil, err
	}
	known := slices.Clip(also)
	excluded := map[*core.Header]bool{}
	for {
		s := &saver{encoder: encoder{Config: cfg, schema: newSchema(), versions: new(cfg.Stamp()), hold: hold}, excluded: excluded}
		s.links = &s.graph
		if err := s.run(root, also, known); err != nil {
			if s.instances != nil && s.instances.holder != nil {
				return nil, s.instances.locate(err)
			}
			return nil, s.locate(err)
		}
		if s.snapshot != nil {
			return s, nil
		}
		known = append(known, s.graph.objects...)
		if s.instances != nil {
			known = append(known, s.instances.reached()...)
		}
	}
}

func (s *saver) run(root *core.Header, also, known []*core.Header) (err error) {
	defer wire.Catch(&err)
	g := &s.graph
	g.begin(&s.encoder, root, known)
	for _, h := range also {
		g.refTo(h)
	}
	for i := 0; i < len(g.objects); i++ {
		if i%touchAhead == 1 && s.class != nil {
			s.touchTargets(g.objects[i:min(i+touchAhead, len(g.objects))])
		}
		class := s.appendRow(i, g.objects[i])
		s.classOf = append(slices.Grow(s.classOf, len(g.objects)-i), class.index)
	}
	s.holder = nil
	if s.instances != nil && s.instances.exclude() || g.missedWeakTarget() {
		return nil
	}
	s.snapshot = s.finish()
	if s.costOfLoad(s.snapshot) > s.Limits.Memory {
		return wire.TooCostly(s.Limits.Memory)
	}
	return nil
}

// appendRow appends the record of one of the graph's objects, and returns its class.
func (s *saver) appendRow(row int, h *core.Header) *classCodec {
	checkAlive(h)
	if h.Extra == nil {
		return s.appendPlain(h, classKey{class: h.Class, saveGame: s.SaveGame})
	}
	o := originOf(h)
	if o != nil && (o.instance != nil || standInOf(h) != nil) {
		if class := s.appendMember(row, h); class != nil {
			return class
		}
	}
	isWhole := s.SaveGame && o != nil && (o.whole || o.instance != nil)
	if isWhole {
		s.tables.Whole = append(s.tables.Whole, int32(row))
	}
	key := classKey{class: h.Class, saveGame: s.SaveGame && !isWhole}
	if k := keptBy(h); k != nil && standInOf(h) == nil {
		key.kept = k.class
	}
	class := s.appendPlain(h, key)
	if h.Extra.Unresolved != nil {
		s.dropUnresolved(h, h.Extra.Unresolved[0])
	}
	return class
}

func (s *saver) appendPlain(h *core.Header, key classKey) *classCodec {
	class := s.classCodec(key)
	s.records = s.appendObject(s.records, h, class)
	s.cost += objectCost(h.Class) + wire.RowCost
	return class
}

// appendMember returns nil if h has left its instance, or if that is not in the file.
func (s *saver) appendMember(row int, h *core.Header) *classCodec {
	if s.instances == nil {
		s.instances = s.newInstanceSaver()
	}
	if standIn := standInOf(h); standIn != nil {
		return s.instances.appendStandIn(row, h, standIn)
	}
	v, index := s.instances.viewOf(h)
	if v == nil {
		return nil
	}
	class := s.fileClass(classKey{class: h.Class, saveGame: v.saveGame})
	s.records = append(s.records, emptyRecord...)
	v.addStub(index, int32(row))
	if index > 0 {
		s.instances.stubs[row] = queuedMember{v, index}
	}
	s.instances.followStandIns(h)
	s.instances.reach(v, index)
	s.instances.compareQueued()
	return class
}

// fileClass returns a class that is in the file's table.
func (s *saver) fileClass(key classKey) *classCodec {
	c := s.classCodec(key)
	if c.index < 0 {
		s.addClass(c)
	}
	return c
}

func (s *saver) dropUnresolved(h *core.Header, path string) {
	if !s.DropUnresolved {
		wire.Fail(fmt.Errorf("%w: its reference to %s could not be resolved when it was loaded; restore that and load again, or save with DropUnresolved",
			ErrWouldLoseData, text.Safe(path)))
	}
	s.dropped = append(s.dropped, h)
}

func (s *saver) finish() *Snapshot {
	root, in := s.graph.objects[0], s.instances
	if in != nil {
		in.finish()
	}
	header := wire.Header{Metadata: s.Metadata, Compressed: s.Compress, SaveGame: s.SaveGame}
	rows, count := make([]byte, 0, len(s.graph.objects)), 0
	var table []wire.ObjectEntry
	for row := range s.rows {
		rows, count = wire.AppendObject(rows, row), count+1
		if root.Flags&core.Asset != 0 {
			table = append(table, row)
		}
	}
	for i := 0; in != nil && i < len(in.finished); i++ {
		s.tables.Instances = append(s.tables.Instances, *in.finished[i])
	}
	header.Versions = *s.versions
	body := s.tables.Finish(&header, count, rows, append(s.parts, s.records)...)
	if root.Flags&core.Asset != 0 {
		s.chooseIDs(len(table))
		header.IDs = wire.EncodeIDs(table, s.ids)
		if in != nil {
			in.lib.checkNoLoop(root.Name(), header.Prefabs)
		}
	}
	return &Snapshot{header, s.Limits, body}
}

// rows yields the table of objects.
func (s *saver) rows(yield func(wire.ObjectEntry) bool) {
	taken := map[string]bool{}
	for i, h := range s.graph.objects {
		checkAlive(h)
		row := wire.ObjectEntry{Class: s.classOf[i], Outer: s.rowOf(h.Outer), Name: h.ChosenName()}
		if h.Flags&core.Asset != 0 {
			row.Name = "" // an asset is named by where its file is
		}
		if stub := s.stubAt(i); stub.view != nil {
			row.Outer, row.Name = s.instances.stub(stub.view, stub.view.laid.nodes[stub.index].outer), ""
		} else if row.Outer == wire.NoOuter {
			s.placeWithoutOuter(&row, h, taken)
		}
		if row.Name != "" {
			s.cost += wire.NameCost + int64(len(row.Name))
		}
		if !yield(row) {
			return
		}
	}
	if s.instances != nil {
		slices.Values(s.instances.extraRows)(yield)
	}
}

func (s *saver) stubAt(row int) queuedMember {
	if s.instances == nil {
		return queuedMember{}
	}
	return s.instances.stubs[row]
}

// rowOf returns the row of an outer, or wire.NoOuter if it is not saved.
func (s *saver) rowOf(h *core.Header) int32 {
	if h == nil {
		return wire.NoOuter
	}
	switch m := s.graph.mark(h); {
	case m.ref > 0:
		return m.ref - 1
	case s.instances != nil && s.instances.isReached(h):
		return s.instances.stub(s.instances.viewOf(h))
	}
	return wire.NoOuter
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
