// Streaming walks a player twice around a world that is loaded ahead and
// destroyed behind, and prints the frame times: first with each load and
// collection in one piece, then with both spread over frames.
//
//	go run ./examples/streaming [-trees N] [-frames N]
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"slices"
	"time"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/uobject"
)

const (
	budget   = time.Millisecond // for loading, and again for collecting
	noBudget = time.Hour
	laps     = 2
	radius   = 3 // of the player's round, in cells
)

func main() {
	trees := flag.Int("trees", 5000, "in each region")
	frames := flag.Int("frames", 3000, "in each lap")
	flag.Parse()
	if *trees < 1 || *frames < 1 {
		log.Fatal("-trees and -frames must be at least 1")
	}
	if err := run(os.Stdout, *trees, *frames); err != nil {
		log.Fatal(err)
	}
}

func run(out io.Writer, trees, frames int) error {
	dir, err := os.MkdirTemp("", "streaming")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := writeContent(dir, trees); err != nil {
		return err
	}
	whole, err := play(dir, frames, noBudget)
	if err != nil {
		return err
	}
	spread, err := play(dir, frames, budget, gc.Incremental())
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "Regions of %d objects; at most %d objects at once.\n", 1+trees*(1+fruitsPerTree), spread.mostObjects)
	fmt.Fprintf(out, "%-14s %10s %10s %10s %10s\n", "Frame times", "median", "99%", "99.9%", "worst")
	whole.print(out, "in one piece")
	spread.print(out, "over frames")
	return nil
}

// A walk is what happened in one game.
type walk struct {
	world       *World
	frames      []time.Duration
	felled      int
	mostObjects int
}

func play(dir string, framesPerLap int, loadBudget time.Duration, opts ...gc.Option) (*walk, error) {
	heap := uobject.NewHeap()
	if _, err := asset.OpenDir(heap, dir); err != nil {
		return nil, err
	}
	w, collector := &walk{world: uobject.New[World](heap)}, gc.New(heap, opts...)
	heap.AddRoot(w.world)

	// The regions at the start come behind a loading screen.
	player := cellAt(0)
	for range (2*comesAt + 1) * (2*comesAt + 1) {
		if err := w.world.Stream(player, noBudget); err != nil {
			return nil, err
		}
	}
	for frame := range laps * framesPerLap {
		start, last := time.Now(), player
		player = cellAt(float64(frame) / float64(framesPerLap))
		if err := w.frame(player, player != last, loadBudget); err != nil {
			return nil, err
		}
		collector.Step(budget)
		w.frames, w.mostObjects = append(w.frames, time.Since(start)), max(w.mostObjects, heap.Len())
	}
	return w, nil
}

func cellAt(lap float64) Cell {
	y, x := math.Sincos(2 * math.Pi * lap)
	return Cell{int(math.Round(radius * x)), int(math.Round(radius * y))}
}

// frame fells a tree in each region that the player comes to.
func (w *walk) frame(player Cell, hasArrived bool, loadBudget time.Duration) error {
	if err := w.world.Stream(player, loadBudget); err != nil {
		return err
	}
	region, err := w.world.RegionAt(player)
	if err == nil && hasArrived {
		region.Fell()
		w.felled++
	}
	return err
}

func (w *walk) print(out io.Writer, name string) {
	sorted := slices.Sorted(slices.Values(w.frames))
	fmt.Fprintf(out, "%-14s", name)
	for _, share := range []float64{0.5, 0.99, 0.999, 1} {
		frame := sorted[int(share*float64(len(sorted)-1))]
		fmt.Fprintf(out, " %7.2f ms", frame.Seconds()*1000)
	}
	fmt.Fprintln(out)
}
