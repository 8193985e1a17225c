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
	"os/exec"
	"runtime"
	"runtime/pprof"
	"slices"
)

// suites holds each suite by name. Files add their own in init.
var suites = map[string]func(*table){}

var (
	quick   = flag.Bool("quick", false, "shrink every case, to check that it runs; the figures then mean little")
	profile = flag.String("cpuprofile", "", "write one suite's CPU profile to this `file`")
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
	if len(names) == 1 {
		runSuite(names[0])
		return
	}
	if *profile != "" {
		log.Fatal("name one suite to profile")
	}
	fmt.Printf("%s, %s/%s, %d cores\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	// Each gets a process, since what one leaves on Go's heap decides when the next one's collections fall.
	for _, name := range names {
		child := exec.Command(must(os.Executable()), fmt.Sprint("-quick=", *quick), name)
		child.Stdout, child.Stderr = os.Stdout, os.Stderr
		check(child.Run())
	}
}

func runSuite(name string) {
	if *profile != "" {
		check(pprof.StartCPUProfile(must(os.Create(*profile))))
		defer pprof.StopCPUProfile()
	}
	fmt.Printf("\n### %s\n\n| Case | Ours | Peer | The peer is | Ratio | Target |\n|---|--:|--:|---|--:|---|\n", name)
	suites[name](&table{})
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
