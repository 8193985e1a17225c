package text

import (
	"fmt"
	"strings"
)

// A puts "a" or "an" before the name of a type or a class. A leading u is
// taken to sound as in uint.
func A(name any) string {
	s := fmt.Sprint(name)
	if strings.IndexAny(s, "aeioAEIO") == 0 {
		return "an " + s
	}
	return "a " + s
}

// Count gives a number and a noun whose plural ends in s.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
