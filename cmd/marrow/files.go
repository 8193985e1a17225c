package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/marrow/marrow/cmd/marrow/internal/document"
	"github.com/marrow/marrow/internal/atomicfile"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
)

// standard is the file name that stands for standard input or output.
const standard = "-"

// maxSettingsSize bounds a Build.version, an ini file or a manifest.
const maxSettingsSize = 64 << 20

// about puts a file's name on an error, once.
func about(name string, err error) error {
	if err == nil {
		return nil
	}
	if cause, hasName := err.(*fs.PathError); hasName {
		err = cause.Err
	}
	if name == standard {
		name = "standard input"
	}
	return fmt.Errorf("%s: %w", text.Safe(name), err)
}

// An input is a file that a command reads.
type input struct {
	name string
	open func() (fs.File, error)
}

func onDisk(name string) input {
	return input{name, func() (fs.File, error) { return os.Open(name) }}
}

// read hands the file, and its size, to consume.
func (in input) read(consume func(r io.Reader, size int64) ([]byte, error)) ([]byte, error) {
	file, err := in.open()
	if err != nil {
		return nil, about(in.name, err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, about(in.name, err)
	}
	if info.IsDir() {
		return nil, about(in.name, errors.New("it is a folder; want a file"))
	}
	data, err := consume(file, info.Size())
	return data, about(in.name, err)
}

// readNamed is input.read for a name on the command line.
func (t *tool) readNamed(name string, consume func(io.Reader, int64) ([]byte, error)) ([]byte, error) {
	if isText(name) {
		return nil, about(name, errIsText)
	}
	if name != standard {
		return onDisk(name).read(consume)
	}
	data, err := consume(t.stdin, 0)
	return data, about(name, err)
}

func wholePackage(r io.Reader, size int64) ([]byte, error) {
	return wire.ReadAll(r, size, wire.Limits{})
}

func upTo(limit int64) func(io.Reader, int64) ([]byte, error) {
	return func(r io.Reader, size int64) (data []byte, err error) {
		if size <= limit {
			data, err = io.ReadAll(io.LimitReader(r, limit+1))
		}
		if max(size, int64(len(data))) > limit {
			return nil, fmt.Errorf("%w: it has more than %d bytes", wire.ErrLimit, limit)
		}
		return data, err
	}
}

func (t *tool) readDocument(name string) (doc *document.Document, size int, err error) {
	data, err := t.readNamed(name, wholePackage)
	if err != nil {
		return nil, 0, err
	}
	doc, err = document.Read(data, t.progress.report)
	return doc, len(data), about(name, err)
}

// writeTo replaces a file atomically, or writes to standard output.
func (t *tool) writeTo(name string, write func(io.Writer) error) error {
	if name == standard {
		return write(t.stdout)
	}
	return atomicfile.Write(name, write)
}

func writeAll(data []byte) func(io.Writer) error {
	return func(w io.Writer) error { _, err := w.Write(data); return err }
}

// checkDistinct refuses an output that would replace the input it is made from.
func checkDistinct(in, out string) error {
	a, errIn := os.Stat(in)
	b, errOut := os.Stat(out)
	if errIn == nil && errOut == nil && os.SameFile(a, b) {
		return usagef("%s is both the input and the output; give -o another name", out)
	}
	return nil
}

func hasExtension(name, extension string) bool {
	return strings.EqualFold(name[max(len(name)-len(extension), 0):], extension)
}

// matches takes a text asset for a .marrow file.
func matches(name, extension string) bool {
	return hasExtension(name, extension) || extension == ".marrow" && isText(name)
}

// eachInput visits the files among paths, and those with the extension in the
// folders and zips among them. A folder that can't be listed is an input that fails to open.
func (t *tool) eachInput(stage string, paths []string, extension string, visit func(input)) error {
	var inputs []input
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return about(path, err)
		}
		if !info.IsDir() && !hasExtension(path, ".zip") {
			inputs = append(inputs, onDisk(path))
			continue
		}
		tree, closeTree, err := openTree(path)
		if err != nil {
			return err
		}
		defer closeTree()
		found := inputsIn(tree, path, extension)
		if len(found) == 0 {
			return about(path, fmt.Errorf("it holds no %s file", extension))
		}
		inputs = append(inputs, found...)
	}
	for i, in := range inputs {
		t.progress.report(stage, i, len(inputs))
		visit(in)
	}
	return nil
}

func inputsIn(tree fs.FS, treeName, extension string) (inputs []input) {
	fs.WalkDir(tree, ".", func(file string, entry fs.DirEntry, err error) error {
		name := filepath.Join(treeName, file)
		switch hidden := file != "." && strings.HasPrefix(entry.Name(), "."); {
		case err != nil:
			inputs = append(inputs, input{name, func() (fs.File, error) { return nil, err }})
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir() && matches(file, extension):
			inputs = append(inputs, input{name, func() (fs.File, error) { return tree.Open(file) }})
		}
		return nil
	})
	return inputs
}
