package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

func init() { suites["tool"] = benchTool }

type toolActor struct {
	uobject.Object
	Health   float32
	Position [3]float32
	Title    string
	Target   *toolActor
	Members  []*toolActor
}

var _ = uclass.Register[toolActor]("bench.toolActor", uobject.ObjectClass)

// toolFiles saves a level of n objects, and again with one put in the middle and one in a hundred edited.
func toolFiles(n int) (before, after []byte) {
	heap := uobject.NewHeap()
	level := uobject.New[toolActor](heap)
	for i := range n - 1 {
		actor := uobject.New[toolActor](level)
		actor.Health, actor.Position, actor.Title = float32(i%100), [3]float32{float32(i), 0.5, 2}, "goblin"
		level.Members = append(level.Members, actor)
		actor.Target = level.Members[i/2]
	}
	save := func() []byte {
		var file bytes.Buffer
		check(serialize.Save(&file, level))
		return file.Bytes()
	}
	before = save()
	for i := 0; i < len(level.Members); i += 100 {
		level.Members[i].Health = -1
	}
	level.Members = slices.Insert(level.Members, n/2+50, uobject.New[toolActor](level))
	return before, save()
}

// buildTool builds the command into a folder, and returns its file.
func buildTool(dir string) string {
	module := must(exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/marrow/marrow").Output())
	build := exec.Command("go", "build", "-C", string(bytes.TrimSpace(module)), "-o", dir, "./cmd/marrow")
	build.Stderr = os.Stderr
	check(build.Run())
	return filepath.Join(dir, "marrow")
}

// Each job is one run of the command. Linear work costs the same per object at both sizes.
func benchTool(t *table) {
	dir := must(os.MkdirTemp("", "marrow-tool"))
	defer os.RemoveAll(dir)
	tool := buildTool(dir)
	sizes := [2]int{scaled(1_000_000), scaled(100_000)}
	var dumps, diffs [2]contender
	for i, n := range sizes {
		before, after := toolFiles(n)
		old, new := filepath.Join(dir, fmt.Sprint("old", i)), filepath.Join(dir, fmt.Sprint("new", i))
		check(os.WriteFile(old, before, 0o666))
		check(os.WriteFile(new, after, 0o666))
		dumps[i] = contender{func() {}, func() { check(exec.Command(tool, "dump", old).Run()) }}
		diffs[i] = contender{func() {}, func() {
			lines, err := exec.Command(tool, "diff", old, new).Output() // it exits with 1 for a difference
			if changes := bytes.Count(lines, []byte("\n")); changes != n/100+1 {
				check(fmt.Errorf("diff found %d changes, want %d (%v)", changes, n/100+1, err))
			}
		}}
	}
	for i, job := range [][2]contender{dumps, diffs} {
		times := turns(3, job[:]...)
		name := fmt.Sprintf("%s of %d objects, per object", []string{"dump", "diff"}[i], sizes[0])
		t.add(row{name, fmt.Sprintf("the same for %d", sizes[1]), 1.5}, times[0]/float64(sizes[0]), times[1]/float64(sizes[1]), nanoseconds)
	}
}
