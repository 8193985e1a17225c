package asset

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/text"
)

// findLoops takes the prefabs of some assets, and returns an error for one asset of each loop among them.
func findLoops(prefabs map[string][]string) map[string]error {
	loops := map[string]error{}
	done := map[string]bool{}
	var chain []string
	onChain := map[string]int{} // the index in chain
	var visit func(path string)
	visit = func(path string) {
		if start, isLoop := onChain[path]; isLoop && loops[path] == nil {
			const mostShown = 32
			shown := strings.Join(chain[start:min(start+mostShown, len(chain))], " > ")
			if len(chain)-start > mostShown {
				shown += " > …"
			}
			loops[path] = fmt.Errorf("the prefab contains itself: %s", text.Safe(shown+" > "+path))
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
