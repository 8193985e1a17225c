// Package textfile reads text as editors save it. It is apart from package text
// so that a program which reads no files links no decoder.
package textfile

import (
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns a file's content without its byte order mark, as UTF-8 if
// the mark says UTF-16. Content without a mark is returned as it is.
func Decode(data []byte) ([]byte, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return decoded, err
}
