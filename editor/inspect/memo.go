package inspect

import "time"

// A memo answers a question whose cost grows with an object or an asset, such as
// whether it differs from its file. A costly answer is kept, so that asking takes a thousandth of the game's time.
type memo[T any] struct {
	answer     T
	asked      time.Time
	cost, last time.Duration // cost is the lesser of the last two, since one may have been interrupted
}

// get finds the answer again if that costs less than cheap, or the last one is old enough.
func (m *memo[T]) get(cheap time.Duration, find func() T) T {
	start := time.Now()
	if m.cost > cheap && start.Sub(m.asked) < 1000*m.cost {
		return m.answer
	}
	m.answer = find()
	took := time.Since(start)
	m.asked, m.cost, m.last = start, min(took, m.last), took
	return m.answer
}

// forget makes the next get find the answer again, whatever that costs.
func (m *memo[T]) forget() { m.asked = time.Time{} }
