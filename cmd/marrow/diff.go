package main

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/marrow/marrow/cmd/marrow/internal/document"
)

// maxShown is how many characters of a value a line has room for.
const maxShown = 200

func (t *tool) diff() *cobra.Command {
	var quiet bool
	command := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "List what differs between two files, by object and property",
		Long: `Diff lists what was added (+), removed (-) and changed (~) between two files.
Objects are matched by path, or by how they are reached, never by their place
in the file. Long values are cut short, except with --json.

It exits with 1 if there is a difference.`,
		Example: `  marrow diff yesterday.marrow today.marrow
  git show HEAD:Content/Maps/Start.marrow | marrow diff - Content/Maps/Start.marrow`,
		Args: takes(2, 2),
		RunE: func(_ *cobra.Command, args []string) error {
			if args[0] == standard && args[1] == standard {
				return usagef("only one of the two files can be standard input")
			}
			old, _, err := t.readDocument(args[0])
			if err != nil {
				return err
			}
			new, _, err := t.readDocument(args[1])
			if err != nil {
				return err
			}
			if quiet {
				return document.Diff(old, new, t.progress.report, func(document.Change) error { return errFound })
			}
			return t.printDiff(old, new)
		},
	}
	command.Flags().BoolVarP(&quiet, "quiet", "q", false, "print nothing; only the exit code tells")
	return command
}

// printDiff prints each change as it is found, since there may be millions.
func (t *tool) printDiff(old, new *document.Document) error {
	differs := false
	separator := "[\n"
	err := document.Diff(old, new, t.progress.report, func(c document.Change) error {
		differs = true
		if !t.json {
			t.printChange(c)
			return nil
		}
		line, err := json.Marshal(c)
		fmt.Fprintf(t.stdout, "%s  %s", separator, safeJSON(line))
		separator = ",\n"
		return err
	})
	switch {
	case err != nil:
		return err
	case t.json && differs:
		t.printf("\n]\n")
	case t.json:
		t.printf("[]\n")
	}
	return foundIf(differs)
}

func (t *tool) printChange(c document.Change) {
	var place string
	switch {
	case c.Class == "":
		place = "header " + c.Property
	case c.Object == "":
		place = "class " + c.Class + "." + c.Property
	case c.Property == "":
		place = c.Object + " (" + c.Class + ")"
	default:
		place = c.Object + "." + c.Property
	}
	switch {
	case c.Old == nil:
		t.printf("+ %s: %s\n", place, shorten(c.New))
	case c.New == nil:
		t.printf("- %s: %s\n", place, shorten(c.Old))
	default:
		t.printf("~ %s: %s -> %s\n", place, shorten(c.Old), shorten(c.New))
	}
}

func shorten(value []byte) string {
	shown := fmt.Sprintf("%.*s", maxShown, value)
	if len(shown) < len(value) {
		shown += "…"
	}
	return shown
}
