package layouttest

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/marrow/marrow/"

// A package may import those of earlier lines, and those beneath its own folder.
var layers = [][]string{
	{"internal/mem", "internal/text", "internal/textfile", "internal/align"},
	{"internal/core", "versioning", "internal/atomicfile", "internal/ini", "internal/watch", "internal/zipfs"},
	{"internal/prop", "internal/redirect", "internal/wire"},
	{"internal/call", "internal/record", "internal/yamltree", "internal/override"},
	{"uclass"},
	{"uobject"},
	{"internal/handle"},
	{"cast", "gc", "uobject/browse", "internal/codec"},
	{"serialize", "internal/content"},
	{"prefab"},
	{"asset", "script"},
	{"editor/undo"},
	{"editor/inspect"},
	{"cmd", "examples", "internal/modeltest"},
}

// Some packages must stay apart from others, though those are lower.
var forbidden = map[string][]string{
	"internal/wire": {"internal/prop"}, // the format knows no Go value
	"cast":          {"internal/wire", "versioning"},
	"gc":            {"internal/wire", "versioning"},
	"examples":      {"internal"}, // they show what users can write
}

func isWithin(pkg, folder string) bool { return pkg == folder || strings.HasPrefix(pkg, folder+"/") }

// layerOf returns the line, and the longest entry in it, that covers a package.
func layerOf(pkg string) (line int, entry string) {
	for i, layer := range layers {
		for _, folder := range layer {
			if isWithin(pkg, folder) && len(folder) > len(entry) {
				line, entry = i, folder
			}
		}
	}
	return line, entry
}

// imports lists what each of the main module's files imports, but for tests.
func imports(t *testing.T) map[string][]string {
	root, found := os.DirFS("../.."), map[string][]string{}
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "bench", "browsertest", "testdata"}, entry.Name()):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		source, err := fs.ReadFile(root, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			found[name] = append(found[name], imported)
		}
		return nil
	})
	if err != nil || len(found) == 0 {
		t.Fatalf("found %d files: %v", len(found), err)
	}
	return found
}

func TestPackagesImportOnlyLowerOnes(t *testing.T) {
	for file, paths := range imports(t) {
		line, entry := layerOf(path.Dir(file))
		if entry == "" {
			t.Errorf("%s is in no layer", file)
			continue
		}
		for _, imported := range paths {
			pkg, ours := strings.CutPrefix(imported, module)
			if !ours {
				continue
			}
			itsLine, itsEntry := layerOf(pkg)
			isForbidden := slices.ContainsFunc(forbidden[entry], func(folder string) bool { return isWithin(pkg, folder) })
			if isForbidden || itsEntry != entry && itsLine >= line {
				t.Errorf("%s imports %s", file, pkg)
			}
		}
	}
}

func TestOnlyFilesNamedForItUseUnsafe(t *testing.T) {
	for file, paths := range imports(t) {
		if slices.Contains(paths, "unsafe") && !strings.HasPrefix(path.Base(file), "unsafe") {
			t.Errorf("%s imports unsafe", file)
		}
	}
}
