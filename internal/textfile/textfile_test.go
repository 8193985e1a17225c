package textfile

import "testing"

func TestDecode(t *testing.T) {
	for in, want := range map[string]string{
		"":                                 "",
		"é\r\n":                            "é\r\n",
		"\xef\xbb\xbfé":                    "é",
		"\xff\xfe\xe9\x00\x3d\xd8\x00\xde": "é😀",
		"\xfe\xff\x00\xe9\xd8\x3d\xde\x00": "é😀",
		"\xff\xfe":                         "",
		"caf\xe9":                          "caf\xe9",
	} {
		if got, err := Decode([]byte(in)); err != nil || string(got) != want {
			t.Errorf("Decode(%q) = %q, %v; want %q", in, got, err, want)
		}
	}
}
