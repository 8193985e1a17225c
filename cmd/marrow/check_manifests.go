package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/marrow/marrow/versioning"
)

func (t *tool) checkManifests() *cobra.Command {
	var id, buildFile string
	command := &cobra.Command{
		Use:   "check-manifests PATH...",
		Short: "Find content that was made for another build",
		Long: `Check-manifests compares .modules manifests, and those in folders and zips, with a
build ID: the one given, or else the BuildId that Build.version pins.

It exits with 1 if any is stale or can't be read.`,
		Example: `  marrow check-manifests game.zip Mods --build-id 35576357
  marrow check-manifests Cooked/Content.modules`,
		Args: takes(1, -1),
		RunE: func(_ *cobra.Command, paths []string) error {
			if id == "" {
				build, err := projectBuild(buildFile)
				if err != nil {
					return err
				}
				id = build.BuildID
				if id == "" {
					return usagef("there is no build ID to check against; give --build-id, or a BuildId in %s", cmp.Or(buildFile, defaultBuildFile))
				}
			}
			return t.checkEach(paths, ".modules", "manifest", func(in input) error {
				data, err := in.read(upTo(maxSettingsSize))
				if err != nil {
					return err
				}
				manifest, err := versioning.ParseManifest(data)
				if err == nil {
					err = manifest.Check(id)
				}
				return about(in.name, err)
			})
		},
	}
	command.Flags().StringVar(&id, "build-id", "", "the `ID` that each manifest must have")
	command.Flags().StringVar(&buildFile, "build-version", "", "the Build.version `file` to take the ID from (default Build/Build.version)")
	return command
}
