package serialize

import (
	"io"
	"time"

	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/uobject"
)

// Loading is a load that goes on over frames, from [Begin], asset.Begin or
// prefab.Begin. Call Step in each frame, and end it with Result or Cancel: until
// then the collector keeps its objects. It belongs to the heap's goroutine.
//
// Between steps the game may do anything. Until the load is done, its objects
// are seen only by its own hooks: no look-up, listing, event, timer or save
// finds them, though their names are taken. It fails if its outer is destroyed
// or suspended.
//
// Loads share assets. One that needs an asset which another is making does that
// one's work first; a load in one piece then takes as long as is left of the
// other. A reload of scripts or assets first does the work of all loads that have
// had a step. Each still shows its objects, but for assets, only in its own Step.
//
// PostInit, PostLoad and the objects' Serialize run on the goroutine that calls
// Step. Unmarshalers, and Serialize where it migrates a prefab, may run on
// another while Step waits.
type Loading[T any] codec.Handle[Report]

// Begin is [Load] over frames. Another goroutine reads r, checks and
// decompresses it, so leave r open and alone until the load is done. After a
// Cancel, a Read that is under way is the last.
func Begin[T any, P uobject.Ptr[T]](r io.Reader, outer uobject.Outer, opts ...Option) *Loading[T] {
	heap, inside := handle.Place(outer)
	var loading *codec.Loading
	if err := heap.CanHold(inside); err != nil {
		loading = codec.Failed(err)
	} else {
		loading = codec.BeginReading(r, sizeHint(r), codec.Request{Heap: heap, Outer: inside, Want: core.TypeFor[T](), Config: configure(opts)})
	}
	name := nameOf(r)
	return (*Loading[T])(codec.OverFrames(loading, func(report *codec.Report, err error) (*Report, error) {
		return codec.Publish[Report](report), codec.About("load", name, err)
	}))
}

func (l *Loading[T]) handle() *codec.Handle[Report] { return (*codec.Handle[Report])(l) }

// Step works for about as long as the budget, and reports whether the load is
// done or has failed. A hook is never interrupted. Whatever the budget, it does a
// little, unless it is waiting for a file.
func (l *Loading[T]) Step(budget time.Duration) (done bool) { return l.handle().Step(budget) }

// Progress returns how far the load has come. It is 0 until the files have been
// read, never falls, and is 1 only once the load is done or has failed.
func (l *Loading[T]) Progress() float64 { return l.handle().Progress() }

// Result finishes the load if need be, and returns what [Load] would. From then
// on nothing keeps the objects alive until the caller does. It may be called
// again, and gives an error once the root has died.
func (l *Loading[T]) Result() (*T, *Report, error) {
	root, report, err := l.handle().Result()
	return mem.At[T](mem.AddrOf(root)), report, err
}

// Cancel destroys the objects of a load that is not done, and Result then gives
// an error. Assets that another load has taken up stay. Once the load is done,
// Cancel only stops keeping its objects, so it can be deferred. Destroying takes
// one pause, as Destroy does. If another request waits for the same asset, that
// one starts it again, and its hooks run again.
func (l *Loading[T]) Cancel() { l.handle().Cancel() }
