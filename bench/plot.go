package main

import (
	"flag"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
)

var plot = flag.String("plot", "", "with the suite frames, draw the frame times to this SVG `file`")

// writePlot draws two runs of frames, one above the other, on one scale.
func writePlot(file string, whole, incremental []float64) error {
	const left, width, height, gap, columns = 56, 680, 130, 44, 340
	const frame = 1e9 / 60
	top := 20e6 * math.Ceil(max(slices.Max(whole), slices.Max(incremental))/20e6)
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 %d" font-family="sans-serif" font-size="13">`+"\n", 2*(height+gap)+24)
	fmt.Fprintln(&svg, `<rect width="100%" height="100%" fill="white"/>`)
	for i, panel := range []struct {
		title, colour string
		frames        []float64
	}{{"Without gc.Incremental", "#c0392b", whole}, {"With gc.Incremental", "#1f6fb2", incremental}} {
		base := float64((i + 1) * (height + gap))
		y := func(ns float64) float64 { return base - height*ns/top }
		fmt.Fprintf(&svg, `<text x="%d" y="%.0f" font-weight="bold">%s: the worst frame takes %s</text>`+"\n", left, y(top)-12, panel.title, nanoseconds(slices.Max(panel.frames)))
		for _, ns := range []float64{0, top} {
			fmt.Fprintf(&svg, `<text x="%d" y="%.0f" text-anchor="end">%.0f ms</text>`+"\n", left-6, y(ns)+4, ns/1e6)
		}
		fmt.Fprintf(&svg, `<path d="M%d %.1fh%d" stroke="#888" stroke-dasharray="4"/>`+"\n", left, y(frame), width)
		fmt.Fprintf(&svg, `<text x="%d" y="%.0f" text-anchor="end" fill="#666">60 Hz</text>`+"\n", left-6, y(frame)+2)
		fmt.Fprintf(&svg, `<path stroke="%s" stroke-width="2" d="`, panel.colour)
		x := left
		for column := range slices.Chunk(panel.frames, (len(panel.frames)+columns-1)/columns) {
			fmt.Fprintf(&svg, "M%d %.0fV%.1f", x, base, y(slices.Max(column)))
			x += width / columns
		}
		fmt.Fprintln(&svg, `"/>`)
	}
	fmt.Fprintf(&svg, `<text x="%d" y="%d" fill="#666">%d frames of a game with a million objects; each bar is the worst of its frames</text>`+"\n</svg>\n",
		left, 2*(height+gap)+18, len(whole))
	return os.WriteFile(file, []byte(svg.String()), 0o644)
}
