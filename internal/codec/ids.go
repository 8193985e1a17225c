package codec

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math/rand/v2"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/wire"
)

// An assetFile is the file that a live asset was last read from or saved to.
type assetFile struct {
	data []byte
	// rows has the object of each row, until ids is made of it.
	rows []*core.Header
	ids  map[*core.Header]string

	objects []*core.Header // all that its load made
	loaded  uint64         // their digest, if they have a PostLoad
	missing []string       // the prefabs that its load could not read
}

// fileOfAsset returns nil for an asset that has had no file.
func fileOfAsset(root *core.Header) *assetFile {
	if o := originOf(root); o != nil && o.rare != nil {
		return o.asset
	}
	return nil
}

// idsByObject has the plain objects and the instances' roots. A nil file has none.
func (f *assetFile) idsByObject(limits wire.Limits) map[*core.Header]string {
	if f == nil {
		return nil
	}
	if f.ids != nil {
		return f.ids
	}
	file, err := wire.Open(f.data, limits)
	if err == nil {
		err = file.ReadTables()
	}
	if err != nil {
		wire.Fail(err)
	}
	ids := make(map[*core.Header]string, len(f.rows))
	for row, id := range file.ReadIDs() {
		if id != "" && f.rows[row] != nil {
			ids[f.rows[row]] = id
		}
	}
	f.ids, f.rows = ids, nil
	return ids
}

// SaveAsset is [Save] for an asset that goes to its own file. Its objects keep
// the ids that they get, its overrides are pinned, and later instances come from the new file.
func SaveAsset(root *core.Header, cfg *Config, deliver func(*Snapshot) error) error {
	s, err := saveAndDeliver(root, cfg, deliver)
	if err != nil {
		return err
	}
	Forget(root.Heap, root.Name())
	file := &assetFile{ids: map[*core.Header]string{}}
	if old := fileOfAsset(root); old != nil {
		for h, id := range old.ids {
			if h.Flags&core.Suspended != 0 { // an undo may bring it back
				file.ids[h] = id
			}
		}
	}
	for row, h := range s.graph.objects {
		if s.ids[row] != "" {
			file.ids[h] = s.ids[row]
		}
	}
	if s.instances != nil {
		for h, pins := range s.instances.newPins {
			originOf(h).setPins(pins)
		}
	}
	var data bytes.Buffer
	plain := *s.snapshot
	plain.header.Compressed, plain.header.Metadata = false, nil
	err = plain.Write(&data)
	file.data, needOrigin(root).needRare().asset = data.Bytes(), file
	return err
}

// chooseIDs gives an id to each of an asset's rows that needs one: the id that
// its object has, or else its path, or else one made up.
func (s *saver) chooseIDs(rows int) {
	objects := s.graph.objects
	known := fileOfAsset(objects[0]).idsByObject(s.Limits)
	s.ids = make([]string, rows)
	taken := make(map[string]bool, len(objects))
	var nameless idMaker
	for _, choose := range []func(*core.Header) string{
		func(h *core.Header) string { return known[h] },
		func(h *core.Header) string { return pathWithin(h, objects[0]) },
		func(h *core.Header) string { return nameless.make(s, h, taken) },
	} {
		for row := 1; row < len(objects); row++ {
			if s.ids[row] != "" || s.stubAt(row).view != nil {
				continue
			}
			if id := choose(objects[row]); id != "" && !taken[id] {
				s.ids[row], taken[id] = id, true
			}
		}
	}
}

// pathWithin returns the path from root to h, or "" if there is none, or only a long one.
func pathWithin(h, root *core.Header) (path string) {
	for ; h != root; h = h.Outer {
		if h == nil || h.ChosenName() == "" || len(path)+len(h.ChosenName()) >= core.MaxNameLength {
			return ""
		}
		path = Join(h.ChosenName(), path)
	}
	return path
}

// An idMaker makes up ids. A counter would not do: two branches of a project would pick the same.
type idMaker struct {
	r     *recorder
	tries map[[sha256.Size]byte]uint64 // so far, for each content
}

func (m *idMaker) make(s *saver, h *core.Header, taken map[string]bool) string {
	var content [sha256.Size]byte
	if m.r == nil {
		m.r, m.tries = newContentRecorder(h.Heap, s.Config, s.hold), map[[sha256.Size]byte]uint64{}
	}
	if !s.RandomIDs {
		content = sha256.Sum256(append(m.r.content(h), h.ChosenName()...))
	}
	for {
		try := m.tries[content]
		m.tries[content]++
		if s.RandomIDs {
			try = rand.Uint64()
		}
		sum := sha256.Sum256(binary.AppendUvarint(content[:], try))
		if id := h.Class.ShortName() + "#" + hex.EncodeToString(sum[:4]); !taken[id] {
			return id
		}
	}
}

// newContentRecorder returns a recorder with a schema of its own, for [recorder.content].
func newContentRecorder(heap *core.Heap, cfg *Config, hold *core.Hold) *recorder {
	lenient := *cfg
	lenient.Strict = false
	r := (&library{heap: heap, schema: newSchema()}).newRecorder(&lenient, new(cfg.Stamp()), hold)
	r.keeps = func(h *core.Header, _ strength) bool { return h.IsValid() && h.Heap == heap }
	return r
}

// content encodes an object's properties, without calling any Serialize hook.
func (r *recorder) content(h *core.Header) []byte {
	c := r.classCodec(classKey{class: h.Class, saveGame: r.SaveGame})
	if c.index < 0 {
		r.addClass(c)
	}
	r.targets, r.inDefaults = r.targets[:0], true
	r.bytes, _ = r.appendProps(r.bytes[:0], h, c)
	r.bytes = append(slices.Concat(append(r.parts, r.bytes)...), h.Class.Name...)
	r.parts, r.written = nil, 0
	return r.bytes
}
