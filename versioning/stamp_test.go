package versioning

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"testing"
)

// isolate gives a test a program and a registry of its own.
func isolate(t *testing.T) {
	program, registered := current.Swap(nil), customs.byID
	customs.byID = nil
	t.Cleanup(func() {
		current.Store(program)
		customs.byID = registered
	})
}

func TestProgramStamp(t *testing.T) {
	isolate(t)
	if got := CurrentProgram().Stamp(); !reflect.DeepEqual(got, Stamp{}) {
		t.Errorf("unset: %+v", got)
	}
	want := Stamp{SavedBy: hotfix.Engine(), CompatibleWith: hotfix.Compatible(), Object: 4, Licensee: 5}
	var users sync.WaitGroup
	for i := range 8 {
		c := CustomStamp{ID: GUID(uint32(i)<<29, 0, 0, 1), Name: fmt.Sprint("V", i), Version: i}
		want.Customs = append(want.Customs, c)
		users.Go(func() {
			RegisterCustom(c.ID, c.Version, c.Name)
			SetProgram(Program{Object: i})
			CurrentProgram().Stamp()
		})
	}
	users.Wait()
	SetProgram(Program{hotfix, 4, 5})
	clear(Customs())
	if got := CurrentProgram().Stamp(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestRegisterCustomPanics(t *testing.T) {
	isolate(t)
	RegisterCustom(GUID(1, 2, 3, 4), 0, "First")
	for want, register := range map[string]func(){
		`as "First" does`: func() { RegisterCustom(GUID(1, 2, 3, 4), 0, "Second") },
		"count from 0":    func() { RegisterCustom(GUID(5, 6, 7, 8), -1, "Second") },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) || len(Customs()) != 1 {
					t.Errorf("panic %q, want %q; %d registered", got, want, len(Customs()))
				}
			}()
			register()
		}()
	}
}

func TestCheck(t *testing.T) {
	id, other := GUID(1, 0, 0, 0), GUID(2, 0, 0, 0)
	release := Engine{Major: 2, Changelist: 100}
	patched := Engine{Major: 2, Patch: 1, Changelist: 120}
	program := Stamp{release, release, 3, 4, []CustomStamp{{id, "Wheels", 5, false}}}
	for name, c := range map[string]struct {
		file Stamp
		want *TooNewError
	}{
		"own":          {program, nil},
		"empty":        {Stamp{}, nil},
		"hotfix":       {Stamp{SavedBy: patched, CompatibleWith: release}, nil},
		"local build":  {Stamp{CompatibleWith: Engine{Major: 9}}, nil},
		"same custom":  {Stamp{Customs: []CustomStamp{{id, "Wheels", 5, true}}}, nil},
		"unused":       {Stamp{Customs: []CustomStamp{{id, "Wheels", 6, false}}}, nil},
		"unknown":      {Stamp{Customs: []CustomStamp{{other, "Wheels", 6, true}}}, nil},
		"engine":       {Stamp{CompatibleWith: patched}, &TooNewError{"engine", "2.0.1-120", "2.0.0-100"}},
		"licensee's":   {Stamp{CompatibleWith: Engine{2, 0, 0, 1, true, ""}}, &TooNewError{"engine", "2.0.0-1 (licensee)", "2.0.0-100"}},
		"object":       {Stamp{Object: 4}, &TooNewError{"object", "4", "3"}},
		"licensee":     {Stamp{Licensee: 5}, &TooNewError{"licensee", "5", "4"}},
		"newer custom": {Stamp{Customs: []CustomStamp{{id, "Renamed", 6, true}}}, &TooNewError{"Wheels", "6", "5"}},
	} {
		err := program.Check(c.file)
		if got, _ := errors.AsType[*TooNewError](err); !reflect.DeepEqual(got, c.want) || (err != nil) != (c.want != nil) || err != nil && !errors.Is(err, ErrTooNew) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestProgramLoadsItsOwnFiles(t *testing.T) {
	stamp := Program{Build: Build{MajorVersion: 1, Changelist: 10, CompatibleChangelist: 20}}.Stamp()
	if err := stamp.Check(stamp); err != nil {
		t.Error(err)
	}
}

func TestTooNewErrorIsPrintable(t *testing.T) {
	err := Stamp{SavedBy: Engine{Changelist: 1}}.Check(Stamp{CompatibleWith: Engine{Changelist: 2, Branch: "\x1b[2J"}})
	wantError(t, "a branch with an escape", err, `"0.0.0-2+\x1b[2J"`)
}
