package asset

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/marrow/marrow/internal/content"
)

// Form is how an asset's file is written.
type Form uint8

// The forms.
const (
	BinaryForm Form = iota + 1 // Items/Sword.marrow
	TextForm                   // Items/Sword.marrow.yaml
)

// Text makes the assets that a store creates text files. An asset that has a file keeps its form.
func Text() Option { return Option{func(c *config) { c.text = true }} }

// Convert is [Store.Resave] that gives each asset the form, and then removes
// its old file. Comments are lost on the way to binary.
func (s *Store) Convert(ctx context.Context, to Form, opts ResaveOptions) ([]Resaved, error) {
	if to != BinaryForm && to != TextForm {
		return nil, about("convert", "", fmt.Errorf("%d is no form; give BinaryForm or TextForm", to))
	}
	results, err := s.resave(ctx, to, opts)
	return results, about("convert", "", err)
}

// file returns the name in a mount of the file for a checked path.
func (f Form) file(path string) string {
	if f == TextForm {
		return path[1:] + content.Extension
	}
	return path[1:] + extension
}

func (l location) form() Form {
	if strings.HasSuffix(l.file, content.Extension) {
		return TextForm
	}
	return BinaryForm
}

// shortExtension is what an editor may offer for a text. It is never loaded, but it is reported.
const shortExtension = ".marrow.yml"

// extensionOf returns the end of a name that makes it an asset's, in any letter case, or "".
func extensionOf(name string) string {
	for _, ext := range [...]string{extension, content.Extension, shortExtension} {
		if end := name[max(len(name)-len(ext), 0):]; strings.EqualFold(end, ext) {
			return end
		}
	}
	return ""
}

var errBothForms = errors.New("the asset is there as text too; remove one of the two files")
