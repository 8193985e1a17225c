// Package watch tells when files in folders may have changed.
package watch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// quietTime lets an editor finish a save, which may take several writes and renames.
	quietTime = 50 * time.Millisecond
	// rootCheckTime is how often the roots are looked at. No notification says
	// that a removed one is back, or that a link or a folder above one has changed.
	rootCheckTime = 200 * time.Millisecond
)

// Watcher watches folders, and all the folders that are or come to be inside them.
type Watcher struct {
	roots   []string
	matters func(name string) bool
	changes chan struct{}
	stop    func()
	stopped chan error
}

// New watches the roots for changes to the files whose base names matter.
// Hidden folders are left out, and links are followed.
func New(roots []string, matters func(name string) bool) (*Watcher, error) {
	w := &Watcher{matters: matters, changes: make(chan struct{}, 1), stopped: make(chan error, 1)}
	for _, root := range roots {
		absolute, err := filepath.Abs(root)
		if err != nil {
			return nil, err
		}
		// The separator makes a file an error.
		if _, err := os.Stat(root + string(filepath.Separator)); err != nil {
			return nil, err
		}
		w.roots = append(w.roots, absolute)
	}
	first, err := w.subscribe()
	if err != nil {
		first.close()
		return nil, err
	}
	stop := make(chan struct{})
	w.stop = sync.OnceFunc(func() { close(stop) })
	go w.run(first, stop)
	return w, nil
}

// Changes holds one value for all the changes since it was last received from.
func (w *Watcher) Changes() <-chan struct{} { return w.changes }

// Close stops watching. It may be called again.
func (w *Watcher) Close() error {
	w.stop()
	return <-w.stopped
}

func (w *Watcher) run(current *subscription, stop <-chan struct{}) {
	rootCheck := time.NewTicker(rootCheckTime)
	defer rootCheck.Stop()
	var quiet <-chan time.Time
	foldersChanged := false
	for {
		select {
		case event := <-current.files.Events:
			if current.changesFolders(event) {
				foldersChanged, quiet = true, time.After(quietTime)
			} else if w.matters(filepath.Base(event.Name)) || current.linkedFiles[event.Name] {
				quiet = time.After(quietTime)
			}
		case <-current.files.Errors: // events were lost, so assume the worst
			foldersChanged, quiet = true, time.After(quietTime)
		case <-rootCheck.C:
			if !slices.EqualFunc(current.roots, w.statRoots(), isSameFolder) {
				foldersChanged, quiet = true, time.After(quietTime)
			}
		case <-quiet:
			if foldersChanged {
				current, foldersChanged = w.renew(current), false
			}
			w.signal() // after the renewal, so that it covers what was saved meanwhile
		case <-stop:
			w.stopped <- current.close()
			close(w.stopped)
			return
		}
	}
}

func (w *Watcher) signal() {
	select {
	case w.changes <- struct{}{}:
	default:
	}
}

// renew starts afresh, because mending a subscription races with the
// system, which drops the watch on a renamed folder at a time of its own.
func (w *Watcher) renew(old *subscription) *subscription {
	fresh, _ := w.subscribe() // with an error it still has all the folders that could be watched
	if fresh == nil {
		return old
	}
	old.close()
	return fresh
}

// statRoots gives nil for a root that is missing.
func (w *Watcher) statRoots() []fs.FileInfo {
	infos := make([]fs.FileInfo, len(w.roots))
	for i, root := range w.roots {
		infos[i], _ = os.Stat(root)
	}
	return infos
}

func isSameFolder(a, b fs.FileInfo) bool { return a == nil && b == nil || os.SameFile(a, b) }

// A subscription watches the folders that there were at one moment, by their real names.
type subscription struct {
	files       *fsnotify.Watcher
	roots       []fs.FileInfo
	folders     map[string]bool // and the links to them
	linkedFiles map[string]bool // where the links to files that matter lead
}

// subscribe watches folders, not files, since editors save by renaming.
func (w *Watcher) subscribe() (*subscription, error) {
	files, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	s := &subscription{files, w.statRoots(), map[string]bool{}, map[string]bool{}}
	var errs []error
	for _, root := range w.roots {
		Walk(os.DirFS(root), func(name string, entry fs.DirEntry, err error) error {
			file := filepath.Join(root, name)
			switch {
			case err != nil:
				errs = append(errs, err)
			case entry.IsDir() && name != "." && isHidden(entry.Name()):
				return fs.SkipDir
			case entry.IsDir():
				errs = append(errs, s.addFolder(file))
			case entry.Type()&fs.ModeSymlink != 0 && w.matters(entry.Name()):
				s.addLinkedFile(file)
			}
			return nil
		})
	}
	return s, errors.Join(errs...)
}

func (s *subscription) addFolder(name string) error {
	target, err := filepath.EvalSymlinks(name)
	if err != nil {
		return err
	}
	if parent, err := filepath.EvalSymlinks(filepath.Dir(name)); err == nil {
		s.folders[filepath.Join(parent, filepath.Base(name))] = true
	}
	s.folders[target] = true
	return s.files.Add(target)
}

// addLinkedFile does nothing for a dangling link, which whoever reads it will report.
func (s *subscription) addLinkedFile(name string) {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		s.linkedFiles[target] = true
		s.files.Add(filepath.Dir(target))
	}
}

// changesFolders reports whether an event may have changed what needs watching.
func (s *subscription) changesFolders(event fsnotify.Event) bool {
	if event.Has(fsnotify.Remove | fsnotify.Rename) {
		return s.folders[event.Name]
	}
	if !event.Has(fsnotify.Create) || isHidden(filepath.Base(event.Name)) {
		return false
	}
	info, err := os.Lstat(event.Name)
	return err == nil && !info.Mode().IsRegular()
}

func (s *subscription) close() error {
	if s == nil {
		return nil
	}
	return s.files.Close()
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") }
