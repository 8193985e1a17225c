package lua

import "math"

func (s *State) mathLibrary() Library {
	functions := Library{
		"random": s.randomNumber,
		"randomseed": func(t *Thread) int {
			s.seed(uint64(int64(t.CheckNumber(1))))
			return 0
		},
		"max":   extreme(func(x, best float64) bool { return x > best }),
		"min":   extreme(func(x, best float64) bool { return x < best }),
		"ldexp": func(t *Thread) int { return t.Return(Number(math.Ldexp(t.CheckNumber(1), t.checkInt(2)))) },
		"frexp": func(t *Thread) int {
			fraction, exponent := math.Frexp(t.CheckNumber(1))
			return t.Return(Number(fraction), Int(exponent))
		},
		"modf": func(t *Thread) int {
			whole, fraction := math.Modf(t.CheckNumber(1))
			if math.IsInf(whole, 0) {
				fraction = 0
			}
			return t.Return(Number(whole), Number(fraction))
		},
	}
	for name, f := range map[string]func(float64) float64{
		"abs": math.Abs, "ceil": math.Ceil, "floor": math.Floor, "sqrt": math.Sqrt,
		"exp": math.Exp, "log": math.Log, "log10": math.Log10,
		"sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "asin": math.Asin, "acos": math.Acos, "atan": math.Atan,
		"sinh": math.Sinh, "cosh": math.Cosh, "tanh": math.Tanh,
		"deg": func(x float64) float64 { return x * 180 / math.Pi },
		"rad": func(x float64) float64 { return x * math.Pi / 180 },
	} {
		functions[name] = func(t *Thread) int { return t.Return(Number(f(t.CheckNumber(1)))) }
	}
	for name, f := range map[string]func(x, y float64) float64{"atan2": math.Atan2, "fmod": math.Mod, "mod": math.Mod, "pow": math.Pow} {
		functions[name] = func(t *Thread) int { return t.Return(Number(f(t.CheckNumber(1), t.CheckNumber(2)))) }
	}
	return functions
}

// completeMath adds the constants, and marks the functions that the loop knows.
func (s *State) completeMath(module *Table) {
	s.Set(module, s.Constant("pi"), Number(math.Pi))
	s.Set(module, s.Constant("huge"), Number(math.Inf(1)))
	for name, known := range map[string]shortcut{
		"floor": shortcutFloor, "sqrt": shortcutSqrt, "abs": shortcutAbs, "min": shortcutMin, "max": shortcutMax,
	} {
		module.Get(String(name)).native().shortcut = known
	}
}

func extreme(beats func(x, best float64) bool) Func {
	return func(t *Thread) int {
		best := t.CheckNumber(1)
		for n := 2; n <= t.ArgCount(); n++ {
			if x := t.CheckNumber(n); beats(x, best) {
				best = x
			}
		}
		return t.Return(Number(best))
	}
}

func (s *State) randomNumber(t *Thread) int {
	if t.ArgCount() == 0 {
		return t.Return(Number(s.random.Float64()))
	}
	low, high := int64(1), int64(t.CheckNumber(1))
	if t.ArgCount() > 1 {
		low, high = high, int64(t.CheckNumber(2))
	}
	if low > high || high-low+1 <= 0 {
		t.ArgError(t.ArgCount(), "interval is empty")
	}
	return t.Return(Number(float64(low + s.random.Int64N(high-low+1))))
}
