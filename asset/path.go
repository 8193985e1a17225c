package asset

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/marrow/marrow/internal/core"
)

const (
	extension = ".marrow"
	maxPart   = 255 - len(extension) // what file systems allow a name
)

// ErrPath matches the error for a path that no asset may have, or that would
// be the same file as another on Windows or macOS. These are refused, in paths
// that are read from files too:
//
//   - no leading slash, an empty part, or a part that begins or ends with a space
//   - any of . # \ : * ? " < > |, an unprintable character, or text that is not in Unicode NFC
//   - a Windows device, such as CON, NUL or COM1
//   - more than 1,024 bytes, or 248 in a part
//   - a new name that differs from a file or folder of the store in letter case alone
var ErrPath = errors.New("bad asset path")

func badPath(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrPath, fmt.Sprintf(format, args...))
}

// checkPath admits only what names one file inside the store, on every system.
func checkPath(path string) error {
	rest, rooted := strings.CutPrefix(path, "/")
	switch {
	case len(path) > core.MaxNameLength:
		return badPath("it has %d bytes, and the most is %d", len(path), core.MaxNameLength)
	case !rooted:
		return badPath(`it must begin with a slash, as "/Items/Sword" does`)
	case extensionOf(path) != "":
		return badPath("leave out %s", extensionOf(path))
	case !utf8.ValidString(path):
		return badPath("it is not UTF-8")
	case !norm.NFC.IsNormalString(path):
		return badPath("its accents must be composed (Unicode NFC), since macOS takes both forms for one name")
	}
	for part := range strings.SplitSeq(rest, "/") {
		if err := checkPart(part); err != nil {
			return err
		}
	}
	return nil
}

func checkPart(part string) error {
	for _, r := range part {
		if strings.ContainsRune(`.#\:*?"<>|`, r) || !unicode.IsPrint(r) {
			return badPath("it can't have %q in it", r)
		}
	}
	switch {
	case part == "":
		return badPath("a part of it is empty")
	case len(part) > maxPart:
		return badPath("a part of it has %d bytes, and the most is %d", len(part), maxPart)
	case part[0] == ' ' || part[len(part)-1] == ' ':
		return badPath("%q begins or ends with a space", part)
	case isDevice(part):
		return badPath("%s is a device on Windows", part)
	}
	return nil
}

func isDevice(part string) bool {
	if len(part) > len("CONOUT$") {
		return false
	}
	switch stem, last := splitLastRune(strings.ToUpper(part)); stem + last {
	case "CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$":
		return true
	default:
		return (stem == "COM" || stem == "LPT") && strings.Contains("0123456789¹²³", last)
	}
}

func splitLastRune(s string) (stem, last string) {
	_, size := utf8.DecodeLastRuneInString(s)
	return s[:len(s)-size], s[len(s)-size:]
}

// packageOf returns the asset that holds the object at path.
func packageOf(path string) string {
	pkg, _, _ := strings.Cut(path, ".")
	return pkg
}

// fold gives one spelling to the names that Windows or macOS take for one.
func fold(name string) string {
	return strings.Map(func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }, norm.NFC.String(name))
}

func clash(name, other string) error {
	return badPath("%q and %q would be one name on Windows or macOS", name, other)
}

// spellings finds clashes within a set of paths. It has each path and folder, by its folded form.
type spellings map[string]string

func (s spellings) add(path string) error {
	for name := path + extension; name != ""; name = name[:strings.LastIndexByte(name, '/')] {
		folded := fold(name)
		if other, known := s[folded]; other == name {
			break
		} else if known {
			return clash(name, other)
		}
		s[folded] = name
	}
	return nil
}
