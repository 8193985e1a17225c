package lua

const costOfCoroutine = 100

func (s *State) coroutineLibrary() Library {
	return Library{
		"create": func(t *Thread) int { return t.Return(s.createCoroutine(t).Value()) },
		"yield":  func(t *Thread) int { return t.Yield(t.ArgCount()) },
		"status": func(t *Thread) int { return t.Return(String(string(t.Check(1, TypeThread).thread().Status()))) },
		"running": func(t *Thread) int {
			if t == s.main {
				return t.Return(Nil)
			}
			return t.Return(t.Value())
		},
		"resume": func(t *Thread) int {
			results, err := s.resume(t.Check(1, TypeThread).thread(), t.Args(2))
			if err == nil {
				return t.Return(True) + t.Return(results...)
			}
			if s.fuel < 0 {
				s.Rethrow(err)
			}
			return t.Return(False, err.(*Error).value)
		},
		"wrap": func(t *Thread) int {
			co := s.createCoroutine(t)
			return t.Return(s.Func("wrap", func(t *Thread) int {
				results, err := s.resume(co, t.Args(1))
				if err != nil {
					s.Rethrow(err)
				}
				return t.Return(results...)
			}, co.Value()))
		},
	}
}

func (s *State) createCoroutine(t *Thread) *Thread {
	s.Charge(costOfCoroutine)
	return s.NewThread(t.Check(1, TypeFunction))
}

func (s *State) resume(co *Thread, args []Value) ([]Value, error) {
	if co.Owner != nil {
		return nil, plainError("cannot resume a coroutine that the game runs")
	}
	s.Allocate(0) // checks what stacks have grown by
	return co.Resume(args...)
}
