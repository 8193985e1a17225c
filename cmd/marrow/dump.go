package main

import (
	"io"

	"github.com/spf13/cobra"
)

func (t *tool) dump() *cobra.Command {
	var out string
	command := &cobra.Command{
		Use:   "dump FILE",
		Short: "Print a file as JSON that pack turns back into the same bytes",
		Long: `Dump prints a file as JSON that pack turns back into the same bytes.
An object lists only the properties that differ from its class's defaults.

These two lines make git diff show packages as text:

  echo '*.marrow -text diff=marrow' >> .gitattributes
  git config diff.marrow.textconv "marrow dump"`,
		Example: `  marrow dump slot1.marrow
  marrow dump slot1.marrow -o slot1.json`,
		Args: takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := checkDistinct(args[0], out); err != nil {
				return err
			} else if hasExtension(out, ".marrow") {
				return usagef("%s is a package's name, and a dump is JSON; give -o another name", out)
			}
			doc, _, err := t.readDocument(args[0])
			if err != nil {
				return err
			}
			return t.writeTo(out, func(w io.Writer) error { return doc.Dump(w, t.progress.report) })
		},
	}
	command.Flags().StringVarP(&out, "output", "o", standard, "the `file` to write, or - for standard output")
	return command
}
