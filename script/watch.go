package script

import (
	"fmt"

	"github.com/marrow/marrow/internal/watch"
)

// Watcher tells the game's goroutine that scripts on disk may have changed. It
// never touches a VM: the game calls [VM.Load] when that suits it.
type Watcher struct{ files *watch.Watcher }

// Watch watches folders, and all the folders that are or come to be inside
// them, linked ones too. A folder may be renamed, or removed and made again.
// It fails where there are no file notifications, as in a browser.
func Watch(dirs ...string) (*Watcher, error) {
	files, err := watch.New(dirs, isScript)
	if err != nil {
		return nil, fmt.Errorf("script: watch: %w", err)
	}
	return &Watcher{files}, nil
}

// Changes holds one value for all the changes since it was last received from.
func (w *Watcher) Changes() <-chan struct{} { return w.files.Changes() }

// Close stops watching.
func (w *Watcher) Close() error { return w.files.Close() }
