package atomicfile

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"time"
)

const (
	// staleAfter is far longer than a live writer leaves its work untouched.
	staleAfter = 10 * time.Minute
	// entriesPerWrite is how much listing a write pays for, on average. A larger
	// folder is listed less often, so that saving all its files takes linear time.
	entriesPerWrite = 64

	workFolderPrefix = ".cook"
)

var (
	temporaryPattern  = regexp.MustCompile(`^\.[A-Z2-7]{16}\.tmp$`)
	workFolderPattern = regexp.MustCompile(`^\` + workFolderPrefix + `[0-9]+$`)

	writesToSkip sync.Map // by folder, an int; it has only large folders
)

// temporaryName owes nothing to the target's name, which may be as long as is legal.
func temporaryName() string { return "." + rand.Text()[:16] + ".tmp" }

// removeStale removes what killed writers left in a folder. It reports
// nothing, since the write that calls it has succeeded either way.
func removeStale(folder string) {
	if skip, isLarge := writesToSkip.LoadAndDelete(folder); isLarge {
		skipWrites(folder, skip.(int)-1)
		return
	}
	entries, _ := os.ReadDir(folder)
	skipWrites(folder, len(entries)/entriesPerWrite)
	for _, entry := range entries {
		// Not filepath.Join, which is wrong about ".." in a linked folder.
		name := folder + string(filepath.Separator) + entry.Name()
		if isOurs(name, entry) && isStale(entry) {
			os.RemoveAll(name)
		}
	}
}

func skipWrites(folder string, n int) {
	if n > 0 {
		writesToSkip.Store(folder, n)
	}
}

func isOurs(name string, entry fs.DirEntry) bool {
	if !entry.IsDir() {
		return entry.Type().IsRegular() && temporaryPattern.MatchString(entry.Name())
	}
	if !workFolderPattern.MatchString(entry.Name()) {
		return false
	}
	inside, err := os.ReadDir(name)
	for _, part := range inside {
		if part.Name() != freshFolder && part.Name() != oldFolder {
			return false
		}
	}
	return err == nil
}

func isStale(entry fs.DirEntry) bool {
	info, err := entry.Info()
	return err == nil && time.Since(info.ModTime()) > staleAfter
}
