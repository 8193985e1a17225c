package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"marrow": main}) }

func TestHelp(t *testing.T)               { runScript(t, "help") }
func TestInfo(t *testing.T)               { runScript(t, "info") }
func TestDump(t *testing.T)               { runScript(t, "dump") }
func TestPack(t *testing.T)               { runScript(t, "pack") }
func TestDiff(t *testing.T)               { runScript(t, "diff") }
func TestVerify(t *testing.T)             { runScript(t, "verify") }
func TestLs(t *testing.T)                 { runScript(t, "ls") }
func TestDeps(t *testing.T)               { runScript(t, "deps") }
func TestCook(t *testing.T)               { runScript(t, "cook") }
func TestCheckManifests(t *testing.T)     { runScript(t, "check_manifests") }
func TestUpdateLocalVersion(t *testing.T) { runScript(t, "update_local_version") }

// runScript runs a file of testdata in a folder that has what writeFixtures makes.
func runScript(t *testing.T, name string) {
	testscript.Run(t, testscript.Params{
		Files: []string{filepath.Join("testdata", name+".txtar")},
		Setup: func(env *testscript.Env) error {
			env.Setenv("GORACE", "atexit_sleep_ms=0") // or each command waits a second under -race
			return writeFixtures(env.WorkDir)
		},
		UpdateScripts: os.Getenv("UPDATE_SCRIPTS") != "",
		Cmds:          map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "replace": replace},
	})
}

// exits CODE ARGS... runs marrow, which must end with that code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	err, code := ts.Exec("marrow", args[1:]...), 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("the exit code is %d, want %s", code, args[0])
	}
}

// replace FILE OLD NEW edits a file.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	content := ts.ReadFile(args[0])
	if !strings.Contains(content, args[1]) {
		ts.Fatalf("%s lacks %s", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(content, args[1], args[2])), 0o666))
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestLostOutputIsAFailure(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := writeFixtures("."); err != nil {
		t.Fatal(err)
	}
	for _, args := range []string{"dump slot.marrow", "info slot.marrow", "diff slot.marrow later.marrow", "ls Content"} {
		var stderr bytes.Buffer
		if code := run(strings.Fields(args), nil, fullDisk{}, &stderr); code != exitFailed || !strings.Contains(stderr.String(), "no space left") {
			t.Errorf("%s: exit code %d, and %q", args, code, &stderr)
		}
	}
}

func TestMeterKeepsOutOfTheOutput(t *testing.T) {
	var screen bytes.Buffer
	m := &meter{terminal: &screen, next: time.Now().Add(time.Hour)}
	if m.report("early", 1, 9); screen.Len() > 0 {
		t.Errorf("quick work shows %q", &screen)
	}
	m.next = time.Time{}
	m.report("cooking", 2, 9)
	sharer{m, &screen}.Write([]byte("half a line"))
	m.next = time.Time{}
	m.report("cooking", 3, 9)
	m.clear()
	blank := strings.Repeat(" ", meterWidth)
	if want := "\rcooking 2 of 9" + blank[len("cooking 2 of 9"):] + "\r" + blank + "\rhalf a line"; screen.String() != want {
		t.Errorf("got %q, want %q", &screen, want)
	}
}

// The generated file is built into a program, which must then have the version.
func TestHeaderSetsTheProgramsVersion(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil || testing.Short() {
		t.Skip("it needs the go command")
	}
	dir, err := os.MkdirTemp("testdata", "game") // inside the module, so that the import resolves
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(dir)
	for name, content := range map[string]string{
		"Build.version": "\ufeff" + `{"MajorVersion": 1, "MinorVersion": 2, "PatchVersion": 3}`,
		"a_script.go":   "//go:build ignore\n\npackage script",
		"main.go": `package main; import "github.com/marrow/marrow/versioning"
			func main() { print(versioning.CurrentProgram().Build.Engine().String()) }`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var output bytes.Buffer
	if run([]string{"update-local-version", filepath.Join(dir, "Build.version"), "-CL=77"}, nil, &output, &output) != 0 {
		t.Fatal(&output)
	}
	if got, err := exec.Command("go", "run", "./"+filepath.ToSlash(dir)).CombinedOutput(); err != nil || string(got) != "1.2.3-77" {
		t.Errorf("the program prints %q (%v)", got, err)
	}
}
