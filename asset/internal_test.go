package asset

import (
	"io/fs"
	"os"
	"reflect"
	"testing"
	"time"

	"github.com/marrow/marrow/internal/redirect"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

func TestRedirectsHaveTheLayoutThatIsAssumed(t *testing.T) {
	for wrapper, content := range map[reflect.Type]reflect.Type{
		reflect.TypeFor[serialize.Redirect]():  reflect.TypeFor[[]redirect.Rule](),
		reflect.TypeFor[serialize.Redirects](): reflect.TypeFor[*redirect.Table](),
	} {
		if wrapper.NumField() != 1 || wrapper.Field(0).Type != content {
			t.Errorf("%s is not just a %s", wrapper, content)
		}
	}
}

type listCounter struct {
	fs.FS
	lists *int
}

func (c listCounter) ReadDir(name string) ([]fs.DirEntry, error) {
	*c.lists++
	return fs.ReadDir(c.FS, name)
}

// Otherwise saving every asset of a folder takes quadratic time.
func TestSavingAgainListsNoFolder(t *testing.T) {
	dir, lists := t.TempDir(), 0
	s, err := OpenDir(uobject.NewHeap(), dir)
	if err != nil {
		t.Fatal(err)
	}
	s.mounts[0].fsys = listCounter{os.DirFS(dir), &lists}
	sword, err := Create[uobject.Object](s, "/Sword")
	for i := 0; i < 4 && err == nil; i++ {
		time.Sleep(5 * time.Millisecond) // so that the folder's time moves
		err = s.Save(sword)
	}
	if err != nil || lists != 1 {
		t.Errorf("the folder was listed %d times, with the error %v", lists, err)
	}
}
