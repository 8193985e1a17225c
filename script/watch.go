package script

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
)

// quietTime lets an editor finish a save, which may take several writes and renames.
const quietTime = 50 * time.Millisecond

// Watcher tells the game's goroutine that scripts on disk may have changed. It
// never touches a VM: the game calls [VM.Load] when that suits it.
type Watcher struct {
	files   *fsnotify.Watcher
	changes chan struct{}
}

// Watch watches folders, and all the folders that are or come to be inside
// them. It fails where there are no file notifications, as in a browser.
func Watch(dirs ...string) (*Watcher, error) {
	files, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("script: watch: %w", err)
	}
	w := &Watcher{files, make(chan struct{}, 1)}
	for _, dir := range dirs {
		if err := w.add(dir); err != nil {
			_ = files.Close() // the first error says more
			return nil, fmt.Errorf("script: watch: %w", err)
		}
	}
	go w.run()
	return w, nil
}

// add watches folders, not files, since editors save by renaming.
func (w *Watcher) add(root string) error {
	root += string(filepath.Separator) // follows a link, and refuses a file
	return filepath.WalkDir(root, func(dir string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir():
			return err
		case dir != root && isHidden(entry.Name()):
			return fs.SkipDir
		}
		return w.files.Add(dir)
	})
}

func (w *Watcher) run() {
	var quiet <-chan time.Time
	for {
		select {
		case event, open := <-w.files.Events:
			if !open {
				return
			}
			name := filepath.Base(event.Name)
			newFolder := event.Has(fsnotify.Create) && !isHidden(name) && w.add(event.Name) == nil
			if newFolder || isScript(name) || event.Has(fsnotify.Remove|fsnotify.Rename) { // what went may be a folder
				quiet = time.After(quietTime)
			}
		case <-w.files.Errors: // events were lost, so assume a change
			quiet = time.After(quietTime)
		case <-quiet:
			select {
			case w.changes <- struct{}{}:
			default:
			}
		}
	}
}

// Changes holds one value for all the changes since it was last received from.
func (w *Watcher) Changes() <-chan struct{} { return w.changes }

// Close stops watching.
func (w *Watcher) Close() error { return w.files.Close() }
