package asset

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/text"
)

// loopError names a loop, in which each asset has an instance of the next, and the last of the first.
func loopError(loop []string) error {
	const mostShown = 32
	shown := strings.Join(loop[:min(mostShown, len(loop))], " > ")
	if len(loop) > mostShown {
		shown += " > …"
	}
	return fmt.Errorf("%w: %s", codec.ErrLoop, text.Safe(shown+" > "+loop[0]))
}

// findLoops takes the prefabs of some assets, and returns an error for one asset of each loop among them.
func findLoops(prefabs map[string][]string) map[string]error {
	loops := map[string]error{}
	done := map[string]bool{}
	var chain []string
	onChain := map[string]int{} // the index in chain
	var visit func(path string)
	visit = func(path string) {
		if start, isLoop := onChain[path]; isLoop && loops[path] == nil {
			loops[path] = loopError(chain[start:])
		}
		if done[path] {
			return
		}
		done[path] = true
		onChain[path] = len(chain)
		chain = append(chain, path)
		for _, inner := range prefabs[path] {
			visit(inner)
		}
		chain = chain[:len(chain)-1]
		delete(onChain, path)
	}
	for _, path := range slices.Sorted(maps.Keys(prefabs)) {
		visit(path)
	}
	return loops
}
