package syntax

// A Variable is one declaration of a local or a parameter.
type Variable struct {
	Name     string
	Owner    *Function
	Used     bool
	Captured bool // an inner function uses it
	Assigned bool // after its declaration

	shadowed *Variable // what the name meant before
}

// An Expr is an expression. A use of a local is its *Variable.
type Expr interface{ isExpr() }

// The expressions.
type (
	Nil    struct{}
	Bool   bool
	Number float64
	String string
	// Dots is "...".
	Dots struct{}
	// Single is a Call or Dots in parentheses, which gives one value.
	Single struct{ Expr }

	Global struct {
		Name string
		Line int
	}
	Index struct {
		Object, Key Expr
		Line        int
	}
	Call struct {
		Callee Expr   // the receiver, if there is a Method
		Method string // after a colon
		Args   []Expr
		Line   int
	}
	Unary struct {
		Op      Token
		Operand Expr
		Line    int
	}
	Binary struct {
		Op          Token
		Left, Right Expr
		Line        int
	}
	Table struct {
		Fields []Field
		Line   int
	}
	Function struct {
		Name           string // as declared, such as "Goblin:Act"; may be empty
		Params         []*Variable
		Variadic       bool
		UsesDots       bool
		Arg            *Variable // Lua 5.0's table of extra arguments, in a variadic function
		Body           []Stmt
		Line, LastLine int // Line is 0 for a whole chunk
	}
)

// A Field is an entry of a table constructor. An item of its list has no Key.
type Field struct {
	Key, Value Expr
	Line       int
}

func (*Variable) isExpr() {}
func (Nil) isExpr()       {}
func (Bool) isExpr()      {}
func (Number) isExpr()    {}
func (String) isExpr()    {}
func (Dots) isExpr()      {}
func (*Global) isExpr()   {}
func (*Index) isExpr()    {}
func (*Call) isExpr()     {}
func (*Unary) isExpr()    {}
func (*Binary) isExpr()   {}
func (*Table) isExpr()    {}
func (*Function) isExpr() {}

// IsMultiple reports whether e gives any number of values at the end of a list.
func IsMultiple(e Expr) bool {
	switch e.(type) {
	case *Call, Dots:
		return true
	}
	return false
}

// A Stmt is a statement, and the line where it starts.
type Stmt struct {
	Action Action
	Line   int
}

// An Action is what a statement does. A *Call is one too.
type Action interface{ isAction() }

// The actions.
type (
	Local struct {
		Variables []*Variable
		Values    []Expr
	}
	LocalFunction struct {
		Variable *Variable
		Function *Function
	}
	Assign struct{ Targets, Values []Expr }
	Do     struct{ Body []Stmt }
	If     struct {
		Branches []Branch
		Else     []Stmt
	}
	While      Branch
	Repeat     Branch
	NumericFor struct {
		Variable           *Variable
		Start, Limit, Step Expr
		Body               []Stmt
	}
	GenericFor struct {
		Variables []*Variable
		Values    []Expr
		Body      []Stmt
	}
	Return struct{ Values []Expr }
	Break  struct{}
	Goto   struct{ Label *Label }
	Label  struct {
		Name string

		line, variables int // how many variables are in scope there
	}
)

// A Branch is a condition and the statements that depend on it.
type Branch struct {
	Condition Expr
	Body      []Stmt
}

func (*Call) isAction()          {}
func (*Local) isAction()         {}
func (*LocalFunction) isAction() {}
func (*Assign) isAction()        {}
func (*Do) isAction()            {}
func (*If) isAction()            {}
func (*While) isAction()         {}
func (*Repeat) isAction()        {}
func (*NumericFor) isAction()    {}
func (*GenericFor) isAction()    {}
func (*Return) isAction()        {}
func (Break) isAction()          {}
func (*Goto) isAction()          {}
func (*Label) isAction()         {}
