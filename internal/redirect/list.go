package redirect

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/marrow/marrow/internal/ini"
)

// maxDepth bounds recursion. A rule with ValueChanges needs three levels.
const maxDepth = 16

// An item is a word or a list in parentheses, with an optional "key=" before it.
type item struct {
	key, word string
	list      []item
}

// parseList reads a whole value, such as (A="x", B=(("y","z"))).
func parseList(value string) ([]item, error) {
	if !utf8.ValidString(value) {
		return nil, errors.New("not UTF-8 text; save the file as UTF-8")
	}
	s := scanner{value}
	if !s.take("(") {
		return nil, errors.New(`want a rule in parentheses, such as (OldName="A",NewName="B")`)
	}
	items, err := s.list(1)
	if err != nil {
		return nil, err
	}
	s.rest = strings.TrimLeft(s.rest, "), \t") // real files have surplus ones
	if s.rest != "" && !ini.IsComment(s.rest) {
		return nil, fmt.Errorf("unexpected %.30q after the rule's closing parenthesis", s.rest)
	}
	return items, nil
}

type scanner struct{ rest string }

// take skips spaces, and then token if it is next.
func (s *scanner) take(token string) (found bool) {
	s.rest, found = strings.CutPrefix(strings.TrimLeftFunc(s.rest, unicode.IsSpace), token)
	return found
}

// list reads items, up to and including the closing parenthesis.
func (s *scanner) list(depth int) ([]item, error) {
	if depth > maxDepth {
		return nil, fmt.Errorf("parentheses nest more than %d deep", maxDepth)
	}
	var items []item
	for !s.take(")") {
		if s.rest == "" {
			return nil, errors.New("a closing parenthesis is missing")
		}
		if s.take(",") {
			continue
		}
		it, err := s.value(depth)
		if err == nil && it.word != "" && s.take("=") {
			key := it.word
			it, err = s.value(depth)
			it.key = key
		}
		if err != nil {
			return nil, err
		}
		items = append(items, it)
		comma := s.take(",")
		if !comma && depth == 1 && it.list != nil && (s.rest == "" || ini.IsComment(s.rest)) {
			break // real files end ValueChanges one parenthesis short
		}
		if !comma && s.rest != "" && s.rest[0] != ')' {
			return nil, fmt.Errorf("want a comma or a closing parenthesis before %.30q", s.rest)
		}
	}
	return items, nil
}

func (s *scanner) value(depth int) (item, error) {
	if s.take("(") {
		list, err := s.list(depth + 1)
		return item{list: list}, err
	}
	if s.take(`"`) {
		word, rest, closed := strings.Cut(s.rest, `"`)
		if !closed {
			return item{}, errors.New("a closing quote is missing")
		}
		s.rest = rest
		return item{word: strings.TrimSpace(word)}, nil
	}
	end := strings.IndexAny(s.rest, `(),="`)
	if end < 0 {
		end = len(s.rest)
	}
	word := strings.TrimSpace(s.rest[:end])
	if strings.ContainsAny(word, "'‘’“”") {
		return item{}, fmt.Errorf(`%.40q: put names in plain double quotes (")`, word)
	}
	s.rest = s.rest[end:]
	return item{word: word}, nil
}
