package sql

import (
	"regexp"
	"strings"
)

type tokenKind uint8

const (
	end     tokenKind = iota
	word              // a keyword or a name
	quoted            // a name in quotes or brackets
	literal           // a string, a number or a parameter
	hole              // any SQL at all, or none
	symbol
)

type token struct {
	kind tokenKind
	at   int
	text string
	// key is a symbol, or a word in lower case.
	key string
	// maybeString is set for double quotes, which some dialects also put around strings.
	maybeString bool
}

func (t token) isName() bool { return t.kind == quoted || t.kind == word && !reserved[t.key] }

func isLetter(c byte) bool { return c == '_' || c >= 0x80 || 'a' <= c|' ' && c|' ' <= 'z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// verb matches what a formatting function fills in.
var verb = regexp.MustCompile(`^(%(\(\w+\)|\[\d+\])?[sdvqIL]|\{[\w.!:\[\]]*\})`)

// holeAt returns the length of the hole that s starts with, or zero.
func holeAt(s string) int {
	switch s[0] {
	case gap:
		return 1
	case '%', '{':
		return len(verb.FindString(s))
	}
	return 0
}

func tokenize(s string) (tokens []token) {
	for at := 0; at < len(s); {
		rest := s[at:]
		t, length := token{at: at}, 1
		switch c := rest[0]; {
		case c != gap && c <= ' ':
		case strings.HasPrefix(rest, "--"):
			length = through(rest, 2, "\n")
		case strings.HasPrefix(rest, "/*"):
			length = through(rest, 2, "*/")
		case c == '\'':
			t.kind, length = literal, through(rest, 1, "'")
		case strings.HasPrefix(rest, "$$"):
			t.kind, length = literal, through(rest, 2, "$$")
		case c == '"', c == '`', c == '[' && (at == 0 || strings.IndexByte(" \t\n,.(", s[at-1]) >= 0):
			t, length = quotedName(rest, at)
		case strings.HasPrefix(rest, "::"):
			t.kind, t.key, length = symbol, "::", 2
		case c == '?', strings.IndexByte(":@$", c) >= 0 && len(rest) > 1 && nameLength(rest[1:]) > 0:
			t.kind, length = literal, 1+nameLength(rest[1:])
		case nameLength(rest) > 0:
			length = nameLength(rest)
			t = plainName(rest[:length], at)
		default:
			t.kind, t.key = symbol, rest[:1]
		}
		if at += length; t.kind != end {
			tokens = append(tokens, t)
		}
	}
	return tokens
}

// through returns the length of s up to and with a closing mark, or all of it.
func through(s string, from int, mark string) int {
	if i := strings.Index(s[from:], mark); i >= 0 {
		return from + i + len(mark)
	}
	return len(s)
}

// nameLength returns the length of the letters, digits and holes that s starts with.
func nameLength(s string) (n int) {
	for n < len(s) {
		if isLetter(s[n]) || isDigit(s[n]) {
			n++
		} else if length := holeAt(s[n:]); length > 0 && !reserved[strings.ToLower(s[:n])] {
			n += length
		} else {
			break
		}
	}
	return n
}

const holeMarks = "\x00%{"

func plainName(text string, at int) token {
	switch {
	case isDigit(text[0]):
		return token{kind: literal, at: at}
	case strings.ContainsAny(text, holeMarks):
		return token{kind: hole, at: at}
	}
	return token{kind: word, at: at, text: text, key: strings.ToLower(text)}
}

func quotedName(s string, at int) (token, int) {
	length := through(s, 1, strings.Replace(s[:1], "[", "]", 1))
	// An escaped quote has left a space before itself.
	name := strings.TrimSuffix(s[1:max(1, length-1)], " ")
	if name == "" || strings.ContainsAny(name, holeMarks) {
		return token{kind: hole, at: at}, length
	}
	return token{kind: quoted, at: at + 1, text: name, maybeString: s[0] == '"'}, length
}
