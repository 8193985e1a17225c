package prefab_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"testing"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/prefab"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/versioning"
)

// Probe calls whatever a test has set.
type Probe struct {
	Thing
	Old int `uprop:"deprecated"`

	secret, owed int
}

var (
	_           = uclass.Register[Probe]("test.Probe", thingClass)
	onPostInit  func(*Probe)
	onSerialize func(*Probe, *serialize.Archive)
	onPostLoad  func(*Probe)

	probeVersion = versioning.RegisterCustom(versioning.GUID(7, 7, 7, 7), 2, "probe")
)

func (p *Probe) PostInit() {
	if onPostInit != nil {
		onPostInit(p)
	}
}

func (p *Probe) Serialize(ar *serialize.Archive) {
	if onSerialize != nil {
		onSerialize(p, ar)
	}
}

func (p *Probe) PostLoad() error {
	if onPostLoad != nil {
		onPostLoad(p)
	}
	return nil
}

func version(n int) serialize.Option { return serialize.WithCustomVersion(probeVersion, n) }

// probes makes "/Room", which holds "/Probe" as Probe, as the program of an old version would.
func probes(t *testing.T, build func(*Probe)) (content, session) {
	t.Cleanup(func() { onPostInit, onSerialize, onPostLoad = nil, nil, nil })
	c := content(t.TempDir())
	s := c.open(asset.WithOptions(version(1)))
	p := must(asset.Create[Probe](s.store, "/Probe"))
	build(p)
	do(s.store.Save(p))
	room := must(asset.Create[Thing](s.store, "/Room"))
	place(room, "/Probe", "Probe")
	do(s.store.Save(room))
	return c, s
}

func probeIn(room *Thing) *Probe { return uobject.Find[Probe](room, "Probe") }

func TestHooksRunAsInALoad(t *testing.T) {
	c, _ := probes(t, func(p *Probe) { p.HP = 3 })
	var log []string
	s := c.open()
	note := func(p *Probe, hook string) {
		if p.Heap() == s.Heap || hook != "Serialize" {
			log = append(log, fmt.Sprint(hook, " ", p.HP))
		}
	}
	onPostInit = func(p *Probe) { note(p, "PostInit"); p.Damage = 9 }
	onPostLoad = func(p *Probe) { note(p, "PostLoad") }
	onSerialize = func(p *Probe, ar *serialize.Archive) {
		if ar.IsLoading() {
			note(p, "Serialize")
		}
	}
	room := s.instance("/Room")
	same(t, probeIn(room).Damage, 0)
	probeIn(room).HP = 4
	clean(s.load(save(room)))
	same(t, log, []string{"PostInit 0", "Serialize 3", "PostLoad 3", "PostInit 0", "Serialize 4", "PostLoad 4"})

	log = nil
	c.patch("/Room", func(room *Thing) { room.HP = 1 })
	log = nil
	reload(s)
	same(t, log, nil)
}

func TestWhatSerializeWritesToAnInnerObjectIsSaved(t *testing.T) {
	_, s := probes(t, func(p *Probe) { part(&p.Thing, "Dial") })
	room := s.instance("/Room")
	same(t, save(room), save(room))
	onSerialize = func(p *Probe, _ *serialize.Archive) { p.Parts[0].HP = 9 }
	file := save(room)
	onSerialize = nil
	same(t, at(clean(s.load(file)), "Probe.Dial").HP, 9)
}

func TestNamedValuesAreLeaves(t *testing.T) {
	onSerialize = func(p *Probe, ar *serialize.Archive) { ar.Value("secret", &p.secret); ar.Value("owed", &p.owed) }
	c, _ := probes(t, func(p *Probe) { p.secret, p.owed = 1, 2 })
	room := c.open().instance("/Room")
	probeIn(room).secret = 0
	wantOverrides(t, probeIn(room), "secret")
	file := save(room)
	c.patch("/Probe", func(p *Thing) { p.Self().(*Probe).secret, p.Self().(*Probe).owed = 5, 6 })
	p := probeIn(clean(c.open().load(file)))
	same(t, []int{p.secret, p.owed}, []int{0, 6})
	do(prefab.Revert(p, "secret"))
	same(t, p.secret, 5)
}

func TestMigrationActsOnceOnEachOverride(t *testing.T) {
	c, old := probes(t, func(p *Probe) { p.HP, p.Damage = 3, 5 })
	room := old.instance("/Room")
	probeIn(room).HP = 4
	file := save(room, version(1))
	onSerialize = func(p *Probe, ar *serialize.Archive) {
		if ar.IsLoading() && ar.CustomVersion(probeVersion) < 2 {
			p.HP, p.Damage = 10*p.HP, 10*p.Damage
		}
	}
	for _, damage := range []int{50, 51} {
		room = clean(c.open().load(file))
		same(t, []int{probeIn(room).HP, probeIn(room).Damage}, []int{40, damage})
		wantOverrides(t, probeIn(room), "HP")
		same(t, probeIn(clean(c.open().load(save(room)))).HP, 40)
		c.patch("/Probe", func(p *Thing) { p.Damage++ })
	}
}

func TestMigrationThatPostLoadFinishesActsOnce(t *testing.T) {
	c, old := probes(t, func(p *Probe) { p.Damage = 2 })
	before := save(old.instance("/Room"), version(1))
	onSerialize = func(p *Probe, ar *serialize.Archive) {
		p.owed = 0
		if ar.CustomVersion(probeVersion) < 2 {
			ar.Stored("Damage", &p.owed)
		}
	}
	onPostLoad = func(p *Probe) {
		for range p.owed {
			part(p.Outer().(*Thing), "")
		}
	}
	for _, room := range []*Thing{c.open().instance("/Room"), clean(c.open().load(before))} {
		for range 3 {
			same(t, len(room.Parts), 3)
			room = clean(c.open().load(save(room)))
		}
		wantOverrides(t, probeIn(room))
	}
	s := c.open()
	room := s.asset("/Room")
	c.patch("/Room", func(room *Thing) { room.HP = 1 })
	reload(s) // what PostLoad did is no edit
	same(t, []int{room.HP, len(room.Parts), len(c.open().instance("/Room").Parts)}, []int{1, 3, 3})
}

func TestSerializeMayRelyOnPostInit(t *testing.T) {
	var made map[*Probe]*int
	onPostInit = func(p *Probe) { made[p] = new(int) }
	onSerialize = func(p *Probe, ar *serialize.Archive) { n := *made[p]; ar.Value("n", &n); *made[p] = n }
	made = map[*Probe]*int{}
	c, _ := probes(t, func(p *Probe) { *made[p] = 8 })
	same(t, *made[probeIn(c.open().instance("/Room"))], 8)
}

func TestComponentsAreFilledAndStayGone(t *testing.T) {
	onPostInit = func(p *Probe) { p.Target = uobject.Subobject[Thing](p, "Eye") }
	c, _ := probes(t, func(p *Probe) { p.Target.HP = 2 })
	s := c.open()
	room := s.instance("/Room")
	holds(t, s.Len() == 3 && at(room, "Probe.Eye").HP == 2, "the component is filled")
	uobject.Destroy(at(room, "Probe.Eye"))
	holds(t, at(clean(c.open().load(save(room))), "Probe.Eye") == nil, "it stays gone")
}

func TestPinFollowsARenamedProperty(t *testing.T) {
	c := crypt(t)
	g := c.open().instance("/Goblin")
	do(prefab.Pin(g, "Stats.Armor"))
	file := respell(save(g), "Armor", "Plate")
	c.patch("/Goblin", func(g *Thing) { g.Stats.Armor = 9 })
	g = clean(c.open(asset.WithRedirects(serialize.RedirectProperty("Stats.Plate", "Armor"))).load(file))
	same(t, g.Stats.Armor, 1)
	wantOverrides(t, g, "Stats.Armor")
}

// respell replaces a name in a file with another of its length.
func respell(file []byte, old, current string) []byte {
	return resum(bytes.ReplaceAll(file, []byte(old), []byte(current)))
}

// resum makes the checksums of a changed file right.
func resum(file []byte) []byte {
	const prefix, word = 14, 5
	file = bytes.Clone(file)
	if len(file) < prefix {
		return file
	}
	for _, end := range []int64{prefix + int64(binary.BigEndian.Uint32(file[prefix-4:])), int64(len(file) - word)} {
		if end+word <= int64(len(file)) {
			file[end] = 0xce
			binary.BigEndian.PutUint32(file[end+1:], crc32.Checksum(file[:end], crc32.MakeTable(crc32.Castagnoli)))
		}
	}
	return file
}
