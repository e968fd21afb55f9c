package query

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// scanner reads the tokens of a query. It panics with an *Error, which Compile recovers.
type scanner struct {
	text string
	at   int
}

func (s *scanner) fail(offset int, format string, args ...any) {
	panic(&Error{Query: s.text, Offset: offset, Progress: s.at, Cause: fmt.Sprintf(format, args...)})
}

// find looks up a name that is written at offset. The cause has a verb for the name.
func find[T any](s *scanner, known map[string]T, name string, offset int, cause string) T {
	found, ok := known[name]
	if !ok {
		panic(&Error{s.text, offset, fmt.Sprintf(cause, name), s.at, name, slices.Sorted(maps.Keys(known))})
	}
	return found
}

// skip passes white space and comments, and returns the offset of the next token.
func (s *scanner) skip() int {
	for {
		rest := strings.TrimLeftFunc(s.text[s.at:], unicode.IsSpace)
		if s.at = len(s.text) - len(rest); !strings.HasPrefix(rest, ";") {
			return s.at
		}
		comment, _, _ := strings.Cut(rest, "\n")
		s.at += len(comment)
	}
}

func (s *scanner) done() bool { return s.skip() == len(s.text) }

func (s *scanner) sees(token string) bool { return strings.HasPrefix(s.text[s.skip():], token) }

func (s *scanner) takes(token string) bool {
	seen := s.sees(token)
	if seen {
		s.at += len(token)
	}
	return seen
}

// closes takes the bracket that ends the one at opened, if it is next.
func (s *scanner) closes(bracket string, opened int) bool {
	if s.done() {
		s.fail(opened, "this %s is never closed", s.text[opened:opened+1])
	}
	return s.takes(bracket)
}

// word reads a name, which may be empty.
func (s *scanner) word() string {
	rest := s.text[s.skip():]
	if strings.IndexAny(rest, ".?!") == 0 {
		return ""
	}
	after := strings.TrimLeftFunc(rest, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-.?!", r)
	})
	word := rest[:len(rest)-len(after)]
	s.at += len(word)
	return word
}

var escapes = map[byte]byte{'n': '\n', 'r': '\r', 't': '\t', '0': 0}

// quoted reads a string, whose opening quote is next.
func (s *scanner) quoted() string {
	opened := s.skip()
	var value []byte
	for s.at++; s.at < len(s.text) && s.text[s.at] != '\n'; s.at++ {
		c := s.text[s.at]
		switch {
		case c == '"':
			s.at++
			return string(value)
		case c == '\\' && s.at+1 < len(s.text):
			s.at++
			c = s.text[s.at]
			if meant, special := escapes[c]; special {
				c = meant
			}
		}
		value = append(value, c)
	}
	s.fail(opened, "this string is not closed on its line")
	return ""
}
