package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/term"
)

const (
	meterDelay    = 500 * time.Millisecond // quick work shows nothing
	meterInterval = 100 * time.Millisecond
	meterWidth    = 48
)

// A meter keeps one line of progress on a terminal.
type meter struct {
	terminal io.Writer // nil if there is none
	next     time.Time // of the next drawing
	shown    bool
	midLine  bool // other output has left a line unfinished
}

func isTerminal(w io.Writer) bool {
	file, isFile := w.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

func newMeter(stdout, stderr io.Writer) *meter {
	m := &meter{next: time.Now().Add(meterDelay)}
	if isTerminal(stderr) && !isPipe(stdout) {
		m.terminal = stderr
	}
	return m
}

// isPipe reports whether another program reads w. That may be a pager, which the meter would write over.
func isPipe(w io.Writer) bool {
	file, isFile := w.(*os.File)
	if !isFile {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeNamedPipe != 0
}

func (m *meter) report(stage string, done, total int) {
	if m.terminal == nil || m.midLine || time.Now().Before(m.next) {
		return
	}
	fmt.Fprintf(m.terminal, "\r%-*s", meterWidth, fmt.Sprintf("%s %d of %d", stage, done, total))
	m.shown, m.next = true, time.Now().Add(meterInterval)
}

func (m *meter) stage(stage string) func(done, total int) {
	return func(done, total int) { m.report(stage, done, total) }
}

func (m *meter) clear() {
	if m.shown {
		fmt.Fprintf(m.terminal, "\r%*s\r", meterWidth, "")
		m.shown = false
	}
}

// sharedBy returns a writer to w that keeps out of the meter's way.
func (m *meter) sharedBy(w io.Writer) io.Writer {
	if !isTerminal(w) {
		return w
	}
	return sharer{m, w}
}

type sharer struct {
	meter *meter
	w     io.Writer
}

func (s sharer) Write(data []byte) (int, error) {
	s.meter.clear()
	if len(data) > 0 {
		s.meter.midLine = data[len(data)-1] != '\n'
	}
	return s.w.Write(data)
}
