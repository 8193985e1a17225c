package versioning

import "sync/atomic"

// Program holds the versions that apply to a program as a whole.
type Program struct {
	Build Build
	// Object and Licensee count changes to saved data, by the engine's maker
	// and by the game's. A file with either above the program's is refused.
	Object, Licensee int
}

var current atomic.Pointer[Program]

// SetProgram declares the versions of this process. The last call wins.
func SetProgram(p Program) { current.Store(&p) }

// CurrentProgram returns what [SetProgram] was last given. Before that it is
// the zero Program: 0.0.0 with changelist 0.
func CurrentProgram() Program {
	if p := current.Load(); p != nil {
		return *p
	}
	return Program{}
}

// Stamp returns the versions that p puts in a file. It lists every registered
// custom version, sorted by ID, at its latest number and not marked as used.
func (p Program) Stamp() Stamp {
	stamp := Stamp{
		SavedBy:        p.Build.Engine(),
		CompatibleWith: p.Build.Compatible(),
		Object:         p.Object,
		Licensee:       p.Licensee,
	}
	for _, c := range Customs() {
		stamp.Customs = append(stamp.Customs, CustomStamp{ID: c.id, Name: c.name, Version: c.latest})
	}
	return stamp
}
