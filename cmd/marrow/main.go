package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
)

const (
	exitFound  = 1
	exitUsage  = 2
	exitFailed = 3
)

// errFound ends a command that did its work, and has reported differences or faults.
var errFound = errors.New("found")

// A usageError is a mistake on the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// A tool is one run of the program.
type tool struct {
	stdin      io.Reader
	stdout     *bufio.Writer
	stderr     io.Writer
	progress   *meter
	toTerminal bool // stdout is one
	json       bool
	started    bool // cobra has accepted the command line
}

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	progress := newMeter(stdout, stderr)
	t := &tool{stdin: stdin, stdout: bufio.NewWriter(progress.sharedBy(stdout)), stderr: progress.sharedBy(stderr),
		progress: progress, toTerminal: isTerminal(stdout)}
	root := t.root()
	root.SetArgs(append([]string{}, args...))
	command, err := root.ExecuteC()
	if flushed := t.stdout.Flush(); flushed != nil && (err == nil || err == errFound) {
		err = flushed
	}
	progress.clear()
	switch {
	case err == nil:
		return 0
	case err == errFound:
		return exitFound
	}
	t.warn(err)
	if _, isUsage := errors.AsType[usageError](err); isUsage || !t.started {
		fmt.Fprintf(t.stderr, "Run '%s --help' for examples.\n", command.CommandPath())
		return exitUsage
	}
	return exitFailed
}

func (t *tool) root() *cobra.Command {
	cobra.EnableCaseInsensitive, cobra.EnableCommandSorting = true, false
	root := &cobra.Command{
		Use: "marrow",
		Long: `Marrow reads, compares, edits and cooks .marrow files, without the game's code.

Exit codes: 0 all is well; 1 differences or faults were found; 2 the command
line is wrong; 3 the command could not do its work.`,
		Example: `  marrow info slot1.marrow
  marrow diff yesterday.marrow today.marrow
  marrow cook Content /Maps/Start -o game.zip`,
		SilenceErrors: true, SilenceUsage: true,
		PersistentPreRun: func(*cobra.Command, []string) { t.started = true },
	}
	if build, known := debug.ReadBuildInfo(); known {
		root.Version = build.Main.Version
	}
	root.SetOut(t.stdout)
	root.SetErr(t.stderr)
	root.PersistentFlags().BoolVar(&t.json, "json", false, "print the result as JSON")
	root.AddCommand(t.info(), t.dump(), t.pack(), t.diff(), t.merge(), t.verify(), t.ls(), t.deps(), t.cook(), t.checkManifests(), t.updateLocalVersion())
	return root
}

// takes checks the number of arguments. A most of -1 sets no bound.
func takes(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return usagef("usage: marrow %s", command.Use)
		}
		return nil
	}
}

func foundIf(found bool) error {
	if found {
		return errFound
	}
	return nil
}
