package serialize_test

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/versioning"
)

func fuzzSeeds(f *testing.F) [][]byte {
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
