// Package docs_test keeps the manual true: its programs run, its excerpts are
// in the code, and its links lead somewhere.
package docs_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const module = "github.com/marrow/marrow"

var (
	// A block that follows a line such as "`main.go`:" is that file, whole.
	blockPattern   = regexp.MustCompile("(?ms)(?:^`([\\w./]+)`:\n\n)?^```(\\w*)\n(.*?)^```$")
	linkPattern    = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	headingPattern = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor    = regexp.MustCompile(`[^\w -]`)
)

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// files returns the content of each file of the repository that has this extension.
func files(t *testing.T, extension string) map[string]string {
	found := map[string]string{}
	err := filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		if err == nil && filepath.Ext(path) == extension {
			found[path] = read(t, path)
		}
		return err
	})
	if err != nil || len(found) == 0 {
		t.Fatalf("found %d %s files: %v", len(found), extension, err)
	}
	return found
}

func words(code string) string { return strings.Join(strings.Fields(code), " ") }

func TestExcerptsAreInTheCode(t *testing.T) {
	var code strings.Builder
	for _, source := range files(t, ".go") {
		code.WriteString(words(source))
	}
	for _, block := range blockPattern.FindAllStringSubmatch(read(t, "tutorial.md"), -1) {
		if block[1] != "" { // a file that the next test builds
			code.WriteString(words(block[3]))
		}
	}
	for page, text := range files(t, ".md") {
		for _, block := range blockPattern.FindAllStringSubmatch(text, -1) {
			if block[1] == "" && block[2] == "go" && !strings.Contains(code.String(), words(block[3])) {
				t.Errorf("%s has Go code that is neither a named file nor an excerpt:\n%s", page, block[3])
			}
		}
	}
}

// TestProgramsPrintWhatThePagesSay follows each page as a reader would, in a module of its own.
func TestProgramsPrintWhatThePagesSay(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil || testing.Short() {
		t.Skip("it builds programs")
	}
	for page, text := range files(t, ".md") {
		if strings.Contains(text, ".go`:\n\n```go") {
			t.Run(filepath.Base(page), func(t *testing.T) { follow(t, text) })
		}
	}
}

func follow(t *testing.T, page string) {
	dir := t.TempDir()
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(dir, "go.sum"), read(t, "../go.sum"))
	write(t, filepath.Join(dir, "go.mod"), strings.Replace(read(t, "../go.mod"), module, "reader", 1)+
		"\nrequire "+module+" v0.0.0\nreplace "+module+" => \""+filepath.ToSlash(root)+"\"\n")
	goCommand := func(args ...string) string {
		command := exec.Command("go", args...)
		command.Dir = dir
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, output)
		}
		return string(output)
	}
	for _, block := range blockPattern.FindAllStringSubmatch(page, -1) {
		if name := block[1]; name != "" {
			write(t, filepath.Join(dir, name), block[3])
		} else if want, isRun := strings.CutPrefix(block[3], "$ go run .\n"); isRun {
			if got := goCommand("run", "."); got != want {
				t.Errorf("the program printed\n%s\nand the page says\n%s", got, want)
			}
		}
	}
	goCommand("vet", "./...")
	goCommand("run", module+"/cmd/marrowvet", "./...")
}

func TestLinksLeadSomewhere(t *testing.T) {
	for page, text := range files(t, ".md") {
		for _, link := range linkPattern.FindAllStringSubmatch(withoutCode(text), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if link[2] != "" && !hasHeading(read(t, target), link[2]) {
				t.Errorf("%s: %s has no heading %s", page, target, link[2])
			}
		}
	}
}

func withoutCode(text string) string {
	return regexp.MustCompile("`[^`\n]*`").ReplaceAllString(blockPattern.ReplaceAllString(text, ""), "")
}

func hasHeading(text, anchor string) bool {
	for _, heading := range headingPattern.FindAllStringSubmatch(text, -1) {
		if strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-") == anchor {
			return true
		}
	}
	return false
}
