package prisma

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/faultline/faultline/internal/facts"
)

type tokenKind uint8

const (
	end tokenKind = iota
	layout
	newline
	word
	quoted
	number
	mark
)

type token struct {
	facts.Span
	kind tokenKind
	text string
}

// scan leaves out spaces and comments. Its last token is the end.
func scan(source string) (tokens []token) {
	at := uint32(0)
	for source != "" {
		kind, length := first(source)
		if kind != layout {
			tokens = append(tokens, token{facts.Span{Start: at, End: at + uint32(length)}, kind, source[:length]})
		}
		at, source = at+uint32(length), source[length:]
	}
	return append(tokens, token{Span: facts.Span{Start: at, End: at}})
}

// first returns the kind and length of the token that s begins with. A string
// or comment that is never closed is only a mark.
func first(s string) (tokenKind, int) {
	while := func(in func(rune) bool) int { return len(s) - len(strings.TrimLeftFunc(s, in)) }
	r, size := utf8.DecodeRuneInString(s)
	switch {
	case r == '\n':
		return newline, size
	case unicode.IsSpace(r), r == '\uFEFF':
		return layout, size
	case strings.HasPrefix(s, "//"):
		return layout, while(func(r rune) bool { return r != '\n' })
	case strings.HasPrefix(s, "/*"):
		if comment, _, closed := strings.Cut(s, "*/"); closed {
			return layout, len(comment) + len("*/")
		}
	case unicode.IsLetter(r), r == '_':
		return word, while(func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-' })
	case unicode.IsDigit(r), r == '-':
		return number, while(func(r rune) bool { return unicode.IsDigit(r) || strings.ContainsRune("-+.eE", r) })
	case strings.HasPrefix(s, "@@"), strings.HasPrefix(s, "[]"):
		return mark, 2
	case r == '"':
		for i := 1; i < len(s) && s[i] != '\n'; i++ {
			if s[i] == '\\' {
				i++
			} else if s[i] == '"' {
				return quoted, i + 1
			}
		}
	}
	return mark, size
}
