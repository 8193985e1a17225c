package main

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/internal/zipfs"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/versioning"
)

var defaultBuildFile = filepath.Join("Build", "Build.version")

func readBuild(name string) (versioning.Build, error) {
	data, err := onDisk(name).read(upTo(maxSettingsSize))
	if err != nil {
		return versioning.Build{}, err
	}
	build, err := versioning.ParseBuild(data)
	return build, about(name, err)
}

// projectBuild reads the Build.version that a flag names, or else the project's if there is one.
func projectBuild(name string) (versioning.Build, error) {
	build, err := readBuild(cmp.Or(name, defaultBuildFile))
	if name == "" && errors.Is(err, fs.ErrNotExist) {
		return build, nil
	}
	return build, err
}

// storeFlags tells the tool what it would know if it were the game.
type storeFlags struct {
	buildFile string
	configs   []string
	program   versioning.Program
}

func (f *storeFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.buildFile, "build-version", "", "the game's Build.version `file`; assets from a newer engine are too new (default Build/Build.version, if it exists)")
	flags.IntVar(&f.program.Object, "object-version", 0, "the game's object version; assets above it are too new (default any)")
	flags.IntVar(&f.program.Licensee, "licensee-version", 0, "the game's licensee version; assets above it are too new (default any)")
	flags.StringArrayVar(&f.configs, "config", nil, "an ini `file` to read after the folder's own DefaultEngine.ini; may be repeated")
	f.program = anyVersion
}

var anyVersion = versioning.Program{Object: math.MaxInt, Licensee: math.MaxInt}

// open returns the assets of a folder or a zip. Call done when finished with them.
func (f *storeFlags) open(path string) (store *asset.Store, done func(), err error) {
	f.program.Build, err = projectBuild(f.buildFile)
	if err != nil {
		return nil, nil, err
	}
	opts := []asset.Option{asset.WithOptions(serialize.WithProgram(f.program))}
	for _, name := range f.configs {
		data, err := onDisk(name).read(upTo(maxSettingsSize))
		if err != nil {
			return nil, nil, err
		}
		opts = append(opts, asset.WithConfig(name, data))
	}
	return openStore(path, opts...)
}

func openStore(path string, opts ...asset.Option) (store *asset.Store, done func(), err error) {
	if !isZip(path) {
		store, err = asset.OpenDir(uobject.NewHeap(), path, opts...)
		return store, func() {}, err
	}
	tree, done, err := openTree(path)
	if err != nil {
		return nil, nil, err
	}
	store, err = asset.OpenFS(uobject.NewHeap(), tree, append(opts, asset.WithName(path))...)
	if err != nil {
		done()
	}
	return store, done, err
}

func (t *tool) scan(flags *storeFlags, path string) (*asset.Registry, error) {
	store, done, err := flags.open(path)
	if err != nil {
		return nil, err
	}
	defer done()
	return store.Scan(context.Background(), asset.ScanOptions{Progress: t.progress.stage("scanning")})
}

func isZip(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() && hasExtension(path, ".zip")
}

func openTree(path string) (tree fs.FS, done func(), err error) {
	if !isZip(path) {
		return os.DirFS(path), func() {}, nil
	}
	archive, err := zip.OpenReader(path)
	if err != nil {
		return nil, nil, about(path, err)
	}
	return zipfs.Tidy(archive), func() { archive.Close() }, nil
}

// assetPath also takes a path as a shell completes it, or as Git Bash needs it: Items/Sword.marrow.
func assetPath(typed string) string {
	return "/" + strings.TrimPrefix(trimExtension(filepath.ToSlash(typed)), "/")
}
