package main

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/marrow/marrow/bench/plain"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

func init() {
	suites["save"] = func(t *table) {
		benchSaveAndLoad(t)
		benchFileSize(t)
		benchBulk(t)
		benchSaveGrowth(t)
	}
}

// An encoding is one of the peers. save may use the room in the buffer, which is empty.
type encoding struct {
	name string
	save func(*bytes.Buffer, *plain.World) []byte
	load func([]byte, *plain.World) error
}

// encodings has gob first, which the targets are set against.
var encodings = []encoding{
	{"encoding/gob",
		func(b *bytes.Buffer, w *plain.World) []byte { check(gob.NewEncoder(b).Encode(w)); return b.Bytes() },
		func(data []byte, w *plain.World) error { return gob.NewDecoder(bytes.NewReader(data)).Decode(w) }},
	{"encoding/json",
		func(b *bytes.Buffer, w *plain.World) []byte { check(json.NewEncoder(b).Encode(w)); return b.Bytes() },
		func(data []byte, w *plain.World) error { return json.Unmarshal(data, w) }},
	{"vmihailenco/msgpack",
		func(_ *bytes.Buffer, w *plain.World) []byte { return must(msgpack.Marshal(w)) },
		func(data []byte, w *plain.World) error { return msgpack.Unmarshal(data, w) }},
	{"generated msgp code",
		func(b *bytes.Buffer, w *plain.World) []byte { return must(w.MarshalMsg(b.AvailableBuffer())) },
		func(data []byte, w *plain.World) error { _, err := w.UnmarshalMsg(data); return err }},
}

func saveInto(b *bytes.Buffer, root uobject.Any, opts ...serialize.Option) []byte {
	b.Reset()
	check(serialize.Save(b, root, opts...))
	return b.Bytes()
}

func loadFrom[T any, P uobject.Ptr[T]](file []byte, opts ...serialize.Option) *T {
	root, _, err := serialize.Load[T, P](bytes.NewReader(file), uobject.NewHeap(), opts...)
	return must(root, err)
}

// collected makes a contender that inherits no garbage from the one before.
func collected(run func()) contender { return contender{runtime.GC, run} }

func mustMatch(what string, same bool) {
	if !same {
		log.Panicf("%s did not load what it saved", what)
	}
}

func benchSaveAndLoad(t *table) {
	n := scaled(20_000)
	ours, theirs := twinWorlds(n, variedUnit)
	var buffer bytes.Buffer
	file := slices.Clone(saveInto(&buffer, ours))
	mustMatch("Marrow", bytes.Equal(file, saveInto(&buffer, loadFrom[savedWorld](file))))
	mustMatch("Marrow, after the patch,", loadFrom[patchedWorld](file, afterPatch).Units[n-1].HitPoints == float64(ours.Units[n-1].Health))

	saves := []contender{collected(func() { saveInto(&buffer, ours) })}
	loads := []contender{collected(func() { loadFrom[savedWorld](file) })}
	for _, peer := range encodings {
		data, loaded := peer.save(new(bytes.Buffer), theirs), new(plain.World)
		check(peer.load(data, loaded))
		mustMatch(peer.name, reflect.DeepEqual(loaded, theirs))
		buffer.Grow(2 * len(data))
		saves = append(saves, collected(func() { buffer.Reset(); peer.save(&buffer, theirs) }))
		loads = append(loads, collected(func() { check(peer.load(data, new(plain.World))) }))
	}
	addPeers := func(name string, target float64, times []float64) {
		for i, peer := range encodings {
			t.add(row{name, peer.name, target}, times[0]/float64(n), times[1+i]/float64(n), nanoseconds)
			target = 0
		}
	}
	addPeers("save an object", 0.45, turns(21, saves...))
	addPeers("load an object", 0.9, turns(21, loads...))
	times := turns(41, collected(func() { loadFrom[patchedWorld](file, afterPatch) }), loads[0])
	t.add(row{"load an object whose class has changed", "our load with no change", 1.2}, times[0]/float64(n), times[1]/float64(n), nanoseconds)
}

func benchFileSize(t *table) {
	n := scaled(20_000)
	add := func(name string, target float64, unit func(*rand.Rand, int) plain.Unit, peers []encoding, opts ...serialize.Option) {
		ours, theirs := twinWorlds(n, unit)
		size := len(saveInto(new(bytes.Buffer), ours, opts...))
		for _, peer := range peers {
			t.add(row{name, peer.name, target}, float64(size)/float64(n), float64(len(peer.save(new(bytes.Buffer), theirs)))/float64(n), byteSize)
			target = 0
		}
	}
	add("size of an object, every field set", 1.25, variedUnit, encodings)
	add("size of an object, most fields at defaults", 0.5, movedUnit, encodings[:1])
}

// A load is a checksum and a copy. A save copies twice: into its snapshot, and from there to the writer.
func benchBulk(t *table) {
	size := scaled(16 << 20)
	land := uobject.New[terrain](uobject.NewHeap())
	land.Texture, land.Heights = make([]byte, size/2), make([]float32, size/8)
	for i := range land.Heights {
		land.Heights[i], land.Texture[4*i] = rand.Float32(), byte(i)
	}
	var buffer bytes.Buffer
	file := slices.Clone(saveInto(&buffer, land))
	loaded := loadFrom[terrain](file)
	mustMatch("Marrow", slices.Equal(loaded.Heights, land.Heights) && bytes.Equal(loaded.Texture, land.Texture))
	type plainTerrain struct {
		Texture []byte
		Heights []float32
	}
	saveGob := func() {
		buffer.Reset()
		check(gob.NewEncoder(&buffer).Encode(plainTerrain{land.Texture, land.Heights}))
	}
	saveGob()
	gobFile := slices.Clone(buffer.Bytes())
	times := turns(21,
		collected(func() { saveInto(&buffer, land) }),
		collected(func() { loaded = loadFrom[terrain](file) }),
		collected(func() { loaded.Texture, loaded.Heights = slices.Clone(land.Texture), slices.Clone(land.Heights) }),
		collected(saveGob),
		collected(func() { check(gob.NewDecoder(bytes.NewReader(gobFile)).Decode(new(plainTerrain))) }))
	what := byteSize(float64(size)) + " of []byte and []float32"
	for way, verb := range []string{"save ", "load "} {
		t.add(row{verb + what, "slices.Clone of both", 0}, times[way], times[2], nanoseconds)
		t.add(row{verb + what, "encoding/gob", 0}, times[way], times[3+way], nanoseconds)
	}
}

func benchSaveGrowth(t *table) {
	sizes := []int{scaled(1_000_000), scaled(100_000)}
	var times, memory [2][2]float64 // for each size, of a save and of a load
	// One world at a time, or the larger would spare the smaller all of Go's collections.
	for i, n := range sizes {
		world, _ := twinWorlds(n, variedUnit)
		var buffer bytes.Buffer
		file := slices.Clone(saveInto(&buffer, world))
		both := []contender{collected(func() { saveInto(&buffer, world) }), collected(func() { loadFrom[savedWorld](file) })}
		for way, elapsed := range turns(5, both...) {
			times[i][way], memory[i][way] = elapsed/float64(n), bytesAllocatedBy(both[way].run)/float64(n)
		}
	}
	peer := fmt.Sprintf("ours, of %d", sizes[1])
	for way, verb := range []string{"save", "load"} {
		t.add(row{fmt.Sprintf("time to %s an object, of %d", verb, sizes[0]), peer, 1.5}, times[0][way], times[1][way], nanoseconds)
		t.add(row{fmt.Sprintf("memory to %s an object, of %d", verb, sizes[0]), peer, 1.5}, memory[0][way], memory[1][way], byteSize)
	}
}

func bytesAllocatedBy(run func()) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}
