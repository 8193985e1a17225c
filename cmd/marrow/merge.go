package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/marrow/marrow/internal/atomicfile"
	"github.com/marrow/marrow/internal/content"
	"github.com/marrow/marrow/internal/textfile"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/internal/yamltree"
)

func (t *tool) merge() *cobra.Command {
	var out, name string
	var markSize int
	command := &cobra.Command{
		Use:   "merge BASE OURS THEIRS",
		Short: "Merge two edits of a text asset, as a git merge driver",
		Long: `Merge joins the changes that OURS and THEIRS made to BASE, object by object and
property by property, and writes the result over OURS. Comments are kept.

A conflict is marked at its place, as git marks one, and then it exits with 1.`,
		Example: `  echo '*.marrow.yaml merge=marrow' >> .gitattributes
  git config merge.marrow.driver 'marrow merge %O %A %B --marker-size %L --name %P'`,
		Args: takes(3, 3),
		RunE: func(_ *cobra.Command, args []string) error {
			if markSize < 1 || markSize > 1000 {
				return usagef("--marker-size is from 1 to 1000")
			}
			versions, err := readVersions(args, name)
			if err != nil {
				return err
			}
			merged, err := content.Merge(versions[0], versions[1], versions[2], markSize)
			if err != nil {
				// Git would leave ours in place, looking merged, so both go in whole.
				t.warn(err)
				merged = wholeConflict(versions[1].Data, versions[2].Data, markSize)
			}
			if err := t.writeTo(cmp.Or(out, args[1]), atomicfile.Bytes(merged.Data)); err != nil {
				return err
			}
			return t.concludeMerge(cmp.Or(name, out, args[1]), merged.Conflicts)
		},
	}
	command.Flags().StringVarP(&out, "output", "o", "", "the `file` to write, or - (default OURS)")
	command.Flags().StringVar(&name, "name", "", "the asset's `file` name, for messages")
	command.Flags().IntVar(&markSize, "marker-size", 7, "how many characters mark a conflict")
	return command
}

func readVersions(files []string, name string) ([]content.Version, error) {
	var versions []content.Version
	for i, side := range []string{"base", "ours", "theirs"} {
		data, err := onDisk(files[i]).read(wholeText)
		if err != nil {
			return nil, err
		}
		if _, err := wire.ReadHeader(bytes.NewReader(data)); err == nil {
			return nil, about(cmp.Or(name, files[i]), errors.New("it is binary, and only text assets can be merged"))
		}
		v := content.Version{Name: files[i], Data: data}
		if name != "" {
			v.Name = fmt.Sprintf("%s (%s)", name, side)
		}
		versions = append(versions, v)
	}
	return versions, nil
}

var wholeText = upTo(yamltree.MaxSize(wire.Limits{}))

func wholeConflict(ours, theirs []byte, markSize int) *content.Merged {
	lines := func(data []byte) string {
		data, _ = textfile.Decode(data)
		return strings.TrimSuffix(string(data), "\n")
	}
	mark := func(character string) string { return strings.Repeat(character, markSize) }
	marked := fmt.Sprintf("%s ours\n%s\n%s\n%s\n%s theirs\n", mark("<"), lines(ours), mark("="), lines(theirs), mark(">"))
	return &content.Merged{Data: []byte(marked), Conflicts: 1}
}

func (t *tool) concludeMerge(name string, conflicts int) error {
	if t.json {
		if err := t.printJSON(map[string]int{"conflicts": conflicts}); err != nil {
			return err
		}
	} else if conflicts > 0 {
		t.warn(about(name, errors.New(count(conflicts, "conflict"))))
	}
	return foundIf(conflicts > 0)
}
