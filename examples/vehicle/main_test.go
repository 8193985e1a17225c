package main

import (
	"bytes"
	"errors"
	"io/fs"
	"math"
	"testing"

	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/versioning"
)

func Example() {
	main()
	// Output:
	// old/1.0.marrow, saved by 1.0.0-1000: 1500 kg, legacy springs true, winch at 2.00 turns a second
	//   garage.Vehicle.LegacySprings: added: it has its default (1 object)
	// its re-save, saved by 1.2.0-1200: 1500 kg, legacy springs true, winch at 2.00 turns a second
	// old/1.1.marrow, saved by 1.1.0-1100: 900 kg, legacy springs true, winch at 3.00 turns a second
	//   garage.Vehicle.LegacySprings: added: it has its default (1 object)
	// its re-save, saved by 1.2.0-1200: 900 kg, legacy springs true, winch at 3.00 turns a second
}

func TestOldFilesLoseNothing(t *testing.T) {
	redirects, err := readRedirects()
	if err != nil {
		t.Fatal(err)
	}
	names, _ := fs.Glob(old, "old/*.schema")
	if len(names) == 0 {
		t.Fatal("there is no schema to check")
	}
	for _, name := range names {
		schema, err := old.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		if err := serialize.CheckSchema(name, schema, serialize.WithRedirects(redirects)); err != nil {
			t.Error(err)
		}
	}
}

func TestTheRenamesNeedTheirRedirects(t *testing.T) {
	schema, _ := old.ReadFile("old/1.0.schema")
	if err := serialize.CheckSchema("1.0", schema); !errors.Is(err, serialize.ErrWouldLoseData) {
		t.Errorf("got %v", err)
	}
}

// With versions overridden, one binary can write an old file and migrate it.
func TestOnlyOldFilesMigrate(t *testing.T) {
	asOld := []serialize.Option{
		serialize.WithProgram(versioning.Program{Object: firstObjectVersion}),
		serialize.WithCustomVersion(vehicleVersion, firstVehicleVersion),
	}
	if v := reload(t, math.Pi, asOld...); !v.LegacySprings || math.Abs(v.Winch.AngularVelocity-0.5) > 1e-12 {
		t.Errorf("an old file gave %v and %v", v.LegacySprings, v.Winch)
	}
	if v := reload(t, 0.5); v.LegacySprings || v.Winch.AngularVelocity != 0.5 {
		t.Errorf("a new file gave %v and %v", v.LegacySprings, v.Winch)
	}
}

func reload(t *testing.T, angularVelocity float64, opts ...serialize.Option) *Vehicle {
	heap := uobject.NewHeap()
	saved := uobject.New[Vehicle](heap)
	saved.Winch.AngularVelocity = angularVelocity
	var file bytes.Buffer
	if err := serialize.Save(&file, saved, opts...); err != nil {
		t.Fatal(err)
	}
	loaded, _, err := serialize.Load[Vehicle](&file, heap)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}
