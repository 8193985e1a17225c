package inspect

import (
	"cmp"
	"context"
	"errors"

	"github.com/marrow/marrow/editor/undo"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/uobject"
)

// undoSteps is the length of a history of the inspector's own.
const undoSteps = 100

var errOtherStep = errors.New("that step is no longer the next one: the game or another tab has changed the history")

// steps returns the history. Its own is made at the first edit, since a history
// is an object, and only looking must leave the heap as it was.
func (in *Inspector) steps() *undo.History {
	if in.history == nil {
		in.history = undo.New(in.heap, undoSteps)
	}
	return in.history
}

// historyState is the steps that can be taken, the next one first.
type historyState struct {
	Undo     []string    `json:"undo,omitzero"`
	Redo     []string    `json:"redo,omitzero"`
	UndoStep undo.StepID `json:"undoStep,omitzero"`
	RedoStep undo.StepID `json:"redoStep,omitzero"`
}

func (in *Inspector) historyState() historyState {
	if in.history == nil {
		return historyState{}
	}
	undoStep, redoStep := in.history.Next()
	return historyState{in.history.UndoNames(), in.history.RedoNames(), undoStep, redoStep}
}

// step runs a change of obj as a step, or as more of the step join. It returns the step
// that later changes may join, which is 0 if there is none.
func (in *Inspector) step(obj *uobject.Object, join undo.StepID, name string, change func(*undo.Transaction) error) (undo.StepID, error) {
	before, _ := in.steps().Next()
	var refusal error
	err := in.steps().Continue(join, name, func(tx *undo.Transaction) error {
		refusal = change(tx)
		return refusal
	})
	if err == nil {
		in.noteEdit(obj)
	}
	after, _ := in.steps().Next()
	if after == before && after != join {
		after = 0
	}
	return after, cmp.Or(refusal, err) // without the step's name, which would repeat the path
}

type stepRequest struct {
	Step undo.StepID // the one that the page named; 0 for whichever is next
}

func (in *Inspector) undo(request stepRequest) (historyState, error) {
	next, _ := in.steps().Next()
	return in.take(request.Step, next, in.steps().Undo)
}

func (in *Inspector) redo(request stepRequest) (historyState, error) {
	_, next := in.steps().Next()
	return in.take(request.Step, next, in.steps().Redo)
}

func (in *Inspector) take(named, next undo.StepID, take func() error) (historyState, error) {
	if named != 0 && named != next {
		return historyState{}, errOtherStep
	}
	err := take()
	in.noteUndo()
	return in.historyState(), err
}

func (in *Inspector) forget(struct{}) (historyState, error) {
	in.steps().Clear()
	return in.historyState(), nil
}

type deletedReply struct {
	Total int      `json:"total"`
	Names []string `json:"names,omitzero"` // of the first few
}

// deleted lists the suspended objects, so that the page can ask before it lets the history destroy them.
func (in *Inspector) deleted(ctx context.Context, _ struct{}) (reply deletedReply, err error) {
	const mostNames = 5
	heap, index := handle.Heap(in.heap), uint32(1)
	err = in.acrossFrames(ctx, func() bool {
		for end := min(index+stepSize, heap.Slots()); index < end; index++ {
			h := heap.Slot(index).Object
			if !h.Exists() || h.IsValid() {
				continue
			}
			reply.Total++
			if len(reply.Names) < mostNames {
				reply.Names = append(reply.Names, h.Name())
			}
		}
		return index < heap.Slots()
	})
	return reply, err
}
