package versioning_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/marrow/marrow/versioning"
)

// Add each new step just above vehicleLatest, and never remove one.
const (
	BeforeCustomVersion = iota
	WheelOffsetIsFromWheel
	vehicleLatest = iota - 1
)

var VehicleVersion = versioning.RegisterCustom(
	versioning.GUID(0x6B1D40A2, 0x19C34E77, 0xA05F22D8, 0x7C9E0B31), vehicleLatest, "Vehicle")

func ExampleRegisterCustom() {
	fmt.Println(VehicleVersion.Name(), VehicleVersion.ID(), VehicleVersion.Latest())
	// Output: Vehicle 6b1d40a2-19c3-4e77-a05f-22d87c9e0b31 1
}

func ExampleSetProgram() {
	defer versioning.SetProgram(versioning.CurrentProgram())

	versioning.SetProgram(versioning.Program{
		Build:  versioning.Build{MajorVersion: 1, MinorVersion: 4, Changelist: 2081},
		Object: 3,
	})
	fmt.Println(versioning.CurrentProgram().Build.Engine())
	// Output: 1.4.0-2081
}

func ExampleParseEngine() {
	saved, err := versioning.ParseEngine("1.4.2-2200+++Game+Release-1.4")
	if err != nil {
		log.Fatal(err)
	}
	older := versioning.Engine{Major: 1, Minor: 3, Changelist: 1700}
	local := versioning.Engine{Major: 1, Minor: 3}
	fmt.Println(saved.Branch, older.Compare(saved), older.CanLoad(saved), local.CanLoad(saved))
	// Output: ++Game+Release-1.4 -1 false true
}

func ExampleParseBuild() {
	build, err := versioning.ParseBuild([]byte(`{
		"MajorVersion": 1, "MinorVersion": 4, "PatchVersion": 2,
		"Changelist": 2200, "CompatibleChangelist": 2081
	}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("saved by", build.Engine(), "compatible with", build.Compatible())
	// Output: saved by 1.4.2-2200 compatible with 1.4.0-2081
}

func ExampleBuild_Encode() {
	build, err := versioning.ParseBuild([]byte(`{"Studio": "North", "MajorVersion": 1, "MinorVersion": 4, "PatchVersion": 0}`))
	if err != nil {
		log.Fatal(err)
	}
	build.Changelist = 2081
	data, err := build.Encode()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", data)
	// Output:
	// {
	// 	"Studio": "North",
	// 	"MajorVersion": 1,
	// 	"MinorVersion": 4,
	// 	"PatchVersion": 0,
	// 	"Changelist": 2081
	// }
}

func ExampleStamp_Check() {
	file := versioning.Stamp{Customs: []versioning.CustomStamp{{ID: VehicleVersion.ID(), Version: 2, Used: true}}}
	if err := versioning.CurrentProgram().Stamp().Check(file); errors.Is(err, versioning.ErrTooNew) {
		fmt.Println(err)
	}
	// Output: saved by a newer program: Vehicle version is 2 in the file and 1 in this program
}

func ExampleParseManifest() {
	manifest, err := versioning.ParseManifest([]byte(`{"BuildId": "2081", "Modules": {"Maps": "maps.zip"}}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(manifest.Check("2200"))
	// Output: stale content, made by another build: its build ID is "2081", and "2200" is required
}

func ExampleManifest_Encode() {
	manifest := versioning.Manifest{BuildID: "2081", Modules: map[string]string{"Maps": "maps.zip"}}
	data, err := manifest.Encode()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", data)
	// Output:
	// {
	// 	"BuildId": "2081",
	// 	"Modules": {
	// 		"Maps": "maps.zip"
	// 	}
	// }
}
