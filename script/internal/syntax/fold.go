package syntax

import "math"

// Calculate applies an arithmetic operator.
func Calculate(op Token, x, y float64) float64 {
	switch op {
	case Plus:
		return x + y
	case Minus:
		return x - y
	case Times:
		return x * y
	case Divide:
		return x / y
	case Modulo:
		return x - float64(math.Floor(x/y)*y) // never fused, so every machine agrees
	}
	return math.Pow(x, y)
}

// unary and binary work out arithmetic on constants at once.

func unary(op Token, operand Expr, line int) Expr {
	if n, ok := operand.(Number); ok && op == Minus {
		return -n
	}
	return &Unary{op, operand, line}
}

func binary(op Token, left, right Expr, line int) Expr {
	x, leftIsNumber := left.(Number)
	y, rightIsNumber := right.(Number)
	if leftIsNumber && rightIsNumber && op.IsArithmetic() {
		return Number(Calculate(op, float64(x), float64(y)))
	}
	return &Binary{op, left, right, line}
}
