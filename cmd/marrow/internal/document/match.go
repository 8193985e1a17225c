package document

import (
	"slices"

	"github.com/marrow/marrow/internal/align"
	"github.com/marrow/marrow/internal/wire"
)

const (
	// keyLevels is how much of an element its key covers. Without a bound, nested lists would take quadratic time.
	keyLevels = 6
	// maxSpliced is how many objects, put into a chain at one place, are seen as such.
	maxSpliced = 16
)

// A side is one of two documents under comparison.
type side struct {
	*Document
	partner    []int32  // each object's counterpart, or none
	treeDigest []digest // each object's content, and that of all that it is the first to reach
	isOld      bool

	knownProps map[int32]map[digest]bool
}

func newSide(d *Document, isOld bool) *side {
	s := &side{
		Document:   d,
		partner:    slices.Repeat([]int32{none}, len(d.objects)),
		treeDigest: make([]digest, len(d.objects)),
		isOld:      isOld,
		knownProps: map[int32]map[digest]bool{},
	}
	for i, o := range slices.Backward(d.objects) {
		s.treeDigest[i] = s.treeDigest[i].number(uint64(o.content))
		if o.referrer != none {
			s.treeDigest[o.referrer] += s.treeDigest[i]
		}
	}
	return s
}

// itemKeys returns a key for every stride-th item of v. Counterparts give the
// same one, and single gives that of an object that has none.
func (s *side) itemKeys(v *wire.Value, stride, levels int, single func(*side, int32) digest) []digest {
	ref := func(ref int32) digest {
		switch {
		case ref < 0:
			return digest(1).text(s.file.Imports[-1-ref])
		case s.partner[ref] == none:
			return single(s, ref)
		case !s.isOld:
			ref = s.partner[ref]
		}
		return digest(2).number(uint64(ref))
	}
	var scratch wire.Value
	keys := make([]digest, length(v)/stride)
	for i := range keys {
		keys[i] = digestOf(element(v, i*stride, &scratch), levels, ref)
	}
	return keys
}

func byTree(s *side, i int32) digest    { return s.treeDigest[i] }
func byContent(s *side, i int32) digest { return s.objects[i].content }

type couple struct{ old, new int32 }

// Evidence that two objects are one, strongest first. The weaker waits until
// the stronger is used up, since a reference may just have been pointed elsewhere.
const (
	alikeInList = iota
	alikeInPlace
	editedInList
	editedInPlace
	grades
)

// A matcher finds each object's counterpart: by its id or its path,
// else by how it is reached from objects that have one, else by its content.
type matcher struct {
	old, new   *side
	inner      map[int32][]int32          // the old objects with names, by outer
	named      map[wire.ObjectEntry]int32 // the new ones, by outer and name
	unexplored []couple
	guesses    [grades][]couple
	parts      map[[2]keyList][]int
}

func match(old, new *Document, progress Progress) *matcher {
	m := &matcher{old: newSide(old, true), new: newSide(new, false),
		inner: map[int32][]int32{}, named: map[wire.ObjectEntry]int32{}, parts: map[[2]keyList][]int{}}
	for i, row := range old.file.Table {
		if row.Name != "" && old.isOwn(int32(i)) {
			m.inner[row.Outer] = append(m.inner[row.Outer], int32(i))
		}
	}
	for i, row := range new.file.Table {
		if row.Name != "" && new.isOwn(int32(i)) {
			m.named[wire.ObjectEntry{Outer: row.Outer, Name: row.Name}] = int32(i)
		}
	}
	m.link(couple{0, 0})
	m.linkByID()
	m.linkInner(0)
	m.eachInner(couple{none, none}, m.join)
	explored := 0
	for i := range int32(len(old.objects)) {
		if m.old.partner[i] == none {
			m.try(couple{i, twin(m.old, m.new, i)}) // it has moved
		}
		for len(m.unexplored) > 0 || m.guess() {
			progress.report("matching", explored, len(old.objects))
			m.explore(m.unexplored[0])
			m.unexplored = m.unexplored[1:]
			explored++
		}
	}
	return m
}

// linkByID pairs the objects that have one id, if either header gives it. That follows a rename or a move.
func (m *matcher) linkByID() {
	if len(m.old.givenIDs)+len(m.new.givenIDs) == 0 {
		return
	}
	byID := map[string]int32{}
	for j := range int32(len(m.new.objects)) {
		if id, _ := m.new.id(j); id != "" {
			byID[id] = j
		}
	}
	for i := range int32(len(m.old.objects)) {
		id, isGiven := m.old.id(i)
		j, found := byID[id]
		if found && (isGiven || m.new.givenIDs[j] != "") && m.isFree(couple{i, j}) {
			m.link(couple{i, j})
		}
	}
}

// twin returns the object in the other file that has the content of i, if each file has just one such.
func twin(here, there *side, i int32) int32 {
	if content := here.objects[i].content; here.onlyWith(content) == i {
		return there.onlyWith(content)
	}
	return none
}

func (m *matcher) isFree(c couple) bool {
	return c.old != none && c.new != none && m.old.partner[c.old] == none && m.new.partner[c.new] == none
}

// try joins two objects unless their classes or names say otherwise.
func (m *matcher) try(c couple) {
	if !m.isFree(c) || !m.old.isOwn(c.old) || m.old.role(c.old) != m.new.role(c.new) {
		return
	}
	if m.old.class(c.old).Name() == m.new.class(c.new).Name() && m.old.file.Table[c.old].Name == m.new.file.Table[c.new].Name {
		m.join(c)
	}
}

// join makes two objects counterparts, and so all that have the same path inside them.
func (m *matcher) join(c couple) {
	next := len(m.unexplored)
	m.link(c)
	m.linkInner(next)
}

// linkInner pairs what is inside the unexplored counterparts, from that index on.
func (m *matcher) linkInner(next int) {
	for ; next < len(m.unexplored); next++ {
		m.linkMembers(m.unexplored[next])
		m.eachInner(m.unexplored[next], m.link)
	}
}

func (m *matcher) linkMembers(c couple) {
	if m.old.role(c.old) != wire.InstanceRoot || m.new.role(c.new) != wire.InstanceRoot {
		return
	}
	byID := map[string]int32{}
	for _, stub := range m.new.parts[c.new].instance.Members {
		byID[stub.ID] = stub.Row
	}
	for _, stub := range m.old.parts[c.old].instance.Members {
		if j, found := byID[stub.ID]; found {
			m.link(couple{stub.Row, j})
		}
	}
}

func (m *matcher) link(c couple) {
	m.old.partner[c.old], m.new.partner[c.new] = c.new, c.old
	m.unexplored = append(m.unexplored, c)
}

func (m *matcher) eachInner(outers couple, visit func(couple)) {
	for _, i := range m.inner[outers.old] {
		if j, found := m.named[wire.ObjectEntry{Outer: outers.new, Name: m.old.file.Table[i].Name}]; found && m.isFree(couple{i, j}) {
			visit(couple{i, j})
		}
	}
}

// guess acts on the best evidence that is left, and reports whether that joined any objects.
func (m *matcher) guess() bool {
	for grade := range m.guesses {
		for len(m.guesses[grade]) > 0 {
			c := m.guesses[grade][0]
			m.guesses[grade] = m.guesses[grade][1:]
			if grade == editedInPlace && m.isFree(c) {
				if later := twin(m.old, m.new, c.old); m.new.isBehind(later, c.new) {
					c.new = later
				} else if later := twin(m.new, m.old, c.new); m.old.isBehind(later, c.old) {
					c.old = later
				}
			}
			m.try(c)
			if len(m.unexplored) > 0 {
				return true
			}
		}
	}
	return false
}

// isBehind reports whether i is reached through front, as the rest of a chain is after a link was put in.
func (s *side) isBehind(i, front int32) bool {
	for steps := 0; steps < maxSpliced && i != none && s.partner[i] == none; steps++ {
		i = s.objects[i].referrer
		if i == front {
			return true
		}
	}
	return false
}

// pairProps gives the new tag of each old one.
func (m *matcher) pairProps(old, new *wire.ClassEntry) []int {
	key := [2]keyList{{class: old}, {class: new}}
	if m.parts[key] == nil {
		m.parts[key] = pairKeys(m.old.propKeys(old), m.new.propKeys(new))
	}
	return m.parts[key]
}

// pairFields gives the new index of each old field.
func (m *matcher) pairFields(old, new *wire.Type) []int {
	key := [2]keyList{{t: old}, {t: new}}
	if m.parts[key] == nil {
		m.parts[key] = pairKeys(m.old.keys(old), m.new.keys(new))
	}
	return m.parts[key]
}

// findProp returns the value of a tag in a record, or nil if it is at its default.
func findProp(props []wire.Entry, tag int) *wire.Value {
	if at, found := slices.BinarySearchFunc(props, tag, func(e wire.Entry, tag int) int { return e.Prop - tag }); found {
		return &props[at].Value
	}
	return nil
}

// explore looks for counterparts among what two counterparts refer to.
func (m *matcher) explore(c couple) {
	c = couple{m.old.valuesRow(c.old), m.new.valuesRow(c.new)}
	oldProps, oldNamed := splitRecord(m.old.record(c.old))
	newProps, newNamed := splitRecord(m.new.record(c.new))
	tags := m.pairProps(m.old.class(c.old), m.new.class(c.new))
	for i := range oldProps {
		if now := findProp(newProps, tags[oldProps[i].Prop]); now != nil {
			m.values(&oldProps[i].Value, now, alikeInPlace)
		}
	}
	m.namedValues(oldNamed, newNamed, alikeInPlace)
}

func (m *matcher) namedValues(old, new []wire.Entry, grade int) {
	if len(old) == 0 {
		return
	}
	for i, j := range pairKeys(namedKeys(old), namedKeys(new)) {
		if j != none {
			m.values(&old[i].Value, &new[j].Value, grade)
		}
	}
}

// values notes the objects that stand in the same place in two values.
func (m *matcher) values(old, new *wire.Value, grade int) {
	if c := (couple{target(old), target(new)}); m.isFree(c) {
		if grade == alikeInPlace && m.old.objects[c.old].content != m.new.objects[c.new].content {
			grade = editedInPlace
		}
		if grade == alikeInList {
			m.try(c)
		} else {
			m.guesses[grade] = append(m.guesses[grade], c)
		}
		return
	}
	kind := old.Type.Kind
	if kind == wire.Struct && new.Type.Kind == kind {
		for i, j := range m.pairFields(old.Type, new.Type) {
			if j != none {
				m.values(&old.Items[i], &new.Items[j], grade)
			}
		}
		m.namedValues(old.Named, new.Named, grade)
	}
	switch {
	case len(old.Items) == 0 || len(new.Items) == 0:
	case isList(old.Type) && isList(new.Type):
		m.lists(old, new, 1, align.PairElements)
	case kind != new.Type.Kind:
	case kind == wire.Map || kind == wire.Event:
		m.lists(old, new, 2, align.PairEqual)
	case kind == wire.Pointer || kind == wire.Interface:
		m.values(&old.Items[0], &new.Items[0], grade)
	}
}
