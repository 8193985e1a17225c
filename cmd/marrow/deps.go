package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/internal/text"
)

type graph struct {
	Assets     []string    `json:"assets"`
	References []reference `json:"references"`
	Problems   []problem   `json:"problems"`
}

type reference struct {
	From   string `json:"from"`
	To     string `json:"to"`
	Soft   bool   `json:"soft"`
	Prefab bool   `json:"prefab"` // From has an instance of To
	Broken bool   `json:"broken"`
}

func (t *tool) deps() *cobra.Command {
	var flags storeFlags
	var dot, referrers, direct bool
	command := &cobra.Command{
		Use:   "deps CONTENT [/ASSET...]",
		Short: "Show which assets refer to which",
		Long: `Deps lists the references and prefabs that lead from some assets, or from all,
and on from there. It exits with 1 if one of them leads to no usable asset.`,
		Example: `  marrow deps Content /Maps/Start
  marrow deps Content /Items/Sword --referrers --direct
  marrow deps Content --dot | dot -Tsvg > assets.svg`,
		Args: takes(1, -1),
		RunE: func(_ *cobra.Command, args []string) error {
			if dot && t.json {
				return usagef("give --dot or --json, not both")
			}
			registry, err := t.scan(&flags, args[0])
			if err != nil {
				return err
			}
			g := &graph{Assets: []string{}, References: []reference{}, Problems: []problem{}}
			if err := g.start(registry, args[1:], referrers); err != nil {
				return err
			}
			g.follow(registry, referrers, direct)
			switch {
			case t.json:
				err = t.printJSON(g)
			case dot:
				t.printDOT(g)
			default:
				t.printReferences(g)
			}
			return t.conclude(err, g.Problems)
		},
	}
	flags.addTo(command)
	command.Flags().BoolVar(&dot, "dot", false, "print a graph for Graphviz; soft references are dashed, prefabs have a diamond, and broken ones red")
	command.Flags().BoolVar(&referrers, "referrers", false, "follow references backwards, to what uses the assets")
	command.Flags().BoolVar(&direct, "direct", false, "go one step only")
	return command
}

func (g *graph) start(registry *asset.Registry, typed []string, backwards bool) error {
	if len(typed) == 0 {
		for _, info := range registry.List("/") {
			g.Assets = append(g.Assets, info.Path)
		}
		g.Problems = problemsIn(registry, "/")
	}
	for _, path := range typed {
		path = assetPath(path)
		switch info, err := registry.Find(path); {
		case err == nil:
			g.Assets = append(g.Assets, info.Path)
		case backwards && len(registry.Referrers(path)) > 0:
			g.Assets = append(g.Assets, path) // people ask what still uses an asset that is gone
		default:
			return err
		}
	}
	slices.Sort(g.Assets)
	g.Assets = slices.Compact(g.Assets)
	return nil
}

// follow adds the references of the graph's assets, and unless direct is set those of the assets that they lead to.
func (g *graph) follow(registry *asset.Registry, backwards, direct bool) {
	seen, starts := map[string]bool{}, len(g.Assets)
	for _, path := range g.Assets {
		seen[path] = true
	}
	for i := 0; i < len(g.Assets) && (i < starts || !direct); i++ {
		for _, r := range referencesOf(registry, g.Assets[i], backwards) {
			if _, err := registry.Find(r.To); err != nil {
				r.Broken = true
				g.Problems = append(g.Problems, problem{r.From, fmt.Sprintf("%s refers to %s: %v", text.Safe(r.From), text.Safe(r.To), cmp.Or(errors.Unwrap(err), err))})
			}
			g.References = append(g.References, r)
			for _, path := range []string{r.From, r.To} {
				if !seen[path] {
					seen[path] = true
					g.Assets = append(g.Assets, path)
				}
			}
		}
	}
	slices.Sort(g.Assets)
	slices.SortFunc(g.References, func(a, b reference) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To)) })
}

// referencesOf returns the references from path, or backwards those to it. One that is both hard and soft is hard.
func referencesOf(registry *asset.Registry, path string, backwards bool) (references []reference) {
	add := func(from *asset.Info, to string) {
		_, isHard := slices.BinarySearch(from.Hard, to)
		_, isPrefab := slices.BinarySearch(from.Prefabs, to)
		references = append(references, reference{From: from.Path, To: to, Soft: !isHard, Prefab: isPrefab})
	}
	if backwards {
		for _, referrer := range registry.Referrers(path) {
			if from, _ := registry.Find(referrer); from != nil {
				add(from, path)
			}
		}
	} else if from, _ := registry.Find(path); from != nil {
		for _, to := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(from.Hard, from.Soft)))) {
			add(from, to)
		}
	}
	return references
}

func (t *tool) printReferences(g *graph) {
	for _, r := range g.References {
		t.printf("%s -> %s", r.From, r.To)
		if r.Soft {
			t.printf(" (soft)")
		}
		if r.Prefab {
			t.printf(" (prefab)")
		}
		if r.Broken {
			t.printf(" (broken)")
		}
		t.printf("\n")
	}
}

var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func (t *tool) printDOT(g *graph) {
	quote := func(path string) string { return `"` + dotEscaper.Replace(text.Safe(path)) + `"` }
	t.printf("digraph assets {\n  rankdir=LR;\n  node [shape=box];\n")
	for _, path := range g.Assets {
		t.printf("  %s;\n", quote(path))
	}
	for _, r := range g.References {
		t.printf("  %s -> %s", quote(r.From), quote(r.To))
		if r.Soft {
			t.printf(" [style=dashed]")
		}
		if r.Prefab {
			t.printf(" [arrowhead=diamond]")
		}
		if r.Broken {
			t.printf(" [color=red]")
		}
		t.printf(";\n")
	}
	t.printf("}\n")
}
