package main

import (
	"github.com/spf13/cobra"

	"github.com/marrow/marrow/cmd/marrow/internal/document"
)

func (t *tool) verify() *cobra.Command {
	return &cobra.Command{
		Use:   "verify PATH...",
		Short: "Check files for damage",
		Long: `Verify checks the checksums, the tables and every value of files, and of the
.marrow files in folders and zips. Of a text asset it checks the syntax, and
that each object has a name and an id of its own; properties and references
in it need the game's classes. For references between assets, and loops of prefabs,
see deps.

It exits with 1 if any file is damaged or can't be read.`,
		Example: `  marrow verify slot1.marrow
  marrow verify Content game.zip`,
		Args: takes(1, -1),
		RunE: func(_ *cobra.Command, paths []string) error {
			return t.checkEach(paths, ".marrow", "file", func(in input) error {
				if isText(in.name) {
					return checkText(in)
				}
				data, err := in.read(wholePackage)
				if err != nil {
					return err
				}
				_, err = document.Read(data, t.progress.report)
				return about(in.name, err)
			})
		},
	}
}

type verdict struct {
	File  string `json:"file"`
	OK    bool   `json:"ok"`
	Error string `json:"error,omitempty"`
}

// checkEach reports the inputs that fail a check. One failure hides no other.
func (t *tool) checkEach(paths []string, extension, noun string, check func(input) error) error {
	var verdicts []verdict
	failed := 0
	err := t.eachInput("checking", paths, extension, func(in input) {
		v := verdict{File: in.name, OK: true}
		if err := check(in); err != nil {
			v.OK, v.Error = false, err.Error()
			failed++
			if !t.json {
				t.printf("%s\n", v.Error)
			}
		}
		verdicts = append(verdicts, v)
	})
	if err != nil {
		return err
	}
	if !t.json {
		t.printf("%s checked, %d bad\n", count(len(verdicts), noun), failed)
	} else if err := t.printJSON(verdicts); err != nil {
		return err
	}
	return foundIf(failed > 0)
}
