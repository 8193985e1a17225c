package inspect

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/marrow/marrow/gc"
)

const (
	sampleEvery = 250 * time.Millisecond
	samplesKept = 480
)

// sample is the heap's size at one moment.
type sample struct {
	At      time.Time `json:"at"`
	Objects int       `json:"objects"`
	Peak    int       `json:"peak"` // the most that a Poll has seen from then until the next sample
}

func (in *Inspector) takeSample(now time.Time) {
	objects := in.heap.Len()
	if n := len(in.samples); n > 0 && now.Sub(in.samples[n-1].At) < sampleEvery {
		in.samples[n-1].Peak = max(in.samples[n-1].Peak, objects)
		return
	}
	if len(in.samples) == samplesKept {
		in.samples = slices.Delete(in.samples, 0, 1)
	}
	in.samples = append(in.samples, sample{now, objects, objects})
}

// samplesUntil returns the samples and one for now. A collection may have freed
// a peak before any Poll saw it, so what each one found counts too.
func (in *Inspector) samplesUntil(now time.Time, collections []gc.Stats) []sample {
	samples := slices.Concat(in.samples, []sample{{now, in.heap.Len(), in.heap.Len()}})
	for _, stats := range collections {
		next, _ := slices.BinarySearchFunc(samples, stats.Start, func(s sample, start time.Time) int { return s.At.Compare(start) })
		if next > 0 {
			samples[next-1].Peak = max(samples[next-1].Peak, stats.Live+stats.Freed)
		}
	}
	return samples
}

type collection struct {
	Cycle    int           `json:"cycle"`
	Live     int           `json:"live"`
	Freed    int           `json:"freed"`
	Pause    time.Duration `json:"pause"`
	Step     time.Duration `json:"step"` // the longest pause but for the confirming one
	Confirm  time.Duration `json:"confirm,omitzero"`
	Suspects int           `json:"suspects,omitzero"`
	Error    string        `json:"error,omitzero"`
}

type statusReply struct {
	historyState
	Run         objectID     `json:"run"` // differs once the game has been restarted
	Now         int64        `json:"now"` // the game's clock, in milliseconds since 1970
	Samples     []sample     `json:"samples"`
	Collector   bool         `json:"collector"`
	Collections []collection `json:"collections,omitzero"`
	Store       bool         `json:"store,omitzero"`
	Assets      []assetState `json:"assets,omitzero"` // those that are open
}

func (in *Inspector) status(ctx context.Context, _ struct{}) (reply statusReply, err error) {
	var open []objectID
	err = in.onGame(ctx, func() error {
		var recent []gc.Stats
		if in.collector != nil {
			recent = in.collector.Recent()
		}
		now := time.Now()
		reply = statusReply{historyState: in.historyState(), Run: in.ids.first, Now: now.UnixMilli(),
			Samples: in.samplesUntil(now, recent), Collector: in.collector != nil, Store: in.source() != nil}
		open = in.openRoots()
		for _, stats := range recent {
			reply.Collections = append(reply.Collections, describeCollection(stats))
		}
		return nil
	})
	if err == nil {
		reply.Assets, err = in.openAssets(ctx, open)
	}
	return reply, err
}

func describeCollection(stats gc.Stats) collection {
	c := collection{Cycle: stats.Cycle, Live: stats.Live, Freed: stats.Freed, Pause: stats.Pause,
		Step: stats.LongestStep, Confirm: stats.Confirm, Suspects: stats.Suspects}
	if stats.Err != nil {
		c.Error = stats.Err.Error()
	}
	return c
}

func (in *Inspector) collect(struct{}) (historyState, error) {
	if in.collector == nil {
		return historyState{}, errors.New("the inspector was given no collector")
	}
	in.collector.Collect() // its errors reach the page with its statistics
	return in.historyState(), nil
}
