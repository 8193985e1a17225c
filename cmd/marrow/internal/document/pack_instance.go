package document

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/marrow/marrow/internal/override"
	"github.com/marrow/marrow/internal/wire"
)

type packedInstance struct {
	root    *packedObject
	members []*packedObject
}

// A packedPart is an instance's root, or one of its members.
type packedPart struct {
	node      *node
	instance  *packedInstance
	id        string
	isChanged bool
}

// What the objects of an instance may have besides their overrides.
var (
	changeKeys = []string{renamedKey, movedKey, pinsKey, baseKey, baseClassKey}
	rootKeys   = append([]string{prefabKey, goneKey, membersKey}, plainKeys...)
	memberKeys = []string{classKey, labelKey, outerKey}
)

// findInstance notes an instance, and the members that it lists.
func (p *packer) findInstance(root *packedObject) {
	in := &packedInstance{root: root}
	p.instances = append(p.instances, in)
	root.packedPart = p.newPart(p.parse(root), in, rootKeys)
	members := root.node.find(membersKey)
	if members == nil {
		return
	}
	seen := map[string]bool{}
	for i := range p.entries(members) {
		n := &members.items[i]
		o := &packedObject{at: n.at, class: n.find(classKey), packedPart: p.newPart(n, in, memberKeys)}
		o.id = p.idOfMember(n)
		if seen[o.id] {
			p.fail(n, "two members have this id; remove one")
		}
		seen[o.id] = true
		o.label = memberLabel(root.label, o.id)
		if label := n.find(labelKey); label != nil {
			o.label = p.want(label, jsonString).text
		} else if len(root.label) > wire.MaxID {
			p.fail(root.place(), "the label is too long for an instance")
		}
		in.members = append(in.members, o)
		p.objects = append(p.objects, o)
	}
}

func (p *packer) newPart(n *node, in *packedInstance, ownKeys []string) *packedPart {
	isOfChange := func(item node) bool { return !slices.Contains(ownKeys, item.key) }
	return &packedPart{node: n, instance: in, isChanged: slices.ContainsFunc(p.entries(n), isOfChange)}
}

func (p *packer) idOfMember(n *node) string {
	if !strings.HasPrefix(n.key, `"`) {
		return p.id(n, n.key)
	}
	id, err := strconv.Unquote(n.key)
	if err != nil {
		p.fail(n, `an id that starts with " goes in quotes of its own, as in Go`)
	}
	return p.id(n, id)
}

func (p *packer) outerOfMember(o *packedObject) int32 {
	switch outer := o.node.find(outerKey); {
	case outer == nil:
		return o.instance.root.row()
	case outer.kind == jsonNull:
		return none
	default:
		return p.labelled(outer)
	}
}

func (p *packer) base(n *node, class *packedClass) []wire.Entry {
	if base := n.find(baseKey); base != nil {
		return p.values(base, class, nil)
	}
	return nil
}

// saved returns the base's values, with the overrides in their place.
func (p *packer) saved(o *packedObject, class *packedClass) []wire.Entry {
	ownKeys := rootKeys
	if o.isMember() {
		ownKeys = memberKeys
	}
	base, named := splitRecord(p.base(o.node, class))
	given, givenNamed := splitRecord(p.values(o.node, class, slices.Concat(ownKeys, changeKeys)))
	if o.node.find(namedKey) != nil {
		named = givenNamed
	}
	keepsDefaults := p.top.find(fromTextKey) != nil // as the text did
	var props []wire.Entry
	for _, tag := range tagsIn(base, given) {
		was, is := findProp(base, tag), findProp(given, tag)
		isBackAtDefault := was != nil && is != nil && override.Equal(is, &class.defaults[tag])
		if keepsDefaults || !isBackAtDefault {
			props = append(props, wire.Entry{Prop: tag, Value: *cmp.Or(is, was)})
		}
	}
	return append(props, named...)
}

// addInstances fills the two tables that format 2 adds.
func (p *packer) addInstances() {
	p.addPrefabs()
	for i, r := range p.rows {
		if p.isWhole[i] && r.packedPart == nil {
			p.tables.Whole = append(p.tables.Whole, int32(i))
		}
	}
	for _, in := range p.instances {
		p.tables.Instances = append(p.tables.Instances, p.wireInstance(in))
		if p.isWhole[in.root.row()] {
			p.tables.Whole = append(p.tables.Whole, in.root.row())
		}
	}
}

// addPrefabs numbers the prefabs as the header lists them, but for those that an edit has left unused.
func (p *packer) addPrefabs() {
	isUsed := map[string]bool{}
	for _, in := range p.instances {
		isUsed[p.prefabOf(in)] = true
	}
	for _, path := range p.texts(p.top.find("prefabs")) {
		if isUsed[path] {
			p.tables.Prefab(path)
		}
	}
}

func (p *packer) prefabOf(in *packedInstance) string {
	n := in.root.node.find(prefabKey)
	path := p.text(n)
	if path == "" {
		p.fail(n, `want an asset's path, such as "/Props/Chest"`)
	}
	return path
}

func (p *packer) wireInstance(in *packedInstance) wire.Instance {
	out := wire.Instance{Root: in.root.row(), Prefab: p.tables.Prefab(p.prefabOf(in))}
	if gone := in.root.node.find(goneKey); gone != nil {
		for _, n := range p.want(gone, jsonList).items {
			out.Gone = append(out.Gone, p.id(&n, p.text(&n)))
		}
	}
	for _, o := range in.members {
		out.Members = append(out.Members, wire.Stub{Row: o.row(), ID: o.id})
	}
	for _, o := range append([]*packedObject{in.root}, in.members...) {
		if o.isChanged {
			out.Changes = append(out.Changes, p.wireChange(o))
		}
	}
	slices.SortFunc(out.Changes, func(a, b wire.Change) int { return cmp.Compare(a.Base, b.Base) })
	return out
}

func (p *packer) wireChange(o *packedObject) wire.Change {
	c := wire.Change{Object: o.row(), Base: o.rows[baseRow], Saved: o.rows[savedRow], Outer: none, Pins: p.texts(o.node.find(pinsKey))}
	if name := o.node.find(renamedKey); name != nil {
		c.Renamed = true
		if p.text(name) != "" {
			c.Name = p.objectName(name)
		}
	}
	if outer := o.node.find(movedKey); outer != nil {
		c.Outer = p.labelled(outer)
	}
	return c
}
