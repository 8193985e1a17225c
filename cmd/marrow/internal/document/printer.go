package document

import (
	"encoding/base64"
	"fmt"
	"io"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/marrow/marrow/internal/wire"
)

// maxIndent keeps the text of a deep value linear in its size.
const maxIndent = 24

// A printer lays out JSON.
type printer struct {
	out   []byte
	w     io.Writer // takes out as it fills, unless nil
	depth int
	// flat counts the open brackets whose content stays on one line.
	flat  int
	empty bool // nothing follows the last open bracket yet
}

type layout bool

const (
	oneLine  layout = true
	lineEach layout = false
)

func (p *printer) open(bracket byte, how layout) {
	if how == oneLine || p.flat > 0 {
		p.flat++
	}
	p.out = append(p.out, bracket)
	p.depth++
	p.empty = true
}

func (p *printer) close(bracket byte) {
	p.depth--
	if p.flat > 0 {
		p.flat--
	} else if !p.empty {
		p.newLine()
	}
	p.out = append(p.out, bracket)
	p.empty = false
}

// next starts an element.
func (p *printer) next() {
	if !p.empty {
		p.out = append(p.out, ',')
	}
	if p.flat == 0 {
		p.newLine()
	} else if !p.empty {
		p.out = append(p.out, ' ')
	}
	p.empty = false
}

func (p *printer) newLine() {
	if len(p.out) > 64<<10 && p.w != nil {
		p.flush()
	}
	p.out = append(p.out, '\n')
	for range min(p.depth, maxIndent) {
		p.out = append(p.out, ' ', ' ')
	}
}

func (p *printer) flush() {
	if _, err := p.w.Write(p.out); err != nil {
		wire.Fail(err)
	}
	p.out = p.out[:0]
}

func (p *printer) raw(s string) { p.out = append(p.out, s...) }

// key starts a member.
func (p *printer) key(key string) *printer {
	p.next()
	p.quote(key)
	p.raw(": ")
	return p
}

func (p *printer) bool(b bool) { p.out = strconv.AppendBool(p.out, b) }

// maxExact is the largest integer that every reader of JSON keeps. Larger ones go in quotes.
const maxExact = 1 << 53

func (p *printer) int(n int64) {
	if n > maxExact || n < -maxExact {
		p.quote(strconv.FormatInt(n, 10))
	} else {
		p.out = strconv.AppendInt(p.out, n, 10)
	}
}

func (p *printer) uint(n uint64) {
	if n > maxExact {
		p.quote(strconv.FormatUint(n, 10))
	} else {
		p.int(int64(n))
	}
}

// quote writes s, which is UTF-8. Unlike encoding/json it escapes all that a terminal would not print.
func (p *printer) quote(s string) {
	out := append(p.out, '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r >= ' ' && r <= '~':
			out = append(out, byte(r))
		case r == '\n':
			out = append(out, `\n`...)
		case r == '\t':
			out = append(out, `\t`...)
		case strconv.IsPrint(r):
			out = utf8.AppendRune(out, r)
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
		}
	}
	p.out = append(out, '"')
}

// text writes any bytes.
func (p *printer) text(s string) {
	if utf8.ValidString(s) {
		p.quote(s)
		return
	}
	p.open('{', oneLine)
	p.key("base64").base64([]byte(s))
	p.close('}')
}

func (p *printer) base64(data []byte) {
	p.out = append(base64.StdEncoding.AppendEncode(append(p.out, '"'), data), '"')
}

func (p *printer) texts(list []string, how layout) {
	p.open('[', how)
	for _, s := range list {
		p.next()
		p.text(s)
	}
	p.close(']')
}
