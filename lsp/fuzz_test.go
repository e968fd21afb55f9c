package lsp

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/faultline/faultline/internal/facts"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// FuzzPositions compares both ways of placing a position, in a buffer and in the
// facts of its text, with an editor's: a list of lines in UTF-16.
func FuzzPositions(f *testing.F) {
	f.Add("a😀é\r\nb\rc\n", uint32(0), uint32(3), uint32(2), uint32(9), "€\n")
	f.Add("😀\n", uint32(1<<32-1), uint32(1<<32-1), uint32(0), uint32(1), "")
	f.Fuzz(func(t *testing.T, text string, fromLine, fromColumn, toLine, toColumn uint32, typed string) {
		text = strings.ToValidUTF8(text, "\uFFFD") // as JSON gives it
		clean := lineEnds.Replace(text)
		layout, lines := facts.NewLayout([]byte(clean)), strings.Split(clean, "\n")
		span := protocol.Range{Start: protocol.Position{Line: fromLine, Character: fromColumn}, End: protocol.Position{Line: toLine, Character: toColumn}}
		var offsets []int
		for _, at := range []protocol.Position{span.Start, span.End} {
			offset := offsetOf([]byte(text), at)
			offsets = append(offsets, offset)
			want, exact := editorOffset(lines, at)
			if got := len(lineEnds.Replace(text[:offset])); got != want {
				t.Fatalf("%q: %v is at %d, want %d", text, at, got, want)
			}
			if got := int(layout.Offset(int(at.Line)+1, int(at.Character))); got > len(clean) || exact && got != want {
				t.Fatalf("%q: the layout has %v at %d, want %d", text, at, got, want)
			}
			if back := layout.Offset(layout.Line(uint32(want)), layout.Column(uint32(want))); int(back) != want {
				t.Fatalf("%q: the position of %d is at %d", text, want, back)
			}
		}
		want := text[:slices.Min(offsets)] + typed + text[slices.Max(offsets):]
		if got := edit([]byte(text), protocol.TextDocumentContentChangeEvent{Range: &span, Text: typed}); string(got) != want {
			t.Fatalf("%q became %q, want %q", text, got, want)
		}
	})
}

// editorOffset is not exact for a position between the halves of a character.
func editorOffset(lines []string, at protocol.Position) (offset int, exact bool) {
	if int(at.Line) >= len(lines) {
		return len(strings.Join(lines, "\n")), true
	}
	units := utf16.Encode([]rune(lines[at.Line]))
	column := min(int(at.Character), len(units))
	if exact = column == len(units) || units[column]&0xFC00 != 0xDC00; !exact {
		column--
	}
	return len(strings.Join(lines[:at.Line], "")) + int(at.Line) + len(string(utf16.Decode(units[:column]))), exact
}
