package main

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"github.com/marrow/marrow/prefab"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

// A Cell is a square of the world's grid, which has no end.
type Cell struct{ X, Y int }

func (c Cell) name() string { return fmt.Sprintf("Region_%d_%d", c.X, c.Y) }

func (c Cell) distance(other Cell) int {
	return max(c.X-other.X, other.X-c.X, c.Y-other.Y, other.Y-c.Y)
}

// A Region is what is in one cell. Each is an instance of one of the landscapes.
type Region struct {
	uobject.Object
	Trees  []*Tree
	Felled int
}

type Tree struct {
	uobject.Object
	X, Y, Height float32
	Fruits       []*Fruit
}

type Fruit struct {
	uobject.Object
	Ripeness float32
}

// A World keeps the regions around the player, and the changes to those that were left.
type World struct {
	uobject.Object
	Regions map[Cell]*Region
	Left    map[Cell][]byte

	arriving []arrival // oldest first
}

type arrival struct {
	cell    Cell
	loading *serialize.Loading[Region]
}

var (
	_ = uclass.Register[Region]("streaming.Region", uobject.ObjectClass)
	_ = uclass.Register[Tree]("streaming.Tree", uobject.ObjectClass)
	_ = uclass.Register[Fruit]("streaming.Fruit", uobject.ObjectClass)
	_ = uclass.Register[World]("streaming.World", uobject.ObjectClass)
)

func (w *World) PostInit() { w.Regions, w.Left = map[Cell]*Region{}, map[Cell][]byte{} }

// A region goes further away than it comes, so that pacing on a border loads nothing twice.
const comesAt, goesAt = 1, 3

// Stream is called in each frame, and brings regions in and out around the player.
func (w *World) Stream(player Cell, budget time.Duration) error {
	if err := w.dropFar(player); err != nil {
		return err
	}
	for dx := -comesAt; dx <= comesAt; dx++ {
		for dy := -comesAt; dy <= comesAt; dy++ {
			w.request(Cell{player.X + dx, player.Y + dy})
		}
	}
	// One load at a time gets the budget, so that the frame pays it once.
	if len(w.arriving) > 0 && w.arriving[0].loading.Step(budget) {
		return w.receive(0)
	}
	return nil
}

// RegionAt returns a region that has been requested. If the player has outrun its load, it finishes that.
func (w *World) RegionAt(cell Cell) (*Region, error) {
	if i := w.indexOf(cell); i >= 0 {
		if err := w.receive(i); err != nil {
			return nil, err
		}
	}
	return w.Regions[cell], nil
}

func (w *World) indexOf(cell Cell) int {
	return slices.IndexFunc(w.arriving, func(a arrival) bool { return a.cell == cell })
}

func (w *World) request(cell Cell) {
	if w.Regions[cell] != nil || w.indexOf(cell) >= 0 {
		return
	}
	var loading *serialize.Loading[Region]
	if changes, wasChanged := w.Left[cell]; wasChanged {
		loading = serialize.Begin[Region](bytes.NewReader(changes), w)
	} else {
		loading = prefab.Begin[Region](w, landscapeAt(cell), cell.name())
	}
	w.arriving = append(w.arriving, arrival{cell, loading})
}

func (w *World) receive(i int) error {
	a := w.arriving[i]
	w.arriving = slices.Delete(w.arriving, i, i+1)
	region, _, err := a.loading.Result()
	if err == nil {
		w.Regions[a.cell] = region
	}
	return err
}

// dropFar takes out at most one region, since a save is not spread over frames.
func (w *World) dropFar(player Cell) error {
	isFar := func(cell Cell) bool { return cell.distance(player) >= goesAt }
	if i := slices.IndexFunc(w.arriving, func(a arrival) bool { return isFar(a.cell) }); i >= 0 {
		w.arriving[i].loading.Cancel()
		w.arriving = slices.Delete(w.arriving, i, i+1)
	}
	for cell := range w.Regions {
		if isFar(cell) {
			return w.drop(cell)
		}
	}
	return nil
}

func (w *World) drop(cell Cell) error {
	region := w.Regions[cell]
	if region.Felled > 0 {
		var changes bytes.Buffer
		if err := serialize.Save(&changes, region, serialize.InnerOnly()); err != nil {
			return err
		}
		w.Left[cell] = changes.Bytes()
	}
	// What is destroyed, and not only dropped, never makes the collector pause.
	uobject.Destroy(region)
	delete(w.Regions, cell)
	return nil
}

// Fell cuts down a region's last tree.
func (r *Region) Fell() {
	if last := len(r.Trees) - 1; last >= 0 {
		uobject.Destroy(r.Trees[last])
		r.Trees, r.Felled = slices.Delete(r.Trees, last, last+1), r.Felled+1
	}
}
