package luavm

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/marrow/marrow/internal/textfile"
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"
)

// Compile turns source into a function. Every loader goes through it. Errors
// are of type *Error.
func (s *State) Compile(name, source string) (fn *lua.LFunction, err error) {
	fail := func(line int, message string) error {
		return plainError(fmt.Sprintf("%s:%d: %s", name, line, message))
	}
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case *lua.CompileError:
			err = fail(thrown.Line, thrown.Message)
		default:
			err = fail(1, fmt.Sprint("cannot compile: ", thrown))
		}
	}()
	decoded, err := textfile.Decode([]byte(source))
	if err != nil {
		return nil, fail(1, err.Error())
	}
	source = string(decoded)
	chunk, err := parse.Parse(strings.NewReader(source), name)
	if e, ok := errors.AsType[*parse.Error](err); ok {
		if e.Pos.Line == parse.EOF {
			return nil, fail(strings.Count(strings.TrimRight(source, "\r\n"), "\n")+1, e.Message+" at the end of the file")
		}
		return nil, fail(e.Pos.Line, fmt.Sprintf("%s near %q", e.Message, e.Token))
	} else if err != nil {
		return nil, fail(1, err.Error())
	}
	top := &scope{}
	top.block(chunk)
	proto, err := lua.Compile(chunk, name)
	if err != nil {
		panic(err)
	}
	top.annotate(proto)
	return s.main.L.NewFunctionFromProto(proto), nil
}

// annotate reuses the compiler's table of locals, whose ends are wrong and which
// only the debug library reads. EndPc now packs a local's register and the last
// line of its scope. A last entry with -1 there is the function's own name.
func (sc *scope) annotate(proto *lua.FunctionProto) {
	if len(sc.locals) != len(proto.DbgLocals) || len(sc.functions) != len(proto.FunctionPrototypes) {
		proto.DbgLocals = nil
		return
	}
	for i, local := range sc.locals {
		proto.DbgLocals[i].EndPc = local.register | local.lastLine<<8
	}
	if sc.name != "" {
		proto.DbgLocals = append(proto.DbgLocals, &lua.DbgLocalInfo{Name: sc.name, EndPc: -1})
	}
	for i, inner := range sc.functions {
		inner.annotate(proto.FunctionPrototypes[i])
	}
}

// localName returns the name of the local in a register at pc, or "".
func localName(proto *lua.FunctionProto, register, pc int) (name string) {
	for _, local := range proto.DbgLocals {
		if local.EndPc >= 0 && local.EndPc&0xff == register && local.StartPc <= pc {
			if name = local.Name; name[0] == '(' || proto.DbgSourcePositions[pc] > local.EndPc>>8 {
				name = ""
			}
		}
	}
	return name
}

// storesAfter counts the stores of a multiple assignment that follow the one
// from register at pc. It is 0 for any other store.
func storesAfter(proto *lua.FunctionProto, register, pc int) int {
	n := max(valueNumber(proto, register, pc), 0)
	// A name may be left from a scope that has ended, so the code must agree.
	for left, next := n, pc+1; left > 0; next++ {
		switch inst := instruction(proto.Code[next]); {
		case inst.op() == lua.OP_LOADK || inst.op() == lua.OP_SETGLOBAL || inst.op() == lua.OP_SETUPVAL:
		case inst.stored() == register-1 && valueNumber(proto, register-1, pc) == left-1:
			left, register = left-1, register-1
		default:
			return 0
		}
	}
	return n
}

// valueNumber returns which value of an assignment a register was last declared for, or -1.
func valueNumber(proto *lua.FunctionProto, register, pc int) int {
	for _, local := range slices.Backward(proto.DbgLocals) {
		if local.EndPc >= 0 && local.EndPc&0xff == register && local.StartPc <= pc {
			if number, ok := strings.CutPrefix(local.Name, valuePrefix); ok {
				n, _ := strconv.Atoi(strings.TrimSuffix(number, ")"))
				return n
			}
			break
		}
	}
	return -1
}

func functionName(proto *lua.FunctionProto) string {
	if n := len(proto.DbgLocals); n > 0 && proto.DbgLocals[n-1].EndPc < 0 {
		return proto.DbgLocals[n-1].Name
	}
	return ""
}
