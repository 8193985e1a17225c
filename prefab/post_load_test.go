package prefab_test

import (
	"context"
	"testing"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/serialize"
)

// oweThree is a migration that PostLoad finishes.
func oweThree() {
	onSerialize = func(p *Probe, ar *serialize.Archive) {
		ar.UsingCustomVersion(probeVersion)
		p.owed = 0
		if ar.IsLoading() && ar.CustomVersion(probeVersion) < 2 {
			p.owed = 3
		}
	}
	onPostLoad = func(p *Probe) { p.HP, p.Damage = p.HP+p.owed, p.Damage+p.owed }
}

func (c content) resave() { must(c.open().store.Resave(context.Background(), asset.ResaveOptions{})) }

func healthAndDamage(room *Thing) [2]int { return [2]int{probeIn(room).HP, probeIn(room).Damage} }

func TestPostLoadMigratesAnOldOverrideOnce(t *testing.T) {
	for _, isResaved := range []bool{false, true} {
		for _, opts := range [][]serialize.Option{nil, {serialize.SaveGame()}} {
			c, old := probes(t, func(p *Probe) { p.HP, p.Damage = 1, 10 })
			room := old.instance("/Room")
			probeIn(room).HP = 2
			file := save(room, append(opts, version(1))...)
			oweThree()
			if isResaved {
				c.resave()
			}
			for range 3 {
				room = clean(c.open().load(file))
				same(t, healthAndDamage(room), [2]int{5, 13})
				file = save(room, opts...)
			}
			onSerialize, onPostLoad = nil, nil
		}
	}
}

func TestValueThatPostLoadChangedCanBeSetBack(t *testing.T) {
	c, _ := probes(t, func(p *Probe) { p.HP, p.Damage = 1, 10 })
	oweThree()
	s := c.open()
	room := s.instance("/Room")
	probeIn(room).HP = 1
	file := save(room)
	c.resave()
	reload(s)
	same(t, healthAndDamage(room), [2]int{1, 13})
	same(t, healthAndDamage(clean(c.open().load(file))), [2]int{1, 13})
}

func TestPostLoadThatCannotMigrateAnOverrideAloneIsReported(t *testing.T) {
	for _, hook := range []func(*Probe){
		func(p *Probe) { p.Outer().(*Thing).HP += p.Old },
		func(p *Probe) { p.HP += p.Old * p.Outer().(*Thing).Parts[0].Damage },
	} {
		c, old := probes(t, func(p *Probe) {})
		onSerialize = func(p *Probe, ar *serialize.Archive) {
			ar.UsingCustomVersion(probeVersion)
			if ar.IsLoading() && ar.CustomVersion(probeVersion) < 2 {
				p.Old = p.HP + 1
			}
		}
		room := old.instance("/Room")
		probeIn(room).HP = 2
		file := save(room, version(1))
		c.resave()
		onPostLoad = hook
		_, report, err := c.open().load(file)
		wantWords(t, must(report, err).Losses(), "test.Probe", "PostLoad")
		onSerialize, onPostLoad = nil, nil
	}
}
