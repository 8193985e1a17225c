package asset

import (
	"strings"

	"github.com/marrow/marrow/internal/watch"
)

// Watcher tells the game's goroutine that assets on disk may have changed. It
// never touches a store: the game calls [Store.Reload] when that suits it.
type Watcher struct{ files *watch.Watcher }

// Watch watches folders of assets, and all the folders that are or come to be
// inside them. It fails where there are no file notifications, as in a browser.
func Watch(dirs ...string) (*Watcher, error) {
	files, err := watch.New(dirs, func(name string) bool { return !strings.HasPrefix(name, ".") && extensionOf(name) != "" })
	if err != nil {
		return nil, about("watch", "", err)
	}
	return &Watcher{files}, nil
}

// Changes holds one value for all the changes since it was last received from.
func (w *Watcher) Changes() <-chan struct{} { return w.files.Changes() }

// Close stops watching.
func (w *Watcher) Close() error { return w.files.Close() }
