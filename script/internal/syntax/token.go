package syntax

// A Token is a kind of word or symbol. The exported ones are the operators.
type Token uint8

// The tokens. Keywords come first, then symbols, each in the order of spellings.
const (
	And Token = iota
	Or
	Not
	tBreak
	tDo
	tElse
	tElseif
	tEnd
	tFalse
	tFor
	tFunction
	tIf
	tIn
	tLocal
	tNil
	tRepeat
	tReturn
	tThen
	tTrue
	tUntil
	tWhile

	Plus
	Minus
	Times
	Divide
	Modulo
	Power
	Length
	Concat
	Equal
	NotEqual
	Less
	LessEqual
	Greater
	GreaterEqual
	tAssign
	tOpenParen
	tCloseParen
	tOpenBrace
	tCloseBrace
	tOpenBracket
	tCloseBracket
	tSemicolon
	tColon
	tLabel
	tComma
	tDot
	tDots

	tName
	tNumber
	tString
	tEOF
)

var spellings = [tName]string{
	"and", "or", "not", "break", "do", "else", "elseif", "end", "false", "for", "function",
	"if", "in", "local", "nil", "repeat", "return", "then", "true", "until", "while",
	"+", "-", "*", "/", "%", "^", "#", "..", "==", "~=", "<", "<=", ">", ">=",
	"=", "(", ")", "{", "}", "[", "]", ";", ":", "::", ",", ".", "...",
}

var bySpelling = func() map[string]Token {
	tokens := map[string]Token{}
	for token, spelling := range spellings {
		tokens[spelling] = Token(token)
	}
	return tokens
}()

// IsComparison reports whether t is one of == ~= < <= > >=.
func (t Token) IsComparison() bool { return t >= Equal && t <= GreaterEqual }

// IsArithmetic reports whether t is one of + - * / % ^.
func (t Token) IsArithmetic() bool { return t >= Plus && t <= Power }

// IsLogical reports whether t is "and" or "or".
func (t Token) IsLogical() bool { return t == And || t == Or }

func (t Token) endsBlock() bool {
	return t == tEnd || t == tElse || t == tElseif || t == tUntil || t == tEOF
}

const unaryPriority = 8

// priorities says how tightly a binary operator binds on each side. Other tokens have zero.
var priorities = [tEOF + 1]struct{ left, right int }{
	Or: {1, 1}, And: {2, 2},
	Equal: {3, 3}, NotEqual: {3, 3}, Less: {3, 3}, LessEqual: {3, 3}, Greater: {3, 3}, GreaterEqual: {3, 3},
	Concat: {5, 4}, Plus: {6, 6}, Minus: {6, 6}, Times: {7, 7}, Divide: {7, 7}, Modulo: {7, 7}, Power: {10, 9},
}
