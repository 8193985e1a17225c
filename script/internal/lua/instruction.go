package lua

// An instruction carries its own constant, and remembers where it last found
// the field that it names.
type instruction struct {
	op      opcode
	cost    uint8 // from the budget: 1, or 0 if it only serves its neighbour
	a, b, c register
	d       int32 // a jump's distance, a count, or the slot of a field
	symbol  Symbol
	bit     uint8 // the filterBit of k
	flag    bool
	k       Value
}

type opcode uint8

// many, as a count of values, is all that there are. They end at the thread's top.
const many = -1

// The opcodes. A jump skips d instructions. A test jumps if its outcome equals flag.
const (
	opStart    opcode = iota // never runs: a new frame is just past it
	opMove                   // a = b
	opConstant               // a = k
	opNils                   // d registers from a = nil

	opNewBox        // a = a box that holds a
	opUnbox         // a = what is in box b
	opSetBox        // what is in box b = a
	opUpvalue       // a = upvalue d
	opBoxedUpvalue  // a = what is in the box that is upvalue d
	opSetUpvalue    // what is in the box that is upvalue d = a
	opGlobal        // a = the global k
	opSetGlobal     // the global k = a
	opField         // a = b[k], for a string k
	opMethod        // a, a+1 = b[k], b
	opSetField      // b[k] = a
	opIndex         // a = b[c]
	opSetIndex      // b[c] = a
	opItem          // a = b[k], where k is d+1
	opSetItem       // b[k] = a, where k is d+1
	opHold          // a = what must later be stored in b[c] to store a as it is now
	opHoldField     // the same for b[k]
	opNewTable      // a = a table with room for d items and k entries
	opSetItems      // the d values after table a are its items from index k on
	opClosure       // a = a closure of inner function d
	opVarargs       // d registers from a = ...
	opArgumentTable // a = {n = select("#", ...), ...}

	opAdd // a = b + c, and likewise
	opSubtract
	opMultiply
	opDivide
	opModulo
	opPower
	opAddK // a = b + k, or with flag k + b; and likewise
	opSubtractK
	opMultiplyK
	opDivideK
	opModuloK
	opNegate // a = -b
	opNot    // a = not b
	opLength // a = #b
	opConcat // a = the d values from b, joined

	opJump
	opLoop        // a jump that may go back, and so checks the budget
	opTest        // test a
	opEqual       // test a == b
	opEqualK      // test a == k, for a k that is no number
	opEqualNumber // test a == k
	opLess        // test a < b
	opLessEqual   // test a <= b
	opLessK       // test a < k, for a number k; and likewise
	opLessEqualK
	opGreaterK
	opGreaterEqualK

	opForPrepare // check counter a, limit a+1 and step a+2; take one step back, and jump
	opForUp      // opFor, for a step that is known to be above 0
	opFor        // step; if within the limit, a+3 = a and jump
	opIterate    // d values from a+3 = a(a+1, a+2); an opIterated follows
	opIterated   // if a+3 is not nil, a+2 = a+3 and jump

	opCall      // d values from a = a(the values after it and before b); with flag, up to the top
	opTailCall  // the same, in place of this call; an opReturn of many follows
	opReturn    // return d values from a
	opReturnOne // return a
)

func (r register) plus(n int) register { return r + register(n)*oneRegister }
func (r register) index() int          { return int(r / oneRegister) }

// writesA reports whether the instruction puts its result in register a.
func (i *instruction) writesA() bool {
	switch i.op {
	case opSetBox, opSetUpvalue, opSetGlobal, opSetField, opSetIndex, opSetItem, opSetItems, opStart:
		return false
	}
	return !i.isJump()
}

func (i *instruction) isCopy() bool { return i.op == opMove || i.op == opUnbox || i.op == opSetBox }

func (i *instruction) isJump() bool { return i.op >= opJump && i.op <= opIterated && i.op != opIterate }

func (i *instruction) isCall() bool { return i.op == opCall || i.op == opTailCall || i.op == opIterate }
