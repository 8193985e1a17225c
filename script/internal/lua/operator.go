package lua

import "github.com/marrow/marrow/script/internal/syntax"

// An operand is a value and the register that it came from, so that an error can name it.
type operand struct {
	Value
	from register
}

const noRegister = ^register(0)

// handler returns the metamethod of either operand.
func (s *State) handler(event, left, right Value) Value {
	if handler := s.metamethod(left, event); !handler.IsNil() {
		return handler
	}
	return s.metamethod(right, event)
}

func (t *Thread) arithmetic(op syntax.Token, left, right operand) Value {
	s := t.state
	x, leftOK := s.toNumber(left.Value)
	y, rightOK := s.toNumber(right.Value)
	if leftOK && rightOK {
		return Number(syntax.Calculate(op, x, y))
	}
	handler := s.handler(arithmeticEvents[op-syntax.Plus], left.Value, right.Value)
	if handler.IsNil() && leftOK {
		t.badOperand("perform arithmetic on", right)
	} else if handler.IsNil() {
		t.badOperand("perform arithmetic on", left)
	}
	return s.Call(handler, left.Value, right.Value)
}

func (t *Thread) negate(v operand) Value {
	if n, ok := t.state.toNumber(v.Value); ok {
		return Number(-n)
	}
	handler := t.state.metamethod(v.Value, eventNegate)
	if handler.IsNil() {
		t.badOperand("perform arithmetic on", v)
	}
	return t.state.Call(handler, v.Value, v.Value)
}

// length serves all but strings.
func (t *Thread) length(v operand) Value {
	if container, ok := v.AsHost().(Container); ok {
		return Int(container.Len())
	}
	if v.bits != tagTable {
		t.badOperand("get length of", v)
	}
	if handler := v.table().meta.event(eventLength); handler.IsFunction() {
		return t.state.Call(handler, v.Value)
	}
	return Int(v.table().Len())
}

// concat joins count registers from first on, starting at the right.
func (t *Thread) concat(base int, first register, count int) Value {
	at := base + first.index()
	for last := count - 1; last > 0; {
		from := last
		for from > 0 && t.stack[at+last].isText() && t.stack[at+from-1].isText() {
			from--
		}
		var joined Value
		if from < last {
			joined = t.state.join(t.stack[at+from : at+last+1])
		} else {
			from--
			joined = t.concatByHandler(operand{t.stack[at+from], first.plus(from)}, operand{t.stack[at+last], first.plus(last)})
		}
		t.stack[at+from], last = joined, from
	}
	return t.stack[at]
}

func (t *Thread) concatByHandler(left, right operand) Value {
	handler := t.state.handler(eventConcat, left.Value, right.Value)
	if handler.IsNil() && left.isText() {
		t.badOperand("concatenate", right)
	} else if handler.IsNil() {
		t.badOperand("concatenate", left)
	}
	return t.state.Call(handler, left.Value, right.Value)
}

// join concatenates strings and numbers.
func (s *State) join(parts []Value) Value {
	// Numbers are written out first, each after its length, to learn the size.
	digits, size := make([]byte, 0, 4*maxNumberText), 0
	for _, part := range parts {
		if part.isString() {
			size = min(size+min(part.size(), MaxString+1), MaxString+1)
			continue
		}
		start := len(digits)
		digits = appendNumber(append(digits, 0), part.float())
		digits[start] = byte(len(digits) - start - 1)
		size += int(digits[start])
	}
	s.chargeString(size)
	joined := make([]byte, 0, size)
	for _, part := range parts {
		if part.isString() {
			joined = append(joined, part.text()...)
		} else {
			end := 1 + int(digits[0])
			joined, digits = append(joined, digits[1:end]...), digits[end:]
		}
	}
	return sharedString(joined)
}

// sharedHandler returns the metamethod for a comparison, which both sides must have.
func (s *State) sharedHandler(event, a, b Value) Value {
	handler := s.metamethod(a, event)
	if handler.IsNil() || a.Type() != b.Type() || !RawEqual(handler, s.metamethod(b, event)) {
		return Nil
	}
	return handler
}

func (s *State) equal(a, b Value) bool {
	switch {
	case RawEqual(a, b):
		return true
	case a.bits != b.bits:
		return false
	case a.bits == tagUserdata:
		container, ok := a.AsHost().(Container)
		return ok && container.Equal(b.AsHost())
	case a.bits == tagTable:
		handler := s.sharedHandler(eventEqual, a, b)
		return !handler.IsNil() && s.Call(handler, a, b).IsTrue()
	}
	return false
}

func (s *State) less(a, b Value) bool {
	if a.isNumber() && b.isNumber() {
		return a.float() < b.float()
	}
	if a.isString() && b.isString() {
		return a.text() < b.text()
	}
	handler := s.sharedHandler(eventLess, a, b)
	if handler.IsNil() {
		s.badComparison(a, b)
	}
	return s.Call(handler, a, b).IsTrue()
}

func (s *State) lessEqual(a, b Value) bool {
	if a.isNumber() && b.isNumber() {
		return a.float() <= b.float()
	}
	if a.isString() && b.isString() {
		return a.text() <= b.text()
	}
	if handler := s.sharedHandler(eventLessEqual, a, b); !handler.IsNil() {
		return s.Call(handler, a, b).IsTrue()
	}
	handler := s.sharedHandler(eventLess, a, b)
	if handler.IsNil() {
		s.badComparison(a, b)
	}
	return !s.Call(handler, b, a).IsTrue()
}

func (s *State) badComparison(a, b Value) {
	if a.Type() == b.Type() {
		s.Raise("attempt to compare two %s values", a.Type())
	}
	s.Raise("attempt to compare %s with %s", a.Type(), b.Type())
}
