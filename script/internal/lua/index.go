package lua

// The names of metamethods.
var (
	eventIndex     = String("__index")
	eventNewIndex  = String("__newindex")
	eventCall      = String("__call")
	eventEqual     = String("__eq")
	eventLess      = String("__lt")
	eventLessEqual = String("__le")
	eventNegate    = String("__unm")
	eventLength    = String("__len")
	eventConcat    = String("__concat")
	eventToString  = String("__tostring")
	eventMetatable = String("__metatable")
	eventMode      = String("__mode")

	// In the order of the operators.
	arithmeticEvents = [...]Value{String("__add"), String("__sub"), String("__mul"), String("__div"), String("__mod"), String("__pow")}
)

func (s *State) metatable(v Value) *Table {
	if v.bits == tagTable {
		return v.table().meta
	}
	if v.isString() {
		return s.stringMeta
	}
	return nil
}

func (s *State) metamethod(v, event Value) Value { return s.metatable(v).event(event) }

// event returns a metamethod of the metatable t, which may be nil.
func (t *Table) event(name Value) Value {
	if t == nil {
		return Nil
	}
	return t.Get(name)
}

// indexEvent is event for __index, and leaves its slot for the loop to find.
func (t *Table) indexEvent() Value {
	if t == nil {
		return Nil
	}
	if slot := t.findCached(eventIndex, &t.indexSlot); slot >= 0 {
		return t.entries[slot].value
	}
	return Nil
}

// findCached is find for a constant name. It tries the cached slot first, and
// otherwise updates it.
func (t *Table) findCached(name Value, cached *int32) int {
	if slot := int(*cached); slot < len(t.entries) && t.entries[slot].key == name {
		return slot
	}
	slot := t.find(name)
	if slot >= 0 {
		*cached = int32(slot)
		t.entries[slot].key = name // the same text, at the address that is compared next time
	}
	return slot
}

// maxChain bounds a chain of __index or __newindex tables.
const maxChain = 100

// Index is object[key], with metamethods.
func (s *State) Index(object, key Value) Value {
	for range maxChain {
		if object.bits == tagUserdata {
			return object.userdata().Host.Index(key, 0)
		}
		if object.bits == tagTable {
			if v := object.table().Get(key); !v.IsNil() {
				return v
			}
		}
		handler := s.metatable(object).indexEvent()
		switch {
		case handler.IsFunction():
			return s.Call(handler, object, key)
		case !handler.IsNil():
			object = handler
		case object.bits == tagTable:
			return Nil
		default:
			s.current.badIndex(object)
		}
	}
	panic(s.Errorf("loop in __index"))
}

// field is Index for the name in an instruction, which learns the name's slot.
func (s *State) field(object Value, i *instruction) Value {
	for range maxChain {
		if t := object.AsTable(); t != nil && t.filter>>i.bit&1 != 0 {
			if slot := t.findCached(i.k, &i.d); slot >= 0 && !t.entries[slot].value.IsNil() {
				return t.entries[slot].value
			}
		}
		parent := s.metatable(object).indexEvent()
		if parent.IsNil() && object.bits == tagTable {
			return Nil
		}
		if parent.bits != tagTable {
			break
		}
		object = parent
	}
	return s.Index(object, i.k)
}

// SetIndex is object[key] = value, with metamethods.
func (s *State) SetIndex(object, key, value Value) {
	for range maxChain {
		if object.bits == tagUserdata {
			object.userdata().Host.SetIndex(key, 0, value)
			return
		}
		handler := s.metamethod(object, eventNewIndex)
		if t := object.AsTable(); t != nil && (handler.IsNil() || !t.Get(key).IsNil()) {
			s.Set(t, key, value)
			return
		}
		if handler.IsNil() {
			s.current.badIndex(object)
		}
		if handler.IsFunction() {
			s.Call(handler, object, key, value)
			return
		}
		object = handler
	}
	s.Raise("loop in __newindex")
}

// setField is SetIndex for the name in an instruction, which learns the name's slot.
func (s *State) setField(object Value, i *instruction, value Value) {
	t := object.AsTable()
	if t == nil {
		s.SetIndex(object, i.k, value)
		return
	}
	slot := t.findCached(i.k, &i.d)
	if isNew := slot < 0 || t.entries[slot].value.IsNil(); isNew && !t.meta.event(eventNewIndex).IsNil() {
		s.SetIndex(object, i.k, value)
		return
	}
	s.beforeStore(t, i.k, value)
	if slot >= 0 {
		t.setEntry(slot, value)
	} else {
		s.addEntry(t, i.k, value)
	}
}
