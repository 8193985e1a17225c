package inspect

import (
	"context"
	"errors"
	"slices"
	"time"
)

const (
	sampleEvery = 250 * time.Millisecond
	samplesKept = 480
)

// sample is the heap's size at one moment.
type sample struct {
	At      time.Time `json:"at"`
	Objects int       `json:"objects"`
}

func (in *Inspector) takeSample(now time.Time) {
	if n := len(in.samples); n > 0 && now.Sub(in.samples[n-1].At) < sampleEvery {
		return
	} else if n == samplesKept {
		in.samples = slices.Delete(in.samples, 0, 1)
	}
	in.samples = append(in.samples, sample{now, in.heap.Len()})
}

type collection struct {
	Cycle int           `json:"cycle"`
	Live  int           `json:"live"`
	Freed int           `json:"freed"`
	Pause time.Duration `json:"pause"`
	Error string        `json:"error,omitzero"`
}

type statusReply struct {
	Run         objectID     `json:"run"` // differs once the game has been restarted
	Samples     []sample     `json:"samples"`
	Collector   bool         `json:"collector"`
	Collections []collection `json:"collections,omitzero"`
	Undo        []string     `json:"undo,omitzero"`
	Redo        []string     `json:"redo,omitzero"`
}

func (in *Inspector) status(ctx context.Context, _ struct{}) (reply statusReply, err error) {
	err = in.onGame(ctx, func() error {
		reply = statusReply{Run: in.ids.first, Samples: slices.Concat(in.samples, []sample{{time.Now(), in.heap.Len()}}),
			Collector: in.collector != nil}
		if in.history != nil {
			reply.Undo, reply.Redo = in.history.UndoNames(), in.history.RedoNames()
		}
		if in.collector == nil {
			return nil
		}
		for _, stats := range in.collector.Recent() {
			c := collection{Cycle: stats.Cycle, Live: stats.Live, Freed: stats.Freed, Pause: stats.Pause}
			if stats.Err != nil {
				c.Error = stats.Err.Error()
			}
			reply.Collections = append(reply.Collections, c)
		}
		return nil
	})
	return reply, err
}

func (in *Inspector) collect(struct{}) error {
	if in.collector == nil {
		return errors.New("the inspector was given no collector")
	}
	in.collector.Collect() // its errors reach the page with its statistics
	return nil
}
