package document_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/marrow/marrow/cmd/marrow/internal/document"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/versioning"
)

func checkRoundTrip(t interface{ Fatalf(string, ...any) }, file []byte) {
	text := dump(file)
	packed, err := document.Pack([]byte(text), nil)
	if err != nil || !bytes.Equal(packed, file) {
		t.Fatalf("pack gives other bytes, or the error %v, for\n%.9000s", err, text)
	}
}

func TestPackGivesTheSameBytes(t *testing.T) {
	program := versioning.Program{Object: 7, Licensee: 2, Build: versioning.Build{MajorVersion: 5, PatchVersion: 4,
		Changelist: 9, CompatibleChangelist: 3, IsLicenseeVersion: true, BranchName: "//Game/a+b\xfe"}}
	for name, opts := range map[string][]serialize.Option{
		"plain":      nil,
		"compressed": {serialize.Compress()},
		"imports":    {serialize.InnerOnly()},
		"savegame":   {serialize.SaveGame()},
		"header": {serialize.WithProgram(program), serialize.WithMetadata("title", []byte("One")),
			serialize.WithMetadata("\xff#", []byte{0x89, 0}), serialize.WithMetadata("", nil)},
	} {
		t.Run(name, func(t *testing.T) {
			file := save(everything(t), opts...)
			checkRoundTrip(t, file)
			if !json.Valid([]byte(dump(file))) {
				t.Error("the dump is not JSON")
			}
			if got := changes(file, file); len(got) > 0 {
				t.Errorf("the file differs from itself: %q", got)
			}
		})
	}
}

func TestPackRandomValues(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		e := everything(t)
		e.Signed, e.Big, e.Wide = rapid.Int64().Draw(r, ""), rapid.Uint64().Draw(r, ""), Wide(rapid.Uint64().Draw(r, ""))
		e.Blob, e.Scores = rapid.SliceOf(rapid.Byte()).Draw(r, ""), rapid.SliceOf(rapid.Int()).Draw(r, "")
		e.Text, e.Counts = string(e.Blob), rapid.MapOf(rapid.String(), rapid.Int()).Draw(r, "")
		for _, bits := range rapid.SliceOf(rapid.Uint64()).Draw(r, "") {
			bits *= 0x9e3779b97f4a7c15
			e.Floats, e.Doubles = append(e.Floats, math.Float32frombits(uint32(bits>>32))), append(e.Doubles, math.Float64frombits(bits))
		}
		checkRoundTrip(r, save(e))
	})
}

// Two files that disagree about an unknown class give two placeholders of one name.
func TestPackClassesThatShareAName(t *testing.T) {
	heap := uobject.NewHeap()
	level := uobject.New[Level](heap)
	unknown := strings.ReplaceAll(dump(save(everything(t))), "t.Everything", "mod.Turret")
	for _, text := range []string{unknown, strings.ReplaceAll(unknown, `"Signed"`, `"Range"`)} {
		turret, _, err := serialize.Load[Actor](bytes.NewReader(must(document.Pack([]byte(text), nil))), level)
		level.Actors = append(level.Actors, must(turret, err))
	}
	file := save(level)
	if checkRoundTrip(t, file); !strings.Contains(dump(file), `"$class": "mod.Turret#2"`) {
		t.Errorf("the second class has no key of its own:\n%s", dump(file))
	}
}

func TestDeepThingsStaySmall(t *testing.T) {
	e := everything(t)
	for range 4900 {
		e.Chain = &Link{e.Chain}
	}
	for last, i := e.Held, 0; i < 2000; last, i = last.Next, i+1 {
		last.Next = must(uobject.NewNamed[Item](last, "Inner"))
	}
	file := save(e)
	if checkRoundTrip(t, file); len(dump(file)) > 3<<20 {
		t.Errorf("%d bytes give %d of text", len(file), len(dump(file)))
	}
}

func TestDumpIsReadable(t *testing.T) {
	text := dump(save(everything(t), serialize.InnerOnly()))
	for _, want := range []string{
		`"Held": "root.Part"`, `"Target": {"import": "root"}`, `"Mood": 9`, `["Fire", true]`, `"Double": -0`, `"Single": "NaN:7f800001"`,
		`"Big": "18446744073709551615"`, `"Tags": []`, `"Blob": ""`, `"When": "2020-02-03T04:05:06.000000007+01:00"`,
		`"ID": "00000005-0000-0006-0000-000700000008"`, `"Hollow": [null]`, `{"type": "t.Vec", "value": {"X": 1, "Y": 2}}`,
		`"Text": "é\u001b[2J\u202e\udb40\udc01\"\\\n`, `[{"base64": "/w=="}, 1]`,
		`"Health": {"owner": "t.Actor", "type": "float32", "default": 100}`,
	} {
		if !strings.Contains(text, want) {
			t.Errorf("the dump lacks %s", want)
		}
	}
}

func TestOneMoreObjectKeepsTheOtherLines(t *testing.T) {
	level := crowd(50)
	before := dump(save(level))
	level.Actors = append([]*Actor{uobject.New[Actor](level)}, level.Actors...)
	level.Actors[0].Held = uobject.New[Item](level)
	after := strings.Split(dump(save(level)), "\n")
	kept := 0
	for line := range strings.SplitSeq(before, "\n") {
		for kept < len(after) && after[kept] != line {
			kept++
		}
		if kept++; kept > len(after) {
			t.Fatalf("the line %s is gone or has moved", line)
		}
	}
	if added := len(after) - strings.Count(before, "\n") - 1; added != 10 {
		t.Errorf("%d lines were added, want 10", added)
	}
}

func TestPackTakesEdits(t *testing.T) {
	level := crowd(1)
	level.Focus = must(uobject.NewNamed[Actor](level.Heap(), "Outside"))
	text := strings.NewReplacer(`"Focus": {"import": "Outside"},`, `"Focus": "boss",`,
		`"objects": {`, `"objects": {"boss": {"Mood": 7, "$class": "t.Actor", "Health": 2.5e2, "$name": "Boss"},`).Replace(dump(save(level, serialize.InnerOnly())))
	file := must(document.Pack([]byte(text), nil))
	loaded, report, err := serialize.Load[Level](bytes.NewReader(file), uobject.NewHeap())
	if err != nil || report.String() != "" {
		t.Fatal(err, report)
	}
	if boss := loaded.Focus; boss.Name() != "Boss" || boss.Health != 250 || boss.Mood != 7 || len(loaded.Actors) != 1 {
		t.Errorf("the boss is %+v", boss)
	}
	if imports := must(document.Read(file, nil)).Header().Imports; len(imports) > 0 {
		t.Errorf("the file still imports %q", imports)
	}
}

func TestPackTakesTextAsEditorsSaveIt(t *testing.T) {
	file := save(everything(t))
	text := dump(file)
	var compact bytes.Buffer
	for name, variant := range map[string]string{
		"BOM":     "\ufeff" + text,
		"CRLF":    strings.ReplaceAll(text, "\n", "\r\n"),
		"UTF-16":  must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)),
		"compact": must(&compact, json.Compact(&compact, []byte(text))).String(),
	} {
		if packed, err := document.Pack([]byte(variant), nil); err != nil || !bytes.Equal(packed, file) {
			t.Errorf("%s: other bytes, or the error %v", name, err)
		}
	}
}

func TestPackNamesLineAndCause(t *testing.T) {
	text := dump(save(everything(t)))
	for _, c := range [][3]string{
		{`"Flag": true`, `"Flga": true`, `"Flga" is no property of t.Everything; did you mean Flag?`},
		{`"Flag": true`, `"Flag": 1`, `Flag: want true or false, not 1`},
		{`"Flag": true`, `"Flag": True`, `"True" is no JSON value`},
		{`"Flag": true`, `"Flag": true "Big": 1`, `want a comma or '}'`},
		{`"Flag": true`, `"Flag": true, "Flag": false`, `given twice`},
		{`"Flag": true`, `Flag: true`, `a key in double quotes`},
		{`"Small": -128`, `"Small": 128`, `from -128 to 127 (int8), not 128`},
		{`"Small": -128`, `"Small": 1.5`, `a whole number`},
		{`"Small": -128`, `"Small": null`, `want a number, not null`},
		{`"Single": "NaN:7f800001"`, `"Single": 1e39`, `fits a float32`},
		{`"Single": "NaN:7f800001"`, `"Single": "NaN:1"`, `bits of a float32 NaN`},
		{`"Mood": 9`, `"Mood": "fire"`, `no member of t.Element; did you mean Fire?`},
		{`"Held": "root.Part"`, `"Held": "root.Prat"`, `did you mean root.Part?`},
		{`"Held": "root.Part"`, `"Held": "root"`, `want a t.Item, but root is a t.Everything`},
		{`"Held": "root.Part"`, `"Held": "root.Part`, `closing quote`},
		{`[1, 2, 3, 255]`, `[1, 2, 3]`, `want 4 elements, not 3`},
		{`[1, 2, 3, 255]`, `[1, 2, 3, 4,]`, `no comma before`},
		{`{"X": 3, "Y": 4}`, `{"X": 3}`, `the field "Y" is missing`},
		{`["Fire", true]`, `["Fire", true], [0, true]`, `this key twice`},
		{`{"type": "t.Vec", "value": {"X": 1, "Y": 2}}`, `{"type": "bool", "value": true}`, `an interface holds an object or a struct`},
		{`"When": "2020-02`, `"When": "2020-22`, `is no time.Time`},
		{`"Blob": ""`, `"Blob": "!"`, `base64`},
		{`"Blob": ""`, `"Blob": "C:\dir"`, `a backslash is written`},
		{`"$name": "Part"`, `"$name": "a.b"`, `is no name`},
		{`"$class": "t.Item"`, `"$class": "t.Itme"`, `did you mean t.Item?`},
		{`"root": {`, `"root": {"$outer": "root.Part",`, `leads back to itself`},
		{`"root.Part": {`, `"root": {"$class": "t.Item"}, "root.Part": {`, `two objects have this label`},
		{`"type": "*t.Actor", "default": null`, `"type": "*t.Actor", "default": "root"`, `a default holds no object`},
		{`"elem": "*t.Item"`, `"elem": "*t.Itme"`, `no type that is built in`},
		{`"marrow": 1`, `"marrow": 2`, `reads format 1`},
		{`"saveGame"`, `"SaveGame"`, `did you mean saveGame?`},
		{`"Blob": ""`, `"Blob": ` + strings.Repeat("[", 1<<20), `nest too deeply`},
	} {
		before, _, found := strings.Cut(text, c[0])
		if !found {
			t.Fatalf("the dump lacks %s", c[0])
		}
		line := fmt.Sprintf("line %d, ", strings.Count(before, "\n")+1)
		_, err := document.Pack([]byte(strings.Replace(text, c[0], c[1], 1)), nil)
		if err == nil || !strings.HasPrefix(err.Error(), line) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%.60s: got %v, want %s%s", c[1], err, line, c[2])
		}
	}
}

// Whatever Pack accepts is a sound file, which survives another dump and can be compared.
func FuzzPack(f *testing.F) {
	small := save(crowd(2))
	for _, file := range [][]byte{small, save(everything(f), serialize.InnerOnly())} {
		var compact bytes.Buffer
		f.Add(must(&compact, json.Compact(&compact, []byte(dump(file)))).Bytes())
	}
	f.Fuzz(func(t *testing.T, source []byte) {
		file, err := document.Pack(source, nil)
		if err != nil {
			return
		}
		checkRoundTrip(t, file)
		if got := changes(file, file); len(got) > 0 {
			t.Fatalf("the file differs from itself: %q", got)
		}
		changes(small, file)
	})
}
