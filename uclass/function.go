package uclass

import "github.com/marrow/marrow/internal/core"

// Functions makes these methods callable by name and from Lua. Subclasses
// inherit them, and may override them.
func Functions(methods ...string) Option {
	return Option{func(spec *core.Spec) { spec.Functions = append(spec.Functions, methods...) }}
}
