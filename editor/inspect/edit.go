package inspect

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/marrow/marrow/editor/undo"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/uobject"
)

// place is a property of an object, or a part of one.
type place struct {
	ID   objectID
	Path string
}

// visit calls do with what a path leads to inside obj.
func visit(obj *uobject.Object, source string, write bool, do func(prop.Place) error) error {
	path, err := prop.ParsePath(source)
	if err != nil {
		return err
	}
	h := core.HeaderOf(obj)
	return path.Visit(h, write, func(p prop.Place) error {
		if p.Holder != h {
			return errors.New("it is in another object")
		}
		return do(p)
	})
}

type editRequest struct {
	place
	Action   string        // a key of actions
	Text     string        // set: the value; add to a map: the key; remove: the element's step, as "[3]"; place: the prefab
	Name     string        // place: the instance's, or "" for an automatic one
	Quoted   bool          // Text is in Go's syntax
	Target   objectID      // link
	Start    string        // add: the new number, if not the one in range that is nearest to 0
	Seen     []seenElement // the edit is refused unless these are where they were
	Continue undo.StepID   // the step that it joins, if that is still the latest
}

type editReply struct {
	historyState
	Step undo.StepID   `json:"step,omitzero"` // that has the edit
	Seen []seenElement `json:"seen,omitzero"` // those of the request, as they are now
	Note string        `json:"note,omitzero"` // the report of a placed instance
}

// An edit is a request that is being carried out, as one step of the history.
type edit struct {
	editRequest
	in  *Inspector
	obj *uobject.Object
	tx  *undo.Transaction
	// at is where the path led before any change.
	at   prop.Place
	note string
}

var actions = map[string]struct {
	verb string
	do   func(*edit) error
}{
	"set":    {"Set", (*edit).set},
	"link":   {"Set", (*edit).link},
	"clear":  {"Clear", func(e *edit) error { return e.store(e.Path, nil) }},
	"add":    {"Add to", (*edit).add},
	"remove": {"Remove from", (*edit).remove},
	"place":  {"Place in", (*edit).placeInstance},
}

func (in *Inspector) edit(request editRequest) (reply editReply, err error) {
	action, known := actions[request.Action]
	if !known {
		return reply, fmt.Errorf("no action %q", request.Action)
	}
	e := &edit{editRequest: request, in: in}
	e.obj, err = in.ids.find(request.ID)
	if err != nil {
		return reply, err
	}
	shortPath := cut(request.Path, maxSummary)
	if err := e.prepare(); err != nil {
		return reply, fmt.Errorf("%s: %w", shortPath, err)
	}
	name := fmt.Sprintf("%s %s of %s", action.verb, shortPath, e.obj.Name())
	reply.Step, err = in.step(e.obj, request.Continue, name, func(tx *undo.Transaction) error {
		e.tx = tx
		return action.do(e)
	})
	if err != nil {
		return reply, fmt.Errorf("%s: %w", shortPath, err)
	}
	reply.historyState, reply.Seen = in.historyState(), seeAgain(e.obj, request.Seen)
	reply.Note = e.note
	return reply, nil
}

func (e *edit) prepare() (err error) {
	if err := checkSeen(e.obj, e.Seen); err != nil {
		return err
	}
	if e.Quoted {
		e.Text, err = strconv.Unquote(strings.TrimSpace(e.Text))
		if err != nil {
			return errors.New(`want a text in double quotes, with Go's escapes such as \n`)
		}
	}
	return visit(e.obj, e.Path, false, func(p prop.Place) error {
		e.at = p
		return p.CheckWritable()
	})
}

// store records only what is at path, so an edit in a huge container costs no more than any other.
func (e *edit) store(path string, next any) error {
	e.tx.Modify(e.obj, path)
	return visit(e.obj, path, true, func(p prop.Place) error { return p.Store(next) })
}

func (e *edit) set() error {
	t := valueAt(e.at).unwrap().t
	next, err := parse(e.at.Holder.Heap, t, e.Text)
	if err != nil {
		return err
	}
	if isDuration(t) && prop.CheckNumber(e.at.Field, t.Number(next)) != nil { // which would speak of nanoseconds
		return fmt.Errorf("%s is out of range: %s is %s", t.Value(next), e.at.Field.Name, rangeText(e.at.Field))
	}
	return e.store(e.Path, t.Value(next).Interface())
}

func rangeText(f *core.Field) string {
	info := describeProperty(f)
	switch {
	case info.Max == "":
		return "at least " + info.Min
	case info.Min == "":
		return "at most " + info.Max
	}
	return "from " + info.Min + " to " + info.Max
}

func (e *edit) link() error {
	target, err := e.in.ids.find(e.Target)
	if err != nil {
		return err
	}
	return e.store(e.Path, target.Self())
}

func (in *Inspector) delete(request objectRequest) (historyState, error) {
	obj, err := in.ids.find(request.ID)
	if err != nil {
		return historyState{}, err
	}
	if obj.Class().Name() == "marrow.UndoHistory" {
		return historyState{}, errors.New("an undo history can't be deleted, since that could not be undone; clear it instead")
	}
	_, err = in.step(obj, 0, "Delete "+obj.Name(), func(tx *undo.Transaction) error {
		tx.Delete(obj)
		return nil
	})
	return in.historyState(), err
}
