package main

import (
	"math"

	"github.com/spf13/cobra"

	"github.com/marrow/marrow/cmd/marrow/internal/document"
)

// maxDumpSize leaves room for the text of the largest package.
const maxDumpSize = min(16<<30, math.MaxInt/2)

func (t *tool) pack() *cobra.Command {
	var out string
	command := &cobra.Command{
		Use:   "pack JSON -o FILE",
		Short: "Turn a dump, edited or not, back into a file",
		Long: `Pack turns what dump printed back into a file: the same bytes, unless it was edited.
A mistake is reported with its line and cause, and then nothing is written.`,
		Example: `  marrow pack slot1.json -o slot1.marrow
  marrow dump a.marrow | sed 's/"Gold": 5/"Gold": 500/' | marrow pack - -o a.marrow`,
		Args: takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			switch {
			case out == "":
				return usagef("name the file to write with -o")
			case t.json && out == standard:
				return usagef("--json and -o - both want standard output")
			case out == standard && t.toTerminal:
				return usagef("a package is not text for a terminal; redirect standard output, or give -o a file")
			}
			if err := checkDistinct(args[0], out); err != nil {
				return err
			}
			source, err := t.readNamed(args[0], upTo(maxDumpSize))
			if err != nil {
				return err
			}
			file, err := document.Pack(source, t.progress.report)
			if err != nil {
				return about(args[0], err)
			}
			if err := t.writeTo(out, writeAll(file)); err != nil || !t.json {
				return err
			}
			return t.printJSON(struct {
				File  string `json:"file"`
				Bytes int    `json:"bytes"`
			}{out, len(file)})
		},
	}
	command.Flags().StringVarP(&out, "output", "o", "", "the `file` to write, or - for standard output")
	return command
}
