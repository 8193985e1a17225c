package serialize_test

import (
	"bytes"
	"errors"
	"flag"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/versioning"
)

var everyChange = flag.Bool("every-change", false, "try many more changes to each byte of the fuzzers' seeds")

func fuzzSeeds(f testing.TB) [][]byte {
	heap := uobject.NewHeap()
	hinge, turret, boat := uobject.New[Hinge](heap), uobject.New[Turret](heap), uobject.New[BoatV1](heap)
	hinge.Keys = map[Angle]map[int]any{{1, "a"}: {1: Angle{2, "b"}, 2: hinge}}
	turret.Held, turret.Maps.Seats, turret.Watch = []any{Vec{}, turret}, map[seat]int{{1, node(turret, 1)}: 1}, uobject.MakeWeak(&turret.Node)
	all := golden(f, "everything")
	return [][]byte{
		all, golden(f, "compressed"), unmod(respell(all, "test.Everything", "test.Unheard_of")),
		save(f, hinge), save(f, turret), unmod(save(f, turret)), save(f, uobject.New[Car](heap)), save(f, uobject.New[Stocked](heap)),
		respell(save(f, boat, serialize.WithCustomVersion(boatVersion, 1)), "v1.Boat", "v0.Boat"),
	}
}

// checkLoad holds a load of any bytes to all that the package promises.
func checkLoad(t *testing.T, file []byte) {
	const budget = 4 << 20
	opts := []serialize.Option{goldenProgram, fuzzRedirects, serialize.DropUnresolved(), serialize.WithLimits(serialize.Limits{Memory: budget, Size: budget})}
	if len(file)%2 == 0 {
		opts = append(opts, serialize.InheritDefaults())
	}
	heap := heapWithSun()
	var root *uobject.Object
	var err error
	if spent := allocated(func() { root, _, err = serialize.Load[uobject.Object](bytes.NewReader(file), heap, opts...) }); spent > 2*budget+int64(len(file)) {
		t.Errorf("the load allocated %d bytes", spent)
	}
	if _, headerErr := serialize.ReadHeader(bytes.NewReader(file)); headerErr != nil && err == nil {
		t.Errorf("the file loads, but its header does not: %v", headerErr)
	}
	if err != nil {
		if !errors.Is(err, serialize.ErrCorrupt) && !errors.Is(err, serialize.ErrLimit) && !errors.Is(err, versioning.ErrTooNew) || strings.ContainsAny(err.Error(), "\x1b\x00") {
			t.Errorf("an undocumented error: %q", err)
		}
		uobject.Destroy(uobject.Find[Node](heap, "Sun"))
		wantNothingLeft(t, heap)
		return
	}
	opts = append(opts, serialize.WithLimits(serialize.Limits{}))
	if err := serialize.Save(io.Discard, root, opts...); err != nil && strings.Contains(err.Error(), "two keys of a map") {
		return // NaN twice
	}
	first := save(t, root, opts...)
	again, _ := load[uobject.Object](t, first, opts...)
	sameBytes(t, save(t, again, opts...), first)
}

var fuzzRedirects = redirects(serialize.RedirectClass("v0.Boat", "test.Boat"))

func FuzzLoad(f *testing.F) {
	for _, file := range fuzzSeeds(f) {
		f.Add(file)
	}
	f.Fuzz(checkLoad)
}

func FuzzLoadBehindTheChecksum(f *testing.F) {
	for _, file := range fuzzSeeds(f) {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) { checkLoad(t, resum(file)) })
}

// FuzzLoadBody writes the header for each body, so that the body's length can change too.
func FuzzLoadBody(f *testing.F) {
	var headers []wire.Header
	for i, seed := range fuzzSeeds(f) {
		file := must(wire.Open(seed, wire.Limits{}))
		f.Add(uint8(i), must(file.Body()))
		file.Compressed = false
		headers = append(headers, file.Header)
	}
	f.Fuzz(func(t *testing.T, header uint8, body []byte) {
		var file bytes.Buffer
		same(t, wire.Write(&file, headers[int(header)%len(headers)], wire.Limits{}, body), nil)
		checkLoad(t, file.Bytes())
	})
}

// A fuzzer seldom hits on a change that leaves a file well-formed, such as one index for another.
func TestSmallChangesBehindTheChecksum(t *testing.T) {
	stride := 7
	if raceEnabled {
		stride = 61
	}
	for n, file := range fuzzSeeds(t) {
		for i, was := range file {
			changes := []byte{was + 1, was - 1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0x7f, 0x90, 0x91, 0xa0, 0xc0, 0xc3, 0xfe, 0xff}
			if !*everyChange && i%stride > 0 {
				continue
			} else if !*everyChange {
				changes = changes[i%len(changes):][:1]
			}
			for _, file[i] = range changes {
				if checkLoad(t, resum(file)); t.Failed() {
					t.Fatalf("seed %d with byte %d as %#x: %q", n, i, file[i], file[max(i-40, 0):i+1])
				}
			}
			file[i] = was
		}
		t.Logf("seed %d passed", n)
	}
}

func TestEveryKindLoadsSafelyIntoEveryOther(t *testing.T) {
	heap := uobject.NewHeap()
	n, angle := node(heap, 1), Angle{1, "a"}
	same(t, n.Rang.BindFunction(n, "Hear"), nil)
	all := slices.Concat(wrapped(heap, true), wrapped(heap, int8(1)), wrapped(heap, 0.5), wrapped(heap, "a"), wrapped(heap, Blue),
		wrapped(heap, time.Unix(1, 0).UTC()), wrapped(heap, Vec{1, 2}), wrapped(heap, angle), wrapped[any](heap, angle), wrapped[Shape](heap, &Vec{}),
		wrapped(heap, n), wrapped[uobject.Any](heap, n), wrapped(heap, uobject.MakeSoft[Node]("/A")), wrapped(heap, LeafClass),
		[]uobject.Any{boxed(heap, n.Rang), boxed(heap, uobject.MakeWeak(n)), boxed(heap, make([]byte, 3)), boxed(heap, [16]int32{1})})
	for _, from := range all {
		file := save(t, boxed(heap, [2]any{from, n}))
		for _, to := range all {
			rename := redirects(serialize.RedirectClass(from.UObject().Class().Name(), to.UObject().Class().Name()))
			got, report := load[Box[[2]any]](t, file, rename)
			if reload(t, got); from == to {
				wantReport(t, report)
			}
			if t.Failed() {
				t.Fatalf("from %T to %T", from, to)
			}
		}
	}
}

func wrapped[T comparable](heap *uobject.Heap, v T) []uobject.Any {
	return []uobject.Any{boxed(heap, v), boxed(heap, &v), boxed(heap, []T{v}), boxed(heap, map[T]T{v: v})}
}
