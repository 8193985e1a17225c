package syntax

// scopes resolves the names of variables and labels.
type scopes struct {
	visible  map[string]*Variable
	declared []*Variable // those in scope, oldest first
	scope    *scope
}

type scope struct {
	outer      *scope
	isFunction bool
	inLoop     bool
	variables  int // how many were in scope before it
	labels     map[string]*Label
	gotos      []pendingGoto
}

// A pendingGoto has yet to find its label.
type pendingGoto struct {
	jump            *Goto
	name            string
	line, variables int
}

func (s *scopes) openScope() {
	s.scope = &scope{outer: s.scope, inLoop: s.scope.inLoop, variables: len(s.declared)}
}

func (s *scopes) openLoop() {
	s.openScope()
	s.scope.inLoop = true
}

func (s *scopes) openFunction() {
	s.scope = &scope{outer: s.scope, isFunction: true, variables: len(s.declared)}
}

func (s *scopes) closeScope() {
	closing := s.scope
	for _, g := range closing.gotos {
		s.resolveGoto(g)
	}
	for i := len(s.declared) - 1; i >= closing.variables; i-- {
		s.visible[s.declared[i].Name] = s.declared[i].shadowed
	}
	s.declared, s.scope = s.declared[:closing.variables], closing.outer
}

// resolveGoto finds g's label in the scope that is closing, or passes g outwards.
func (s *scopes) resolveGoto(g pendingGoto) {
	switch label := s.scope.labels[g.name]; {
	case label == nil && s.scope.isFunction:
		Fail(g.line, "no visible label '%s' for goto", g.name)
	case label == nil:
		g.variables = s.scope.variables
		s.scope.outer.gotos = append(s.scope.outer.gotos, g)
	case label.variables > g.variables:
		Fail(g.line, "goto %s jumps into the scope of local '%s'", g.name, s.declared[g.variables].Name)
	default:
		g.jump.Label = label
	}
}

func (s *scopes) addGoto(name string, line int) *Goto {
	jump := &Goto{}
	s.scope.gotos = append(s.scope.gotos, pendingGoto{jump, name, line, len(s.declared)})
	return jump
}

func (s *scopes) addLabel(name string, line int) *Label {
	if old := s.scope.labels[name]; old != nil {
		Fail(line, "label '%s' is already defined at line %d", name, old.line)
	}
	if s.scope.labels == nil {
		s.scope.labels = map[string]*Label{}
	}
	label := &Label{Name: name, line: line, variables: len(s.declared)}
	s.scope.labels[name] = label
	return label
}

// freeLastLabels puts the labels that end a block outside the scope of its locals.
func (s *scopes) freeLastLabels(body []Stmt) {
	for i := len(body) - 1; i >= 0; i-- {
		label, ok := body[i].Action.(*Label)
		if !ok {
			return
		}
		label.variables = s.scope.variables
	}
}

func (p *parser) declare(name string) *Variable {
	v := &Variable{Name: name, Owner: p.function, shadowed: p.visible[name]}
	p.visible[name] = v
	p.declared = append(p.declared, v)
	return v
}

func (p *parser) declareAll(names []string) (variables []*Variable) {
	for _, name := range names {
		variables = append(variables, p.declare(name))
	}
	return variables
}

// variable reads a name, and returns the local or the global that it means.
func (p *parser) variable() Expr {
	name := p.name()
	v := p.visible[name]
	if v == nil {
		return &Global{name, p.previous.line}
	}
	v.Used = true
	v.Captured = v.Captured || v.Owner != p.function
	return v
}
