package versioning

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"sync"

	"github.com/google/uuid"
)

// Custom is a version counter that one system owns, so that teams on
// different branches don't compete for the next number.
type Custom struct {
	id     uuid.UUID
	name   string
	latest int
}

var customs struct {
	sync.RWMutex
	byID []*Custom
}

// GUID builds an ID from the four words in which Unreal writes one.
func GUID(a, b, c, d uint32) uuid.UUID {
	var id uuid.UUID
	for i, word := range [...]uint32{a, b, c, d} {
		binary.BigEndian.PutUint32(id[4*i:], word)
	}
	return id
}

// RegisterCustom declares a custom version for the whole process. Files know
// it by id; name is for messages. From one release to the next, latest must
// never fall. It panics if latest is negative or id is already registered.
func RegisterCustom(id uuid.UUID, latest int, name string) *Custom {
	if latest < 0 {
		panic(fmt.Sprintf("versioning: custom version %q is %d; count from 0, since -1 means that a file lacks it", name, latest))
	}
	customs.Lock()
	defer customs.Unlock()
	at, taken := slices.BinarySearchFunc(customs.byID, id, func(c *Custom, id uuid.UUID) int {
		return bytes.Compare(c.id[:], id[:])
	})
	if taken {
		panic(fmt.Sprintf("versioning: custom version %q has the GUID %s, as %q does; register each once, in a package variable, and give a new one a new GUID",
			name, id, customs.byID[at].name))
	}
	c := &Custom{id: id, name: name, latest: latest}
	customs.byID = slices.Insert(customs.byID, at, c)
	return c
}

// Customs returns the registered custom versions, sorted by ID.
func Customs() []*Custom {
	customs.RLock()
	defer customs.RUnlock()
	return slices.Clone(customs.byID)
}

// ID returns the GUID by which files know c.
func (c *Custom) ID() uuid.UUID { return c.id }

// Name returns the name that messages show.
func (c *Custom) Name() string { return c.name }

// Latest returns the number that this program writes, and the highest it reads.
func (c *Custom) Latest() int { return c.latest }
