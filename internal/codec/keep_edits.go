package codec

import (
	"slices"

	"github.com/marrow/marrow/internal/override"
	"github.com/marrow/marrow/internal/wire"
)

// While a mod is off, a list lacks the mod's elements, and so can't show that
// the player had taken one out or moved it. Under KeepUnknown its object keeps the edit as the file had it.

// keptEdits has two versions of each such list, as a change does.
type keptEdits struct{ base, saved []wire.Entry }

// hiddenEdits returns the edits of c that start from elements which today's lists lack.
func hiddenEdits(today override.Record, c change) (edits keptEdits) {
	for tag, p := range today.Props {
		base, saved := c.base.Props[tag], c.saved.Props[tag]
		isEdited := override.TakesEdits(&p.Value, &base.Value, &saved.Value) && !override.Equal(&base.Value, &saved.Value)
		if isEdited && !hasPin(c.pins, p.Name) && len(override.Only(&base.Value, &p.Value)) > 0 {
			edits.base, edits.saved = append(edits.base, base), append(edits.saved, saved)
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
	isGone := func(number int32) bool { return v.isNode(number) && !in.isMember(v.comparison, number) }
	for i, kept := range k.edits.base {
		tag := slices.IndexFunc(c.base.Props, func(p wire.Entry) bool { return p.Name == kept.Name && p.Type.Equal(kept.Type) })
		if tag < 0 || hasPin(c.pins, kept.Name) {
			continue
		}
		today, live := &c.base.Props[tag].Value, &c.saved.Props[tag].Value
		base, saved := in.numberKept(v, k, kept.Value, true), in.numberKept(v, k, k.edits.saved[i].Value, false)
		if !override.TakesEdits(today, live) {
			continue
		}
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
