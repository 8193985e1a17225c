package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/marrow/marrow/internal/atomicfile"
	"github.com/marrow/marrow/internal/ini"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/versioning"
)

func (t *tool) updateLocalVersion() *cobra.Command {
	return &cobra.Command{
		Use:     "update-local-version [FILE] [-CL=N] [-Branch=NAME] ...",
		Aliases: []string{"UpdateLocalVersion"},
		Short:   "Stamp Build.version on a build machine",
		Long: `Update-local-version edits Build/Build.version, or FILE, and keeps the keys that it
does not know. Beside it, it writes ` + headerFile + `, which embeds the file and
gives it to versioning.SetProgram: import that package in the game.

It takes Unreal's flags, in any letter case. One that is left out changes nothing.

  -CL=N              Changelist
  -CompatibleCL=N    CompatibleChangelist
  -Build=TEXT        BuildVersion
  -Branch=NAME       BranchName, with + for each /
  -Licensee[=BOOL]   IsLicenseeVersion
  -Promoted[=BOOL]   IsPromotedBuild
  -SkipHeader        leave ` + headerFile + ` alone`,
		Example: `  marrow update-local-version -CL=123 -Licensee -Branch=//Game/Main
  marrow update-local-version Engine/Build/Build.version -cl=124 -promoted=false -skipheader`,
		DisableFlagParsing: true, // to cobra, -CL is the two flags C and L
		RunE: func(command *cobra.Command, args []string) error {
			// The first pass finds the file and any mistake, and the second edits what the file holds.
			var u update
			if err := u.parse(args); err != nil {
				return err
			} else if u.help {
				return command.Help()
			}
			name := cmp.Or(u.file, defaultBuildFile)
			build, err := readBuild(name)
			if errors.Is(err, fs.ErrNotExist) {
				return fmt.Errorf(`%w; run this in the project's folder, or create the file with {"MajorVersion": 1, "MinorVersion": 0, "PatchVersion": 0}`, err)
			} else if err != nil {
				return err
			}
			u = update{build: build}
			if err := u.parse(args); err != nil {
				return err
			}
			return t.applyUpdate(name, build, &u)
		},
	}
}

// An update is what the command line asks for.
type update struct {
	build                  versioning.Build
	file                   string
	skipHeader, json, help bool
}

// variables gives each flag's: a *bool, a *string or a *uint32.
func (u *update) variables() map[string]any {
	return map[string]any{
		"CL": &u.build.Changelist, "CompatibleCL": &u.build.CompatibleChangelist, "Build": &u.build.BuildVersion,
		"Branch": &u.build.BranchName, "Licensee": &u.build.IsLicenseeVersion, "Promoted": &u.build.IsPromotedBuild,
		"SkipHeader": &u.skipHeader, "json": &u.json, "help": &u.help, "h": &u.help,
	}
}

func (u *update) parse(args []string) error {
	variables := u.variables()
	names := slices.Collect(maps.Keys(variables))
	for ; len(args) > 0; args = args[1:] {
		if !strings.HasPrefix(args[0], "-") {
			if u.file != "" {
				return usagef("%q is a second file after %q; a flag is written -Name=value", args[0], u.file)
			}
			u.file = args[0]
			continue
		}
		typed, value, hasValue := strings.Cut(strings.TrimLeft(args[0], "-"), "=")
		at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, typed) })
		if at < 0 {
			return usagef("there is no flag -%s%s", typed, text.Suggest(typed, names))
		}
		if _, isSwitch := variables[names[at]].(*bool); !hasValue {
			switch {
			case len(args) > 1 && isSwitch && isBool(args[1]), len(args) > 1 && !isSwitch && !strings.HasPrefix(args[1], "-"):
				value, args = args[1], args[1:]
			case isSwitch:
				value = "true"
			default:
				return usagef("-%s needs a value, as in -%[1]s=123", names[at])
			}
		}
		if names[at] == "Branch" {
			value = strings.ReplaceAll(value, "/", "+")
		}
		if err := setFlag(variables[names[at]], value); err != nil {
			return usagef("-%s is %q; %v", names[at], value, err)
		}
	}
	return nil
}

func isBool(s string) bool {
	_, err := ini.ParseBool(s)
	return err == nil
}

func setFlag(variable any, value string) (err error) {
	if len(value) >= 2 && value[0] == '"' && value[len(value)-1] == '"' {
		value = value[1 : len(value)-1] // a build script's quotes, which no shell has removed
	}
	switch variable := variable.(type) {
	case *string:
		*variable = value
	case *bool:
		*variable, err = ini.ParseBool(value)
		if err != nil {
			return errors.New("want true or false")
		}
	case *uint32:
		n, err := strconv.ParseUint(strings.TrimSpace(value), 10, 31)
		if err != nil {
			return fmt.Errorf("want a whole number from 0 to %d", math.MaxInt32)
		}
		*variable = uint32(n)
	}
	return nil
}

func (t *tool) applyUpdate(name string, was versioning.Build, u *update) error {
	data, err := u.build.Encode()
	if err != nil {
		return about(name, err)
	}
	written := []string{}
	// The header comes first, since it holds no version and is the likelier to be refused.
	if !u.skipHeader {
		header, source, err := headerFor(name)
		if err != nil {
			return err
		}
		if old, _ := os.ReadFile(header); !bytes.Equal(old, source) {
			if err := atomicfile.Write(header, writeAll(source)); err != nil {
				return err
			}
			written = append(written, header)
		}
	}
	if u.build != was {
		if err := atomicfile.Write(name, writeAll(data)); err != nil {
			return err
		}
		written = append(written, name)
	}
	version, compatible := describeEngine(u.build.Engine()), describeEngine(u.build.Compatible())
	if !u.build.Engine().CanLoad(u.build.Compatible()) {
		t.warn(fmt.Errorf("warning: this build can't load its own files, since CompatibleChangelist %d is above Changelist %d; give -CompatibleCL=0",
			u.build.CompatibleChangelist, u.build.Changelist))
	}
	if u.json {
		return t.printJSON(struct {
			Version        string   `json:"version"`
			CompatibleWith string   `json:"compatibleWith"`
			Written        []string `json:"written"`
		}{version, compatible, written})
	}
	t.printf("%s: %s, compatible with %s\n", name, version, compatible)
	return nil
}
