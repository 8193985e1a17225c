package asset_test

import (
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/internal/content"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

func sampleTexts(dir string) []string {
	w := openDir(dir, asset.Text())
	e := must(asset.Create[Everything](w.Store, "/All"))
	fill(e)
	check(w.Save(e))
	return []string{crypt, archer, camp, w.text("/All"), w.text("/All") + "Old: [{A: 1, b: [x]}]\n",
		strings.Replace(crypt, "Title", "versions: {}\nTitle", 1), strings.ReplaceAll(camp, "game.", "mod."),
		"class: game.Cart\nversions: {}\nLength: [1]\nWheel: {X: {a: 1}}\n"}
}

// checkText fails if a text loads, and is saved as one that does not.
func checkText(t *testing.T, text, dir string) {
	open := func(text []byte) world {
		files := fstest.MapFS{"A.marrow.yaml": {Data: text}, "Goblin.marrow.yaml": {Data: []byte(goblin)}, "Archer.marrow.yaml": {Data: []byte(archer)}}
		return openFS(files, asset.WithOptions(serialize.WithLimits(serialize.Limits{Memory: 64 << 20, Nesting: 100})))
	}
	w := open([]byte(text))
	root, _, err := asset.Load[uobject.Object](w.Store, "/A")
	if err != nil {
		return
	}
	check(w.MountDir(dir))
	if w.Save(root, serialize.DropUnresolved()) != nil {
		return
	}
	saved := must(os.ReadFile(dir + "/A.marrow.yaml"))
	check(os.Remove(dir + "/A.marrow.yaml"))
	if _, _, err := asset.Load[uobject.Object](open(saved).Store, "/A"); err != nil {
		t.Fatalf("%v in what was saved:\n%s\nof\n%s", err, saved, text)
	}
}

func FuzzText(f *testing.F) {
	for _, text := range sampleTexts(f.TempDir()) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { checkText(t, text, t.TempDir()) })
}

var wordPattern = regexp.MustCompile(`[\w./#]+|\{[^{}\n]*\}|\[[^\[\]\n]*\]`)

// garble removes a line or swaps a word, which unlike a change to a byte mostly leaves good YAML.
func garble(random *rand.Rand, text string, words []string) string {
	if random.IntN(4) == 0 {
		lines := strings.SplitAfter(text, "\n")
		at := random.IntN(len(lines))
		return strings.Join(slices.Delete(lines, at, at+1), "")
	}
	places := wordPattern.FindAllStringIndex(text, -1)
	at := places[random.IntN(len(places))]
	return text[:at[0]] + words[random.IntN(len(words))] + text[at[1]:]
}

func TestGarbledTexts(t *testing.T) {
	dir, texts := t.TempDir(), sampleTexts(t.TempDir())
	words := wordPattern.FindAllString(strings.Join(texts, " "), -1)
	for range 20 {
		words = append(words, "null", "removed", "", "[]", "{}", ".", "name", "outer", "id", "/Hat", "{was: [null]}")
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 150 {
		base := texts[random.IntN(len(texts))]
		ours, theirs := garble(random, base, words), garble(random, garble(random, base, words), words)
		checkText(t, theirs, dir)
		version := func(text string) content.Version { return content.Version{Name: "side", Data: []byte(text)} }
		merged, err := content.Merge(version(base), version(ours), version(theirs), 7)
		if err != nil && !strings.HasPrefix(err.Error(), "side:") {
			t.Fatalf("%v in merging\n%s\nand\n%s", err, ours, theirs)
		}
		if err == nil && merged.Conflicts == 0 {
			checkText(t, string(merged.Data), dir)
		}
	}
}
