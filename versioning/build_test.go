package versioning

import (
	"errors"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const hotfixFile = `{
	"MajorVersion": 2,
	"MinorVersion": 7,
	"PatchVersion": 3,
	"Changelist": 950,
	"CompatibleChangelist": 900,
	"IsLicenseeVersion": 1,
	"IsPromotedBuild": 0,
	"BranchName": "++Forêt+R&D",
	"BuildId": "900"
}
`

var hotfix = Build{
	MajorVersion: 2, MinorVersion: 7, PatchVersion: 3, Changelist: 950, CompatibleChangelist: 900,
	IsLicenseeVersion: true, BranchName: "++Forêt+R&D", BuildID: "900",
}

func TestParseBuildAsPeopleSaveIt(t *testing.T) {
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(hotfixFile)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(hotfixFile)
	for _, file := range []string{
		hotfixFile, "\uFEFF" + hotfixFile, little, big,
		strings.NewReplacer("\n", "\r\n", ":", " :\t").Replace(hotfixFile),
		strings.NewReplacer("Version", "VERSION", "BuildId", "buildid ").Replace(hotfixFile),
		strings.NewReplacer(": 1", ": true", ": 0", ": false", `"900"`, "900").Replace(hotfixFile),
	} {
		if got, err := ParseBuild([]byte(file)); got != hotfix || err != nil {
			t.Errorf("%q gives %+v, %v", file, got, err)
		}
	}
	if got, err := hotfix.Encode(); string(got) != hotfixFile || err != nil {
		t.Errorf("Encode gives %s, %v", got, err)
	}
}

func TestSavedByAndCompatibleWith(t *testing.T) {
	b := hotfix
	if b.Engine() != (Engine{2, 7, 3, 950, true, b.BranchName}) || b.Compatible() != (Engine{2, 7, 0, 900, true, b.BranchName}) {
		t.Errorf("saved by %#v, compatible with %#v", b.Engine(), b.Compatible())
	}
	if b.CompatibleChangelist = 0; b.Compatible() != b.Engine() {
		t.Errorf("with no CompatibleChangelist: %#v", b.Compatible())
	}
}

func TestEditKeepsKeysAndOrder(t *testing.T) {
	const file = `{
	"Studio": {"id": 12345678901234567890, "tags": ["<a>", 1.50]},
	"PatchVersion": 0,
	"BuildId": "pinned",
	"MinorVersion": 1,
	"Note": null,
	"MajorVersion": 3
}
`
	b, err := ParseBuild([]byte(file))
	if err != nil {
		t.Fatal(err)
	}
	b.MinorVersion, b.BuildID, b.Changelist = 2, "", 77
	want := strings.NewReplacer(`": 1,`, `": 2,`, "pinned", "", ": 3\n", ": 3,\n\t\"Changelist\": 77\n").Replace(file)
	if got, err := b.Encode(); string(got) != want || err != nil {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestBuildErrors(t *testing.T) {
	edit := func(from, to string) string { return strings.Replace(hotfixFile, from, to, 1) }
	for file, want := range map[string]string{
		" \n":                      "the file is empty",
		"\n[1]":                    "line 2, column 1: want one JSON object",
		"{}":                       "the key MajorVersion is missing",
		"{\x00}\x00":               "line 1, column 2: not UTF-8",
		hotfixFile + "{}":          "line 12, column 1: not JSON",
		hotfixFile[:40]:            "unexpected end",
		edit("ê", "\xea"):          "line 9, column 22: not UTF-8",
		edit("7,", "7"):            "line 4, column 2: not JSON",
		edit("7,", "65536,"):       "line 3, column 18: MinorVersion is 65536; want a whole number from 0 to 65535",
		edit("950", "2147483648"):  "Changelist is 2147483648; want",
		edit("950", "-1"):          "Changelist is -1; want",
		edit("950", "9.5"):         "Changelist is 9.5; want",
		edit(": 1", ": 2"):         "IsLicenseeVersion is 2; want 0 or 1",
		edit(`"900"`, "[\n]"):      "BuildId is [ ]; want a string",
		edit("Compatible", ""):     "line 6, column 16: Changelist is given twice",
		strings.Repeat("[", 1<<20): "exceeded max depth",
	} {
		_, err := ParseBuild([]byte(file))
		wantError(t, file, err, want)
	}
	_, err := Build{Changelist: 1 << 31}.Encode()
	wantError(t, "32 bits", err, "Changelist is 2147483648")
	_, err = Build{BranchName: "\xff"}.Encode()
	wantError(t, "bad text", err, "not UTF-8")
}

const manifestFile = `{
	"Changelist": 12,
	"BuildId": "abc",
	"Modules": {
		"Core": "core.zip",
		"Maps": "maps.zip"
	}
}
`

func TestManifest(t *testing.T) {
	m, err := ParseManifest([]byte("\uFEFF" + strings.Replace(manifestFile, `"Core": "core.zip",`, "", 1)))
	if err != nil {
		t.Fatal(err)
	}
	m.Modules["Core"] = "core.zip"
	if got, err := m.Encode(); string(got) != manifestFile || err != nil {
		t.Errorf("Encode gives %s, %v", got, err)
	}
	if same, other := m.Check("abc"), m.Check("ABC"); same != nil || !errors.Is(other, ErrStale) {
		t.Errorf("same ID: %v; another: %v", same, other)
	}
	for file, want := range map[string]string{
		`{"Modules": {}}`:                       "BuildId is missing",
		`{"BuildId": ""}`:                       "BuildId is empty",
		`{"BuildId": "a", "Modules": {"A": 1}}`: "line 1, column 29: Modules is",
	} {
		_, err := ParseManifest([]byte(file))
		wantError(t, file, err, want)
	}
	_, err = Manifest{}.Encode()
	wantError(t, "no ID", err, "BuildId is empty")
}

// fuzzFile checks that what parses survives being written and read again, and
// that errors are fit for a terminal.
func fuzzFile[T interface{ Encode() ([]byte, error) }](f *testing.F, parse func([]byte) (T, error)) {
	f.Add([]byte(hotfixFile))
	f.Add([]byte(manifestFile))
	f.Add([]byte(`{"x":[{}],"majorversion":1,"MinorVersion":2,"PatchVersion":3,"BuildId":4,"Modules":null}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		first, err := parse(data)
		if err != nil {
			if strings.ContainsFunc(err.Error(), func(r rune) bool { return !strconv.IsPrint(r) }) {
				t.Errorf("%q is not printable", err)
			}
			return
		}
		encoded, err := first.Encode()
		if err != nil {
			t.Fatal(err)
		}
		if second, err := parse(encoded); err != nil || !reflect.DeepEqual(first, second) {
			t.Errorf("%+v reads back as %+v, %v", first, second, err)
		}
	})
}

func FuzzParseBuild(f *testing.F)    { fuzzFile(f, ParseBuild) }
func FuzzParseManifest(f *testing.F) { fuzzFile(f, ParseManifest) }
