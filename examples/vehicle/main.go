// Vehicle loads the files of two earlier releases, and migrates them: one
// change by a custom version, one by the object version, and two renames.
//
//	go run ./examples/vehicle
//
// Release 1.0 had a garage.Car with a Weight, and angular velocities in
// radians. Release 1.1 went over to turns, and 1.2 changed the springs.
package main

import (
	"bytes"
	"embed"
	"fmt"
	"log"

	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/versioning"
)

var (
	// old has a save and a schema from each earlier release. They are never written again.
	//go:embed old
	old embed.FS
	//go:embed DefaultEngine.ini
	engineIni []byte
)

func init() {
	versioning.SetProgram(versioning.Program{
		Build:  versioning.Build{MajorVersion: 1, MinorVersion: 2, Changelist: 1200},
		Object: latestObjectVersion,
	})
}

func main() {
	redirects, err := readRedirects()
	if err != nil {
		log.Fatal(err)
	}
	for _, name := range []string{"old/1.0.marrow", "old/1.1.marrow"} {
		if err := upgrade(name, redirects); err != nil {
			log.Fatalf("%s: %v", name, err)
		}
	}
}

func readRedirects() (*serialize.Redirects, error) {
	renames, err := serialize.ParseRedirects("DefaultEngine.ini", engineIni)
	if err != nil {
		return nil, err
	}
	return serialize.NewRedirects(renames)
}

// upgrade loads an old file, and then what it saves as.
func upgrade(name string, redirects *serialize.Redirects) error {
	file, err := old.ReadFile(name)
	if err != nil {
		return err
	}
	vehicle, err := show(name, file, serialize.WithRedirects(redirects))
	if err != nil {
		return err
	}
	var again bytes.Buffer
	if err := serialize.Save(&again, vehicle); err != nil {
		return err
	}
	_, err = show("its re-save", again.Bytes())
	return err
}

func show(name string, file []byte, opts ...serialize.Option) (*Vehicle, error) {
	header, err := serialize.ReadHeader(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	v, report, err := serialize.Load[Vehicle](bytes.NewReader(file), uobject.NewHeap(), opts...)
	if err != nil {
		return nil, err
	}
	fmt.Printf("%s, saved by %s: %g kg, legacy springs %t, winch at %.2f turns a second\n",
		name, header.Versions.SavedBy, v.Mass, v.LegacySprings, v.Winch.AngularVelocity)
	for _, entry := range report.Entries {
		fmt.Println(" ", entry)
	}
	return v, nil
}
