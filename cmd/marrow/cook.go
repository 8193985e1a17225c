package main

import (
	"cmp"
	"errors"
	"os"
	"os/signal"

	"github.com/spf13/cobra"

	"github.com/marrow/marrow/asset"
)

func (t *tool) cook() *cobra.Command {
	var flags storeFlags
	var out, id string
	command := &cobra.Command{
		Use:   "cook CONTENT /ROOT... -o OUT",
		Short: "Make the folder or zip that ships",
		Long: `Cook writes the root assets, and all that their hard and soft references lead to,
compressed and with a manifest. A root may be a folder of assets, and / is everything.
The same content gives the same bytes.

If a reference is broken or too new, all such are listed, and OUT stays as it was.`,
		Example: `  marrow cook Content /Maps/Start /UI -o Cooked
  marrow cook Content / -o game.zip --config Config/DefaultEngine.ini --build-id 1.0.3`,
		Args: takes(2, -1),
		RunE: func(command *cobra.Command, args []string) error {
			if out == "" {
				return usagef("name the folder or zip to write with -o")
			}
			store, done, err := flags.open(args[0])
			if err != nil {
				return err
			}
			defer done()
			opts := asset.CookOptions{BuildID: cmp.Or(id, flags.program.Build.BuildID), Progress: t.progress.stage("cooking")}
			for _, root := range args[1:] {
				opts.Roots = append(opts.Roots, assetPath(root))
			}
			// An interrupted cook removes what it has written so far.
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt)
			defer stop()
			cooked, err := store.Cook(ctx, out, opts)
			if err != nil {
				return err
			}
			return t.printCooked(out, cooked)
		},
	}
	flags.addTo(command)
	command.Flags().StringVarP(&out, "output", "o", "", "the `folder` to write, or a file that ends in .zip")
	command.Flags().StringVar(&id, "build-id", "", "the `ID` for the manifest (default Build.version's BuildId, or else a hash of the content)")
	return command
}

func (t *tool) printCooked(out string, cooked *asset.Cooked) error {
	if t.json {
		return t.printJSON(struct {
			Output   string   `json:"output"`
			BuildID  string   `json:"buildId"`
			Bytes    int64    `json:"bytes"`
			Assets   []string `json:"assets"`
			Warnings []string `json:"warnings"`
		}{out, cooked.BuildID, cooked.Size, cooked.Assets, orEmpty(cooked.Warnings)})
	}
	for _, warning := range cooked.Warnings {
		t.warn(errors.New("warning: " + warning))
	}
	t.printf("%s: %s, %d bytes, build ID %s\n", out, count(len(cooked.Assets), "asset"), cooked.Size, cooked.BuildID)
	return nil
}
