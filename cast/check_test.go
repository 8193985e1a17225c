//go:build marrowcheck

package cast_test

import (
	"strings"
	"testing"

	"github.com/marrow/marrow/cast"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/uobject"
)

func TestCheckPanicsOnDisagreement(t *testing.T) {
	door, class := uobject.New[Door](uobject.NewHeap()), handle.Class(DoorClass)
	words, super, ancestors := class.Words, class.Super, class.Ancestors
	to, isA := func() { cast.To[Actor](door) }, func() { cast.IsA(door, ActorClass) }
	for _, c := range []struct {
		spoil, cast func()
		want        string
	}{
		{func() { class.Words[0] = 0 }, to, "cast true, flags false, chain true, walk true"},
		{func() { class.Words[0] = 0 }, isA, "cast false, flags false, chain true, walk true"},
		{func() { class.Words[2] = 0 }, isA, "cast true, flags true, chain false, walk true"},
		{func() { class.Super = nil }, isA, "cast true, flags true, chain true, walk false"},
		{func() { clear(class.Ancestors[:]) }, to, "cast false, flags true, chain true, walk true"},
	} {
		c.spoil()
		got := panicOf(c.cast)
		class.Words, class.Super, class.Ancestors = words, super, ancestors
		if !strings.HasSuffix(got, "casts of a game.Door disagree: "+c.want) {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
