package main

import (
	"errors"
	"strings"

	"github.com/marrow/marrow/internal/content"
	"github.com/marrow/marrow/internal/wire"
)

func isText(name string) bool { return hasExtension(name, content.Extension) }

var errIsText = errors.New("it is a text asset, which needs the game's classes; ls, deps, verify and merge take text")

// checkText checks what can be without classes: the syntax, the names and the ids.
func checkText(in input) error {
	data, err := in.read(wholeText)
	if err != nil {
		return err
	}
	outline, err := content.Parse(in.name, data, wire.Limits{})
	if err != nil {
		return err
	}
	return outline.Check()
}

// trimExtension takes the end of either form off a file's name.
func trimExtension(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(name, content.Extension), ".marrow")
}
