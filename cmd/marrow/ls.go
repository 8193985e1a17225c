package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/internal/text"
)

type listing struct {
	Assets   []listedAsset `json:"assets"`
	Problems []problem     `json:"problems"`
	hint     string
}

type listedAsset struct {
	Path      string   `json:"path"`
	File      string   `json:"file"`
	Class     string   `json:"class"`
	Objects   int      `json:"objects"`
	BodyBytes int64    `json:"bodyBytes"`
	SavedBy   string   `json:"savedBy"`
	Hard      []string `json:"hard"`
	Soft      []string `json:"soft"`
	Prefabs   []string `json:"prefabs"`
}

type problem struct {
	Path  string `json:"path"`
	Error string `json:"error"`
}

func (t *tool) ls() *cobra.Command {
	var flags storeFlags
	var class string
	command := &cobra.Command{
		Use:   "ls [CONTENT [/FOLDER]]",
		Short: "List the assets of a folder or a zip",
		Long: `Ls lists the assets of a content folder or a zip, from their headers alone.
Those that are too new, damaged or badly named are reported apart, and then it exits with 1.`,
		Example: `  marrow ls Content
  marrow ls Content /Items --class game.Weapon
  marrow ls game.zip --json`,
		Args: takes(0, 2),
		RunE: func(_ *cobra.Command, args []string) error {
			content, folder := ".", "/"
			if len(args) > 0 {
				content = args[0]
			}
			if len(args) > 1 {
				folder = assetPath(args[1])
			}
			registry, err := t.scan(&flags, content)
			if err != nil {
				return err
			}
			result, err := list(registry, folder, class)
			if err != nil {
				return about(content, err)
			}
			if t.json {
				err = t.printJSON(result)
			} else {
				err = t.printListing(result)
			}
			return t.conclude(err, result.Problems)
		},
	}
	flags.addTo(command)
	command.Flags().StringVar(&class, "class", "", "list only assets of the class with this `name`, or of one derived from it")
	return command
}

func list(registry *asset.Registry, folder, class string) (listing, error) {
	result := listing{Assets: []listedAsset{}, Problems: problemsIn(registry, folder)}
	inFolder := registry.List(folder)
	if folder != "/" && len(inFolder)+len(result.Problems) == 0 {
		return result, fmt.Errorf("there are no assets in %s", folder)
	}
	classes := map[string]bool{}
	for _, info := range inFolder {
		if class == "" || slices.Contains(info.BaseChain, class) {
			result.Assets = append(result.Assets, listedAsset{info.Path, info.File, info.Class, info.Objects, info.Size,
				describeEngine(info.Versions.SavedBy), orEmpty(info.Hard), orEmpty(info.Soft), orEmpty(info.Prefabs)})
		}
		for _, name := range info.BaseChain {
			classes[name] = true
		}
	}
	if hint := text.Suggest(class, slices.Collect(maps.Keys(classes))); hint != "" && !classes[class] {
		result.hint = "no asset is " + text.A(class) + hint
	}
	return result, nil
}

func problemsIn(registry *asset.Registry, folder string) []problem {
	problems := []problem{}
	for _, p := range registry.Problems() {
		if strings.HasPrefix(p.Path, strings.TrimSuffix(folder, "/")+"/") {
			problems = append(problems, problem{p.Path, p.Err.Error()})
		}
	}
	return problems
}

func (t *tool) printListing(result listing) error {
	w := tabwriter.NewWriter(t.stdout, 0, 0, 2, ' ', 0)
	safef(w, "PATH\tCLASS\tOBJECTS\tBYTES\tSAVED BY\n")
	for _, a := range result.Assets {
		safef(w, "%s\t%s\t%d\t%d\t%s\n", a.Path, a.Class, a.Objects, a.BodyBytes, a.SavedBy)
	}
	err := w.Flush()
	if result.hint != "" {
		t.warn(errors.New(result.hint))
	}
	return err
}

// conclude ends a command that has printed its result, with the problems that it met.
func (t *tool) conclude(err error, problems []problem) error {
	if err != nil {
		return err
	}
	for _, p := range problems {
		if !t.json {
			t.warn(errors.New(p.Error))
		}
	}
	return foundIf(len(problems) > 0)
}
