package codec

import (
	"maps"
	"slices"

	"github.com/marrow/marrow/internal/override"
	"github.com/marrow/marrow/internal/wire"
)

// While a mod is off, a list lacks the mod's elements, and so can't show that
// the player had taken one out or moved it. Under KeepUnknown its object keeps the edit as the file had it.

// keptEdits has two versions of each such list, as a change does. An entry's name is the list's path.
type keptEdits struct{ base, saved []wire.Entry }

// hiddenEdits returns the edits of c that start from elements which today's lists lack.
func (lib *library) hiddenEdits(today override.Record, c change) (edits keptEdits) {
	rules := lib.rules(c.pins)
	todays, bases, saveds := rules.Lists(today), rules.Lists(c.base), rules.Lists(c.saved)
	for _, path := range slices.Sorted(maps.Keys(todays)) {
		base, saved := bases[path], saveds[path]
		isEdited := base != nil && saved != nil && !override.Equal(base, saved)
		if isEdited && len(override.Only(base, todays[path])) > 0 {
			edits.base = append(edits.base, wire.Entry{Name: path, Value: *base})
			edits.saved = append(edits.saved, wire.Entry{Name: path, Value: *saved})
		}
	}
	return edits
}

func (f *fileAssembly) keepEdits(index int32, edits keptEdits) {
	if len(edits.base) == 0 {
		return
	}
	if f.kept[index] == nil {
		f.kept[index] = &keptNode{kept: kept{class: f.sharedClass(nil, &unknownClass{})}}
	}
	f.kept[index].edits = edits
}

// restoreEdits puts a member's kept edits in its change. One that no longer
// leads to the live list, since the player has edited that again, leaves only its removals.
func (in *instanceSaver) restoreEdits(v *savedView, k *kept, c *change) {
	if len(k.edits.base) == 0 {
		return
	}
	isGone := func(number int32) bool { return v.isNode(number) && !in.isMember(v.comparison, number) }
	rules := in.lib.rules(c.pins)
	todays, lives := rules.Lists(c.base), rules.Lists(c.saved)
	for i, kept := range k.edits.base {
		today, live := todays[kept.Name], lives[kept.Name]
		if today == nil || live == nil || !today.Type.Equal(kept.Type) {
			continue
		}
		base, saved := in.numberKept(v, k, kept.Value, true), in.numberKept(v, k, k.edits.saved[i].Value, false)
		merged := withoutReferences(in.lib.rules(nil).Merge(recordOf(*today), recordOf(base), recordOf(saved)), isGone, true)
		if override.Equal(&merged.Props[0].Value, live) {
			*today, *live = base, saved
		} else if removed := override.Only(&base, &saved, today, live); len(removed) > 0 {
			*today = wire.Value{Type: today.Type, Items: slices.Concat(today.Items, removed)}
		}
	}
}

func recordOf(v wire.Value) override.Record { return override.Record{Props: []wire.Entry{{Value: v}}} }

// numberKept returns a kept list in v's numbers, without what has gone. A base names only what a prefab can.
func (in *instanceSaver) numberKept(v *savedView, k *kept, list wire.Value, isBase bool) wire.Value {
	list, _ = relinker{shrink: true, link: func(ref int, how strength) (int, bool) {
		h := k.refs.target(ref, how)
		if !h.IsValid() || !in.keeps(h, how) {
			return 0, false
		}
		number := in.numberOf(v.comparison, h)
		isStandIn := standInOf(h) != nil && standInOf(h).root == v.objects[0]
		return int(number), !isBase || number < 0 || v.isNode(number) || isStandIn
	}}.relink(list)
	return list
}
