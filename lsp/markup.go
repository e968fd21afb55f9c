package lsp

import (
	"strings"
	"unicode"

	protocol "github.com/tliron/glsp/protocol_3_16"
)

// markup is a style of text. Whatever comes from the user's code passes
// through code or link, after which it can only be read as text.
type markup int

const (
	plainText markup = iota
	markdown
	linkedMarkdown
)

func (m markup) content(paragraphs []string) protocol.MarkupContent {
	if m == plainText {
		return protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: strings.Join(paragraphs, "\n")}
	}
	return protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: strings.Join(paragraphs, "\n\n")}
}

// strong is for our own words only.
func (m markup) strong(words string) string {
	if m == plainText {
		return words
	}
	return "**" + words + "**"
}

func (m markup) code(text string) string {
	if text = oneLine(text); m == plainText {
		return text
	}
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}

// link takes a URI from uriOf.
func (m markup) link(text, uri string) string {
	// Parsers disagree on whether these end the label when they are in code.
	if m != linkedMarkdown || strings.ContainsAny(text, "`[]\\") {
		return m.code(text)
	}
	return "[" + m.code(text) + "](" + uri + ")"
}

// oneLine keeps text from ending its line, or from driving a terminal.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) {
			return ' '
		}
		return r
	}, text)
}
