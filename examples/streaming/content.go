package main

import (
	"math/rand/v2"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/uobject"
)

var landscapes = []string{"/Orchard", "/Forest", "/Hills"}

const fruitsPerTree = 3

func landscapeAt(cell Cell) string {
	return landscapes[uint(7*cell.X+11*cell.Y)%uint(len(landscapes))]
}

// writeContent stands in for a game's editor.
func writeContent(dir string, trees int) error {
	store, err := asset.OpenDir(uobject.NewHeap(), dir)
	if err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, path := range landscapes {
		region, err := asset.Create[Region](store, path)
		if err != nil {
			return err
		}
		for range trees {
			region.Trees = append(region.Trees, plant(region, random))
		}
		if err := store.Save(region); err != nil {
			return err
		}
	}
	return nil
}

func plant(region *Region, random *rand.Rand) *Tree {
	tree := uobject.New[Tree](region)
	tree.X, tree.Y, tree.Height = random.Float32(), random.Float32(), 2+10*random.Float32()
	for range fruitsPerTree {
		fruit := uobject.New[Fruit](tree)
		fruit.Ripeness = random.Float32()
		tree.Fruits = append(tree.Fruits, fruit)
	}
	return tree
}
