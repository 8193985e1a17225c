package versioning

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
)

func wantError(t *testing.T, input string, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%.80q: got error %v, want %q", input, err, want)
	}
}

func TestParseEngine(t *testing.T) {
	for s, want := range map[string]Engine{
		"1.2.3":                   {1, 2, 3, 0, false, ""},
		" 1.2.3-45\r\n":           {1, 2, 3, 45, false, ""},
		"1.2.3+dev-2":             {1, 2, 3, 0, false, "dev-2"},
		"1.2.3-45+++Game+Rel-1.2": {1, 2, 3, 45, false, "++Game+Rel-1.2"},
		"65535.0.0-2147483647":    {65535, 0, 0, 1<<31 - 1, false, ""},
	} {
		if got, err := ParseEngine(s); got != want || err != nil {
			t.Errorf("%q gives %#v, %v", s, got, err)
		}
	}
	for s, want := range map[string]string{
		"": "want Major.Minor.Patch", "1.2": "want Major.Minor.Patch", "1.2.3.4": "want Major.Minor.Patch",
		"v1.2.3": `major version is "v1"`, "1.65536.0": "from 0 to 65535", "1.2.\x1b": `patch version is "\x1b"`,
		"1.2.3-": `changelist is ""`, "1.2.3--4": `changelist is "-4"`, "1.2.3-2147483648": "from 0 to 2147483647",
	} {
		_, err := ParseEngine(s)
		wantError(t, s, err, want)
	}
}

func TestEngineString(t *testing.T) {
	if got := fmt.Sprint(Engine{}, Engine{1, 2, 3, 4, true, "//Game/Main"}); got != "0.0.0-0 1.2.3-4+++Game+Main" {
		t.Error(got)
	}
}

func TestOrderAndCanLoad(t *testing.T) {
	ascending := []Engine{
		{1, 9, 9, 900, true, "z"}, {2, 0, 0, 0, false, ""}, {2, 0, 0, 5, false, ""}, {2, 0, 0, 800, false, ""},
		{2, 0, 0, 1, true, ""}, {2, 0, 0, 2, true, ""}, {2, 0, 1, 1, false, ""}, {2, 10, 0, 1, false, ""}, {9, 0, 0, 0, false, ""},
	}
	for i, program := range ascending {
		for j, saved := range ascending {
			saved.Branch = "other"
			if got := program.Compare(saved); got != cmp.Compare(i, j) {
				t.Errorf("%#v.Compare(%#v) = %d", program, saved, got)
			}
			local := i == 1 || j == 1 || i == 8 || j == 8
			if got := program.CanLoad(saved); got != (i >= j || local) {
				t.Errorf("%#v.CanLoad(%#v) = %v", program, saved, got)
			}
		}
	}
}

func FuzzParseEngine(f *testing.F) {
	f.Add("1.2.3-45+++Game+Rel-1.2")
	f.Add("0.0.0+a/b")
	f.Fuzz(func(t *testing.T, s string) {
		e, err := ParseEngine(s)
		if err != nil {
			return
		}
		again, err := ParseEngine(e.String())
		if e.Branch = strings.ReplaceAll(e.Branch, "/", "+"); again != e || err != nil {
			t.Errorf("%#v reads back as %#v, %v", e, again, err)
		}
	})
}
