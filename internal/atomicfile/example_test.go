package atomicfile_test

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"

	"github.com/marrow/marrow/internal/atomicfile"
)

func ExampleWrite() {
	folder, err := os.MkdirTemp("", "saves")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "slot1")

	first := atomicfile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, "level 1")
		return err
	})
	second := atomicfile.Write(path, func(w io.Writer) error {
		io.WriteString(w, "lev")
		return errors.New("the encoder failed")
	})
	saved, _ := os.ReadFile(path)
	fmt.Printf("%v; %v; %s\n", first, errors.Unwrap(second), saved)
	// Output: <nil>; the encoder failed; level 1
}
