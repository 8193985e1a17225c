package lua

import (
	"errors"
	"math"
)

// ErrMemory is the cause of an error for holding too much memory.
var ErrMemory = errors.New("script ran past its memory limit")

// What things take, in bytes. The sizes are those of a 64-bit machine
// everywhere, so that a script meets its limit at the same point on each.
const (
	valueSize       = 16
	entrySize       = 2 * valueSize
	bucketSize      = 8
	tableSize       = 96
	functionSize    = 48
	nativeSize      = 160 // with what its func captures
	boxSize         = 32
	frameSize       = 32
	threadSize      = 160
	protoSize       = 192
	instructionSize = 36 // with its line
	variableSize    = 40
	spanSize        = 24 // with spare room
)

// Go frees memory without telling us. So allocations only draw on a credit, and
// when that is spent, an audit may take a census of what is still in use.
type memory struct {
	granted       int64 // the credit that the last audit gave
	estimate      int64 // in use at the last census, plus all that was allocated since
	ceiling       int64 // the estimate at which the next census is due
	sinceClearing int64 // allocated since weak tables were last cleared
	structure     int64 // in use at the last census, without strings
	hasWeakTables bool
}

const (
	minAuditPeriod = 1 << 20
	// minClearingPeriod is how much a script allocates before it clears its own weak
	// tables, if no collector has. The period grows with what it keeps.
	minClearingPeriod = 8 << 20
	// slackShare is the part of the limit that may be allocated between censuses,
	// and so the most by which it is passed. It keeps their cost linear.
	slackShare = 16
)

// Allocate must precede the allocation of n bytes on behalf of a script. Past
// the limit it raises an error.
func (s *State) Allocate(n int) {
	s.credit -= int64(n)
	if s.credit < 0 {
		s.audit(int64(n))
	}
}

// Debit is Allocate where an error would do harm. The next Allocate checks it.
func (s *State) Debit(n int) { s.credit -= int64(n) }

// addHeld counts n bytes that a Go function has captured.
func (s *State) addHeld(fn Value, n int) {
	s.Allocate(n)
	fn.native().holds += n
}

func (s *State) audit(wanted int64) {
	m, limit := &s.memory, s.config.MemoryLimit
	spent := m.granted - s.credit
	m.estimate += spent
	m.sinceClearing += spent
	mayBeOver := limit > 0 && m.estimate > max(m.ceiling, limit)
	refused := false
	if mayBeOver || m.hasWeakTables && m.sinceClearing > max(minClearingPeriod, 4*m.structure) {
		inUse := s.takeCensus()
		refused = limit > 0 && inUse+wanted > limit
		m.estimate = inUse
		if !refused {
			m.estimate += wanted
		}
		m.ceiling = min(m.estimate, limit) + limit/slackShare
	}
	m.granted = minAuditPeriod
	if limit > 0 {
		m.granted = min(m.granted, max(m.ceiling, limit)-m.estimate)
	}
	s.credit = m.granted
	if refused {
		// Charged, or a script that catches the error could take a census at each step.
		s.fuel = max(s.fuel-m.structure/bytesPerInstruction, -1)
		s.Raise("%w (%d bytes)", ErrMemory, limit)
	}
}

// takeCensus returns the bytes that Lua can reach, and clears weak tables.
func (s *State) takeCensus() int64 {
	s.censuses = max(s.censuses+1, 1)
	c := &census{number: s.censuses, long: map[uintptr]int{}}
	tr := &Tracer{state: s, lane: censusLane, number: s.censuses, active: true, census: c}
	if s.journal != nil {
		c.copies = s.journal.copies
	}
	tr.AddState()
	if s.config.Roots != nil {
		s.config.Roots(tr.Add)
	}
	for !tr.Run(math.MaxInt, c) {
	}
	tr.ClearWeakTables()
	s.memory.structure = c.structure
	return c.structure + c.strings
}

type census struct {
	number             uint32
	structure, strings int64
	copies             map[*Table]*Table // the journal's, which are not the script's doing

	// Strings have no marks. Long ones are counted once, and short ones unless they were met lately.
	long   map[uintptr]int
	lately [1024]uintptr
}

func (c *census) countString(v Value) {
	if !v.isString() || v.size() <= 1 {
		return
	}
	const long, rounding = 256, 8
	if v.size() >= long {
		counted := c.long[v.address()]
		c.long[v.address()] = max(counted, v.size())
		c.strings += int64(max(v.size()-counted, 0))
	} else if recent := &c.lately[v.address()/rounding%uintptr(len(c.lately))]; *recent != v.address() {
		*recent = v.address()
		c.strings += int64(v.size() + rounding)
	}
}

func (c *census) count(v Value) {
	size := 0
	switch v.bits {
	case tagTable:
		size = v.table().size()
		if old := c.copies[v.table()]; old != nil {
			size -= old.size()
		}
	case tagFunction:
		size = functionSize + len(v.function().upvalues)*valueSize
		c.countCode(v.function().proto)
	case tagNative:
		size = nativeSize + v.native().holds
	case tagBox:
		size = boxSize
	case tagThread:
		size = threadSize + len(v.thread().stack)*valueSize + len(v.thread().frames)*frameSize
	}
	c.structure += int64(size)
}

func (c *census) Visit(host Host) {
	if sized, ok := host.(Sized); ok {
		c.structure += int64(sized.Size())
	}
}

func (c *census) countCode(p *proto) {
	if p.counted == c.number {
		return
	}
	p.counted = c.number
	c.structure += int64(p.ownSize())
	c.countString(String(p.source))
	for i := range p.code {
		c.countString(p.code[i].k)
	}
	for _, inner := range p.inner {
		c.countCode(inner)
	}
}

func (t *Table) size() int {
	size := tableSize + cap(t.list)*valueSize + cap(t.entries)*entrySize
	if t.index != nil {
		size += len(t.index.buckets) * bucketSize
	}
	return size
}

func (p *proto) ownSize() int {
	size := protoSize + len(p.name) + len(p.code)*instructionSize + len(p.captures)*variableSize
	for _, l := range p.locals {
		size += variableSize + len(l.name)
	}
	return size
}

// size includes the functions inside p, but no strings.
func (p *proto) size() int {
	size := p.ownSize()
	for _, inner := range p.inner {
		size += inner.size()
	}
	return size
}
