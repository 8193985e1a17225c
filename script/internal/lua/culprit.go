package lua

import (
	"slices"

	"github.com/marrow/marrow/internal/text"
)

// An error about an operand names the variable or the field that it came from.

// badOperand raises "attempt to call global 'x' (a nil value)" and its kin.
func (t *Thread) badOperand(verb string, v operand) {
	kind, name := t.origin(v)
	if name == "" {
		t.state.Raise("attempt to %s a %s value", verb, v.Type())
	}
	hint := ""
	if kind == "global" && v.IsNil() {
		hint = text.Suggest(name, t.state.Globals.StringKeys())
	}
	t.state.Raise("attempt to %s %s '%s' (a %s value)%s", verb, kind, name, v.Type(), hint)
}

func (t *Thread) badIndex(v Value) {
	from := noRegister
	if t.depth > 0 {
		if i := t.frames[t.depth-1].pc; i.op >= opField && i.op <= opSetItem {
			from = i.b
		}
	}
	t.badOperand("index", operand{v, from})
}

func (t *Thread) badCallee(v Value, slot int) {
	from := noRegister
	if t.depth > 0 {
		if f := &t.frames[t.depth-1]; f.pc.isCall() && int(f.base)+f.pc.a.index() == slot {
			from = f.pc.a
		}
	}
	t.badOperand("call", operand{v, from})
}

// origin finds where the running instruction got an operand from.
func (t *Thread) origin(v operand) (kind, name string) {
	if v.from == noRegister {
		return "", ""
	}
	f := &t.frames[t.depth-1]
	if !f.isScripted() || t.stack[int(f.base)+v.from.index()] != v.Value { // it came from a metatable
		return "", ""
	}
	p := f.fn.proto
	pc := p.indexOf(f.pc)
	if name := p.localName(v.from, pc); name != "" {
		return "local", name
	}
	written := p.lastWrite(v.from, pc)
	switch i := &p.code[written]; i.op {
	case opMove, opUnbox:
		return "local", p.localName(i.b, written)
	case opUpvalue, opBoxedUpvalue:
		return "upvalue", p.captures[i.d].name
	case opGlobal:
		return "global", i.k.text()
	case opField:
		return "field", i.k.text()
	case opMethod:
		return "method", i.k.text()
	case opIndex, opItem:
		return "field", "?"
	}
	return "", ""
}

// lastWrite returns the instruction that must have set a register before pc, or 0.
func (p *proto) lastWrite(r register, pc int) (written int) {
	const farthest = 500 // bounds the time that an error takes
	for at := pc - 1; at > max(pc-farthest, 0); at-- {
		i := &p.code[at]
		if written == 0 && i.a == r && i.writesA() {
			written = at
		}
		if target := at + 1 + int(i.d); written > 0 && i.isJump() && target > written && target <= pc {
			return 0 // the write may have been skipped
		}
	}
	return written
}

// localName returns the name of the local in a register at pc, or "".
func (p *proto) localName(r register, pc int) string {
	for _, l := range slices.Backward(p.locals) {
		if l.register == r && l.start <= pc && pc < l.end {
			return l.name
		}
	}
	return ""
}
