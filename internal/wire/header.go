package wire

import (
	"bytes"
	"math"
	"slices"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/marrow/marrow/versioning"
)

// Header is what can be known of a file without reading its body.
type Header struct {
	Format     int // 0 is written as 1
	Versions   versioning.Stamp
	Root       []string // the base chain of the root object, its own class last
	Imports    []string // the paths that references lead to, by number
	Soft       []string // the paths that soft references hold, sorted
	Prefabs    []string // the paths of the prefabs that it has instances of, by number
	Named      []byte   // set if the file was made from text; see EncodeNamed
	IDs        []byte   // see EncodeIDs and File.ReadIDs
	Metadata   map[string][]byte
	Objects    int
	BodySize   int64 // uncompressed
	Compressed bool
	SaveGame   bool // only savegame properties were written
}

// marshal encodes maps, slices, strings and numbers, which can't fail.
func marshal(b []byte, value any) []byte {
	out := bytes.NewBuffer(b)
	encoder := msgpack.GetEncoder()
	defer msgpack.PutEncoder(encoder)
	encoder.Reset(out)
	encoder.SetSortMapKeys(true)
	encoder.UseCompactInts(true)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return out.Bytes()
}

func (h *Header) encode() []byte {
	engine := func(e versioning.Engine) []any {
		return []any{e.Major, e.Minor, e.Patch, e.Changelist, e.Licensee, e.Branch}
	}
	customs := []any{}
	for _, c := range h.Versions.Customs {
		customs = append(customs, []any{c.ID[:], c.Name, c.Version, c.Used})
	}
	metadata := map[string]any{}
	for key, value := range h.Metadata {
		metadata[key] = append([]byte{}, value...)
	}
	keys := map[string]any{
		"savedBy": engine(h.Versions.SavedBy), "compatibleWith": engine(h.Versions.CompatibleWith),
		"object": h.Versions.Object, "licensee": h.Versions.Licensee, "customs": customs,
		"root": h.Root, "imports": append([]string{}, h.Imports...), "soft": append([]string{}, h.Soft...),
		"metadata": metadata, "objects": h.Objects, "size": h.BodySize, "zstd": h.Compressed, "saveGame": h.SaveGame,
	}
	if h.Format >= 2 {
		keys["prefabs"] = append([]string{}, h.Prefabs...)
	}
	if len(h.IDs) > 0 {
		keys["ids"] = h.IDs
	}
	if len(h.Named) > 0 {
		keys["named"] = h.Named
	}
	return marshal(nil, keys)
}

func (r *Reader) header() (h Header, err error) {
	defer Catch(&err)
	for range r.mapLen() {
		switch string(r.textBytes()) {
		case "savedBy":
			h.Versions.SavedBy = r.engine()
		case "compatibleWith":
			h.Versions.CompatibleWith = r.engine()
		case "object":
			h.Versions.Object = int(r.Int())
		case "licensee":
			h.Versions.Licensee = int(r.Int())
		case "customs":
			h.Versions.Customs = r.customs()
		case "root":
			h.Root = list(r, r.Text)
		case "imports":
			h.Imports = list(r, r.Text)
		case "soft":
			h.Soft = list(r, r.Text)
		case "prefabs":
			h.Prefabs = append([]string{}, list(r, r.Text)...)
		case "named":
			h.Named = bytes.Clone(r.Bytes())
		case "ids":
			h.IDs = bytes.Clone(r.Bytes())
		case "metadata":
			h.Metadata = r.metadata()
		case "objects":
			h.Objects = r.Index(math.MaxInt32, "count of objects")
		case "size":
			h.BodySize = r.Int()
		case "zstd":
			h.Compressed = r.Bool()
		case "saveGame":
			h.SaveGame = r.Bool()
		default:
			r.Skip() // room to grow
		}
	}
	r.End()
	if len(h.Root) == 0 || h.Objects == 0 || h.BodySize <= 0 {
		r.Corrupt("it lacks the root class, the count of objects or the size")
	}
	return h, nil
}

func (r *Reader) engine() versioning.Engine {
	r.Expect(6)
	part := func() uint16 { return uint16(r.Index(1<<16, "part of a version")) }
	return versioning.Engine{Major: part(), Minor: part(), Patch: part(),
		Changelist: uint32(r.Uint()), Licensee: r.Bool(), Branch: r.Text()}
}

func (r *Reader) customs() []versioning.CustomStamp {
	customs := list(r, r.custom)
	slices.SortFunc(customs, func(a, b versioning.CustomStamp) int { return bytes.Compare(a.ID[:], b.ID[:]) })
	for i := 1; i < len(customs); i++ {
		if customs[i].ID == customs[i-1].ID {
			r.Corrupt("the custom version %s is there twice", customs[i].ID)
		}
	}
	return customs
}

func (r *Reader) custom() (c versioning.CustomStamp) {
	r.Expect(4)
	if id := r.Bytes(); len(id) != copy(c.ID[:], id) || len(id) < len(c.ID) {
		r.Corrupt("a GUID has %d bytes", len(id))
	}
	c.Name, c.Version, c.Used = r.Text(), int(r.Int()), r.Bool()
	return c
}

func (r *Reader) metadata() (metadata map[string][]byte) {
	for range r.mapLen() {
		if metadata == nil {
			metadata = map[string][]byte{}
		}
		key, value := r.Text(), r.Bytes()
		r.Charge(int64(MetadataCost + len(value)))
		metadata[key] = bytes.Clone(value)
	}
	return metadata
}
