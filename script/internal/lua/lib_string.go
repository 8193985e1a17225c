package lua

import (
	"math"
	"slices"
	"strings"
)

// offset turns a position that may count from the end into one from 1.
func offset(position, length int) int {
	if position < 0 {
		return max(position+length+1, 0)
	}
	return position
}

func (s *State) stringLibrary() Library {
	return Library{
		"byte":    s.bytesOf,
		"char":    s.fromBytes,
		"find":    func(t *Thread) int { return s.find(t, true) },
		"match":   func(t *Thread) int { return s.find(t, false) },
		"format":  s.format,
		"gmatch":  s.gmatch,
		"gsub":    s.gsub,
		"len":     func(t *Thread) int { return t.Return(Int(len(t.CheckString(1)))) },
		"lower":   s.rewriter(func(text []byte) { shiftLetters(text, 'A', 'a') }),
		"upper":   s.rewriter(func(text []byte) { shiftLetters(text, 'a', 'A') }),
		"reverse": s.rewriter(slices.Reverse[[]byte]),
		"rep":     s.repeat,
		"sub":     s.sub,
	}
}

// rewriter returns a function that changes a copy of its argument.
func (s *State) rewriter(change func([]byte)) Func {
	return func(t *Thread) int {
		text := t.CheckString(1)
		s.Charge(len(text) / scannedPerInstruction)
		s.Allocate(len(text))
		changed := []byte(text)
		change(changed)
		return t.Return(sharedString(changed))
	}
}

// shiftLetters changes the case of ASCII letters, and leaves other bytes alone.
func shiftLetters(text []byte, from, to byte) {
	for i, c := range text {
		if c-from < 26 {
			text[i] = c - from + to
		}
	}
}

func (s *State) sub(t *Thread) int {
	text := t.CheckString(1)
	last := min(offset(t.optInt(3, -1), len(text)), len(text))
	first := min(max(offset(t.checkInt(2), len(text)), 1), last+1)
	return t.Return(s.substring(text[first-1 : last]))
}

func (s *State) repeat(t *Thread) int {
	text, count := t.CheckString(1), t.checkInt(2)
	if count < 1 || text == "" {
		return t.Return(String(""))
	}
	s.chargeString(int(math.Min(float64(len(text))*float64(count), MaxString+1)))
	return t.Return(String(strings.Repeat(text, count)))
}

func (s *State) bytesOf(t *Thread) int {
	text := t.CheckString(1)
	first := offset(t.optInt(2, 1), len(text))
	last := min(offset(t.optInt(3, first), len(text)), len(text))
	first = max(first, 1)
	count := max(last-first+1, 0)
	if count > MaxValues/4 {
		s.Raise("string slice too long")
	}
	s.Charge(count)
	for i := range count {
		t.Push(Int(int(text[first-1+i])))
	}
	return count
}

func (s *State) fromBytes(t *Thread) int {
	if t.ArgCount() == 1 {
		return t.Return(oneByte(byte(t.checkInt(1))))
	}
	s.Allocate(t.ArgCount())
	text := make([]byte, t.ArgCount())
	for i := range text {
		text[i] = byte(t.checkInt(i + 1))
	}
	return t.Return(sharedString(text))
}
