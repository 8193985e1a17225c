package handle

import (
	"reflect"
	"testing"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

// A second field in a wrapper would lie outside the allocation that is viewed as one.
func TestWrappersHoldNothingElse(t *testing.T) {
	for _, pair := range [][2]any{
		{(*uclass.Class)(nil), (*core.Class)(nil)},
		{(*uclass.Enum)(nil), (*core.Enum)(nil)},
		{(*uclass.Property)(nil), (*core.Field)(nil)},
		{(*uclass.Struct)(nil), (*core.NamedStruct)(nil)},
		{(*uclass.Type)(nil), (*core.Type)(nil)},
		{(*uobject.Heap)(nil), (*core.Heap)(nil)},
		{(*uobject.Object)(nil), (*core.Header)(nil)},
	} {
		wrapper, content := reflect.TypeOf(pair[0]).Elem(), reflect.TypeOf(pair[1]).Elem()
		if wrapper.NumField() != 1 || wrapper.Field(0).Type != content {
			t.Errorf("%s is not just a %s", wrapper, content)
		}
	}
}
