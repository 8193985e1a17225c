package prefab_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"testing/fstest"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/prefab"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

// nested returns a file with some instances of a prefab, which no save would write if they were too many.
func nested(path string, instances int) []byte {
	b := wire.NewBuilder()
	b.Class(wire.ClassEntry{Chain: []string{"marrow.Object", "test.Thing"}})
	rows, records := wire.AppendObject(nil, wire.ObjectEntry{Outer: wire.NoOuter}), wire.AppendLen(nil, 0)
	for row := range instances {
		rows, records = wire.AppendObject(rows, wire.ObjectEntry{}), wire.AppendLen(records, 0)
		b.Instances = append(b.Instances, wire.Instance{Root: int32(row + 1), Prefab: b.Prefab(path)})
	}
	var header wire.Header
	body := b.Finish(&header, instances+1, rows, records)
	var file bytes.Buffer
	do(wire.Write(&file, header, wire.Limits{}, body...))
	return file.Bytes()
}

func chainOfPrefabs(depth, instances int) session {
	files := fstest.MapFS{}
	for i := range depth {
		files[fmt.Sprint("P", i, ".marrow")] = &fstest.MapFile{Data: nested(fmt.Sprint("/P", i-1), min(i, 1)*instances)}
	}
	heap := uobject.NewHeap()
	return session{heap, must(asset.OpenFS(heap, files))}
}

func TestSmallFilesThatNestIntoBillionsAreRefusedAtOnce(t *testing.T) {
	s := chainOfPrefabs(40, 10)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, _, newErr := prefab.New[Thing](s.Heap, "/P39", "")
	_, _, assetErr := asset.Load[Thing](s.store, "/P39")
	_, _, loadErr := s.load(nested("/P6", 100))
	runtime.ReadMemStats(&after)
	for _, err := range []error{newErr, assetErr, loadErr} {
		holds(t, errors.Is(err, serialize.ErrLimit), fmt.Sprint(err))
	}
	holds(t, after.TotalAlloc-before.TotalAlloc < 16<<20 && s.Len() == 0, "nothing was spelt out")
}

func TestPrefabsNestDeeply(t *testing.T) {
	s := chainOfPrefabs(300, 1)
	_, _, err := prefab.New[Thing](s.Heap, "/P299", "")
	holds(t, err == nil && s.Len() == 300, fmt.Sprint(err))
}

func FuzzLoad(f *testing.F) {
	files := fstest.MapFS{}
	for _, name := range must(fs.Glob(os.DirFS("testdata/format2"), "*")) {
		files[name] = &fstest.MapFile{Data: must(os.ReadFile(filepath.Join("testdata/format2", name)))}
		f.Add(files[name].Data, false)
		f.Add(files[name].Data, true)
	}
	f.Fuzz(func(t *testing.T, data []byte, keep bool) { tryFile(t, files, resum(data), keep) })
}

// tryFile uses a file in every way. Any may fail, but none may panic or leave the heap unsound.
func tryFile(t *testing.T, files fstest.MapFS, data []byte, keep bool) {
	opts := []serialize.Option{serialize.WithLimits(serialize.Limits{Memory: 32 << 20})}
	if keep {
		opts = append(opts, keepUnknown)
	}
	files = maps.Clone(files)
	files["Tried.marrow"] = &fstest.MapFile{Data: data}
	heap := uobject.NewHeap()
	store := must(asset.OpenFS(heap, files, asset.WithOptions(opts...)))
	loaded, _, _ := serialize.Load[uobject.Object](bytes.NewReader(data), heap, opts...)
	instance, _, _ := prefab.New[uobject.Object](heap, "/Tried", "")
	tried, _, _ := asset.Load[uobject.Object](store, "/Tried")
	files["Tried.marrow"], files["Goblin.marrow"] = files["Crypt.marrow"], files["Chest.marrow"]
	for _, root := range uobject.Valid([]*uobject.Object{loaded, instance, tried}) {
		prefab.Overrides(root)
		var out bytes.Buffer
		if serialize.Save(&out, root, serialize.DropUnresolved()) != nil {
			continue
		}
		if _, _, err := serialize.Load[uobject.Object](&out, heap, opts...); errors.Is(err, serialize.ErrCorrupt) {
			t.Errorf("a save of what was loaded is corrupt: %v", err)
		}
	}
	_, _ = store.Reload()
	if err := gc.Check(heap); err != nil {
		t.Error(err)
	}
}

func TestDamagedFilesNeverPanic(t *testing.T) {
	files := fstest.MapFS{}
	for _, name := range must(fs.Glob(os.DirFS("testdata/format2"), "*")) {
		files[name] = &fstest.MapFile{Data: must(os.ReadFile(filepath.Join("testdata/format2", name)))}
	}
	random := rand.New(rand.NewPCG(1, 3))
	for round := range *damages {
		data := bytes.Clone(files[[]string{"Played.save", "Crypt.marrow", "Archer.marrow"}[round%3]].Data)
		for range 1 + random.IntN(2) { // the tables of instances and the records come last
			data[len(data)-1-random.IntN(min(len(data)/3, 450))] = []byte{0, 1, 2, 3, 4, 5, 7, 9, 0xc0, 0x90, 0xff, 'x'}[random.IntN(12)]
		}
		tryFile(t, files, resum(data), round%2 == 0)
	}
}

var damages = flag.Int("damages", 500, "how many damaged files to try")
