package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/cmd/marrow/internal/document"
	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/serialize"
)

func (t *tool) verify() *cobra.Command {
	return &cobra.Command{
		Use:   "verify PATH...",
		Short: "Check files for damage",
		Long: `Verify checks the checksums, the tables and every value of files, and of the
.marrow files in folders and zips. Of a text asset it checks the syntax, and
that each object has a name and an id of its own; properties and references
in it need the game's classes. It takes a folder or a zip for the top of the
content, and finds the prefabs in it that contain themselves. For references
between assets, see deps.

It exits with 1 if any file is damaged or can't be read.`,
		Example: `  marrow verify slot1.marrow
  marrow verify Content game.zip`,
		Args: takes(1, -1),
		RunE: func(_ *cobra.Command, paths []string) error {
			loops := t.findLoops(paths)
			return t.checkEach(paths, ".marrow", "file", func(in input) error {
				if err := t.checkFile(in); err != nil {
					return err
				}
				return loops[trimExtension(in.name)]
			})
		},
	}
}

func (t *tool) checkFile(in input) error {
	if isText(in.name) {
		return checkText(in)
	}
	data, err := in.read(wholePackage)
	if err != nil {
		return err
	}
	_, err = document.Read(data, t.progress.report)
	return about(in.name, err)
}

// findLoops returns the loops of prefabs in the folders and zips among paths, by a file's name without its extension.
func (t *tool) findLoops(paths []string) map[string]error {
	loops := map[string]error{}
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() && !isZip(path) {
			continue
		}
		problems, err := t.problemsOf(path)
		if err != nil {
			t.warn(fmt.Errorf("%s is not checked for loops of prefabs: %w", text.Safe(path), err))
		}
		for _, p := range problems {
			if errors.Is(p.Err, codec.ErrLoop) {
				loops[filepath.Join(path, p.Path)] = p.Err
			}
		}
	}
	return loops
}

// problemsOf scans as a program for which no asset is too new.
func (t *tool) problemsOf(path string) ([]asset.Problem, error) {
	store, done, err := openStore(path, asset.WithOptions(serialize.WithProgram(anyVersion)))
	if err != nil {
		return nil, err
	}
	defer done()
	registry, err := store.Scan(context.Background(), asset.ScanOptions{Progress: t.progress.stage("scanning")})
	if err != nil {
		return nil, err
	}
	return registry.Problems(), nil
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
