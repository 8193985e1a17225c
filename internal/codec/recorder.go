package codec

import (
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/versioning"
)

// A recorder encodes single objects in the library's schema.
type recorder struct {
	encoder
	lib *library
	// keeps reports whether a reference is recorded as anything but nil.
	keeps func(h *core.Header, how strength) bool

	// These are of the last object, and good until the next.
	bytes   []byte
	targets []target
}

type target struct {
	object *core.Header
	how    strength
	node   int32 // in the view that a comparer is at, or -1
}

func (lib *library) newRecorder(cfg *Config, versions *versioning.Stamp, hold *core.Hold) *recorder {
	r := &recorder{encoder: encoder{Config: cfg, schema: lib.schema, versions: versions, hold: hold}, lib: lib}
	r.links = r
	for _, s := range lib.dynamic {
		hold.Pin(s.class)
	}
	return r
}

// codec returns how the library writes a class.
func (r *recorder) codec(class *core.Class) *classCodec {
	c := r.classCodec(classKey{class: class})
	if c.index < 0 {
		if class.Heap != nil {
			r.lib.dynamic = append(r.lib.dynamic, classState{class, r.lib.heap.FindClass(class.Name), class.Defaults()})
		}
		r.addClass(c)
	}
	return c
}

func (r *recorder) record(h *core.Header, c *classCodec) {
	r.targets = r.targets[:0]
	r.bytes = r.appendObject(r.bytes[:0], h, c)
	if len(r.parts) > 0 {
		r.bytes = slices.Concat(append(r.parts, r.bytes)...)
		r.parts, r.written = nil, 0
	}
}

func (r *recorder) isSaved(h *core.Header, how strength) bool { return r.keeps(h, how) }

func (r *recorder) link(h *core.Header, how strength) (int64, bool) {
	isCommon := how == strong && h.IsValid() && h.Heap == r.lib.heap
	if !isCommon && !r.keeps(h, how) {
		return 0, false
	}
	r.targets = append(r.targets, target{object: h, how: how})
	return int64(len(r.targets) - 1), true
}

func (r *recorder) expect(n int)              { r.targets = slices.Grow(r.targets, n) }
func (r *recorder) numberKeys([]*core.Header) {}
func (r *recorder) rank(*core.Header) int32   { return 0 }
