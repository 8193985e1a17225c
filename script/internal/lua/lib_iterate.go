package lua

// openIteration installs next, pairs and ipairs.
func (s *State) openIteration() {
	next, nextItem := s.Func("next", s.next), s.Func("ipairs", s.nextItem)
	next.native().shortcut, nextItem.native().shortcut = shortcutNext, shortcutNextItem
	s.Set(s.Globals, s.Constant("next"), next)
	s.Install(s.Globals, Library{
		"pairs": func(t *Thread) int {
			if iterable, ok := t.Arg(1).AsHost().(Iterable); ok {
				return t.Return(s.iteratorOf(t.Arg(1), iterable))
			}
			return t.Return(next, t.CheckTable(1).Value(), Nil)
		},
		"ipairs": func(t *Thread) int {
			if t.Arg(1).bits != tagTable {
				s.checkList(t, 1)
			}
			return t.Return(nextItem, t.Arg(1), Int(0))
		},
	})
}

func (s *State) iteratorOf(v Value, iterable Iterable) Value {
	step, size := iterable.Iterate()
	iterator := s.Func("pairs", func(t *Thread) int {
		key, value := step()
		return t.Return(key, value)
	}, v)
	s.addHeld(iterator, size)
	return iterator
}

func (s *State) next(t *Thread) int {
	var key, value Value
	if iterable, ok := t.Arg(1).AsHost().(Iterable); !ok {
		var skipped int
		key, value, skipped = t.CheckTable(1).next(t.Arg(2))
		s.Charge(skipped / scannedPerInstruction)
	} else if !t.Arg(2).IsNil() {
		s.Raise("next gives only the first entry of a view; use pairs")
	} else if sorted, ok := iterable.(Sorted); ok {
		key, value = sorted.First()
	} else {
		step, _ := iterable.Iterate()
		key, value = step()
	}
	if key.IsNil() {
		return t.Return(key)
	}
	return t.Return(key, value)
}

func (s *State) nextItem(t *Thread) int {
	at := t.checkInt(2) + 1
	if table := t.Arg(1).AsTable(); table != nil {
		if value := table.Item(at); !value.IsNil() {
			return t.Return(Int(at), value)
		}
	} else if list := s.checkList(t, 1); at <= list.Len() {
		return t.Return(Int(at), list.Item(at))
	}
	return 0
}
