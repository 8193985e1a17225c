// Bench measures Marrow beside what a Go programmer would use in its place,
// and prints a Markdown table for each suite.
//
//	go run -C bench . [-quick] [-cpuprofile FILE] [SUITE...]
package main

import (
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"runtime"
	"runtime/pprof"
	"slices"
)

// suites holds each suite by name. Files add their own in init.
var suites = map[string]func(*table){}

var (
	quick   = flag.Bool("quick", false, "shrink every case, to check that it runs; the figures then mean little")
	profile = flag.String("cpuprofile", "", "write a CPU profile to this `file`")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	all := slices.Sorted(maps.Keys(suites))
	names := flag.Args()
	if len(names) == 0 {
		names = all
	}
	for _, name := range names {
		if suites[name] == nil {
			log.Fatalf("no suite %q; there are %v", name, all)
		}
	}
	if *profile != "" {
		check(pprof.StartCPUProfile(must(os.Create(*profile))))
		defer pprof.StopCPUProfile()
	}
	fmt.Printf("%s, %s/%s, %d cores\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	for _, name := range names {
		fmt.Printf("\n### %s\n\n| Case | Ours | Peer | The peer is | Ratio | Target |\n|---|--:|--:|---|--:|---|\n", name)
		suites[name](&table{})
		runtime.GC()
	}
}

// scaled returns a case's size, shrunk under -quick.
func scaled(n int) int {
	if *quick {
		return max(n/100, min(n, 100))
	}
	return n
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
