package document

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/marrow/marrow/internal/wire"
)

// A part is a row that stands for an object of a prefab: an instance's root, or one of its members.
type part struct {
	instance *wire.Instance
	id       string       // in the prefab; empty for the root
	change   *wire.Change // nil if the object is as the prefab has it
}

// indexInstances notes what the rows of instances stand for.
func (d *Document) indexInstances() {
	d.parts, d.whole = map[int32]*part{}, map[int32]bool{}
	for at := range d.file.Instances {
		in := &d.file.Instances[at]
		d.parts[in.Root] = &part{instance: in}
		seen := make(map[string]bool, len(in.Members))
		for _, stub := range in.Members {
			if seen[stub.ID] {
				d.file.Corrupt("an instance has two rows for the id %.80q", stub.ID)
			}
			seen[stub.ID] = true
			d.parts[stub.Row] = &part{instance: in, id: stub.ID}
		}
		for i := range in.Changes {
			d.parts[in.Changes[i].Object].change = &in.Changes[i]
		}
	}
	for _, row := range d.file.Whole {
		d.whole[row] = true
	}
}

func (d *Document) role(i int32) wire.Role { return d.file.Role(int(i)) }

// isOwn reports whether a row is an object that the file has by itself, and not through a prefab.
func (d *Document) isOwn(i int32) bool {
	return d.role(i) == wire.Plain || d.role(i) == wire.InstanceRoot
}

// valuesRow returns the row whose record has an object's values.
func (d *Document) valuesRow(i int32) int32 {
	if p := d.parts[i]; p != nil && p.change != nil {
		return p.change.Saved
	}
	return i
}

func (d *Document) prefabOf(in *wire.Instance) string { return d.file.Prefabs[in.Prefab] }

// id returns a row's lasting id, and whether the header gives it. Most follow from the object's path.
func (d *Document) id(i int32) (id string, isGiven bool) {
	if d.ids == nil {
		d.ids = d.file.ReadIDs()
	}
	return d.ids[i], d.givenIDs[i] != ""
}

// keyOfID returns the key of a member. Unlike names, ids need no numbering, and often have a # in them.
func keyOfID(id string) string {
	if !utf8.ValidString(id) || strings.HasPrefix(id, `"`) {
		return strconv.Quote(id)
	}
	return id
}

func memberLabel(instance, id string) string { return instance + "/" + keyOfID(id) }

// PrefabUse is how much a file has of one prefab.
type PrefabUse struct {
	Path      string `json:"path"`
	Instances int    `json:"instances"`
	Changed   int    `json:"changedObjects"`
	Gone      int    `json:"goneObjects"`
}

// Prefabs lists the prefabs that the file has instances of, by path.
func (d *Document) Prefabs() []PrefabUse {
	uses := map[string]PrefabUse{}
	for _, in := range d.file.Instances {
		use := uses[d.prefabOf(&in)]
		use.Path = d.prefabOf(&in)
		use.Instances++
		use.Changed += len(in.Changes)
		use.Gone += len(in.Gone)
		uses[use.Path] = use
	}
	return slices.SortedFunc(maps.Values(uses), func(a, b PrefabUse) int { return cmp.Compare(a.Path, b.Path) })
}
