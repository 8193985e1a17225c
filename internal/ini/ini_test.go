package ini

import (
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func parse(t *testing.T, source string) *File {
	t.Helper()
	f, err := Parse("Game.ini", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestAsPeopleSaveIt(t *testing.T) {
	const clean = "; note\n[Maps]\n# note\nStart=Forêt;day=1\n// note\n[Audio] ; note\n+Bank=a"
	want := []Entry{{"Maps", "Start", "Forêt;day=1", 4}, {"Audio", "Bank", "a", 7}}
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, source := range []string{
		clean, "\uFEFF" + clean, little, big,
		strings.ReplaceAll(clean, "\n", "\r\n"),
		strings.ReplaceAll(clean, "\n", "\r"),
		strings.ReplaceAll(clean, "[Audio", "\uFEFF[Audio"),
		strings.NewReplacer("\n", " \n\t", "[", "[ ", "]", " ]", "+", "+ ", "t=", "t = ").Replace(clean),
	} {
		if got := parse(t, source).Entries(); !slices.Equal(got, want) {
			t.Errorf("%q gives %v", source, got)
		}
	}
}

func TestPrefixes(t *testing.T) {
	for lines, want := range map[string]string{
		"+K=a|+K=b|+k=a":                       "a b",
		"+K=a|.K=a":                            "a a",
		"+K=a|.K=a|-K=a":                       "a",
		"+K=a|+K=b|-k=a":                       "b",
		"-K=a|+K=a":                            "a",
		"+K=a|+K=b|-K=a|+K=a":                  "b a",
		"+K=a|+J=b|!K=ClearArray|+K=c|+K=a":    "b c a",
		"K=a|K=b|!K":                           "",
		"+K=a|[T]|!K=|+K=b|[s]|-K=b":           "a b",
		"+K=a|[T]|[s]|-K=a":                    "",
		`+K=(A="x",B=1)|-K=( a = x, b=1 )) ;`:  "",
		`+K=(A="x")|-K=(A="X")|-K=(A="x",B=1)`: `(A="x")`,
	} {
		var got []string
		for _, e := range parse(t, "[S]\n"+strings.ReplaceAll(lines, "|", "\n")).Entries() {
			got = append(got, e.Value)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s leaves %q, want %q", lines, got, want)
		}
	}
}

func TestBool(t *testing.T) {
	for lines, want := range map[string]bool{
		"": true, "warn=0": false, "Warn = FALSE ; quiet": false, `Warn="off"`: false,
		"Warn=0\nWarn=1": true, "[Other]\nWarn=0": true, ";Warn=0": true,
	} {
		if got, err := parse(t, "[core.system]\n"+lines).Bool("Core.System", "Warn", true); got != want || err != nil {
			t.Errorf("%q gives %v, %v", lines, got, err)
		}
	}
	_, err := parse(t, "[S]\nWarn=Flase").Bool("S", "Warn", true)
	if want := `Game.ini:2: Warn: "Flase" is neither True nor False`; fmt.Sprint(err) != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestErrors(t *testing.T) {
	for source, want := range map[string]string{
		"\n[Maps\nA=1":    "Game.ini:2: the section's name has no closing ]",
		"[\x00M\x00]\x00": "Game.ini:1: not UTF-8 text; save the file as UTF-8",
	} {
		if _, err := Parse("Game.ini", []byte(source)); fmt.Sprint(err) != want {
			t.Errorf("%q: got %v, want %s", source, err, want)
		}
	}
}

// FuzzParse checks that the entries, written out again, read back the same.
func FuzzParse(f *testing.F) {
	f.Add([]byte("[S]\n+K=(A=\"x\")\n.K=b\r\n-K=(a=x)\n!J\n;c\nL = 1"))
	f.Add([]byte("\xff\xfe[\x00S\x00]\x00\n\x00K\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Parse("Game.ini", data)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "Game.ini:") {
				t.Errorf("the error names no file: %v", err)
			}
			return
		}
		var again strings.Builder
		want := file.Entries()
		for i, e := range want {
			fmt.Fprintf(&again, "[%s]\n.%s=%s\n", e.Section, e.Key, e.Value)
			want[i].Line = 2*i + 2
		}
		if got := parse(t, again.String()).Entries(); !slices.Equal(got, want) {
			t.Errorf("got %#v, want %#v", got, want)
		}
	})
}

func ExampleFile_Bool() {
	file, err := Parse("DefaultEngine.ini", []byte("[Core.System]\nZeroEngineVersionWarning=0\n"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(file.Bool("Core.System", "ZeroEngineVersionWarning", true))
	// Output: false <nil>
}
