package fix

import (
	"errors"
	"strings"
	"testing"

	"github.com/faultline/faultline/internal/facts"
)

func TestApplyKeepsEveryOtherByte(t *testing.T) {
	utf16 := func(ascii string) string { return "\xff\xfe" + strings.Join(strings.Split(ascii, ""), "\x00") + "\x00" }
	for _, c := range []struct {
		name, saved, text, with, want string
		err                           error
	}{
		{"wide characters", "é😀 old\n", "é😀 old\n", "nöw", "é😀 nöw\n", nil},
		{"CRLF and a mark", "\uFEFFa\r\nold\r\n", "a\nold\n", "x\ny", "\uFEFFa\r\nx\r\ny\r\n", nil},
		{"at the mark", "\uFEFFold", "old", "new", "\uFEFFnew", nil},
		{"mixed line ends", "a\nb\r\nc\rold\r\n", "a\nb\nc\nold\n", "new", "a\nb\r\nc\rnew\r\n", nil},
		{"Latin-1", "caf\xe9 old", "caf\uFFFD old", "new", "caf\xe9 new", nil},
		{"Latin-1, and a name that is not ASCII", "caf\xe9 old", "caf\uFFFD old", "nöw", "", errEncoding},
		{"UTF-16", utf16("a\r\nold"), "a\nold", "new", utf16("a\r\nnew"), nil},
		{"changed since", "b old", "a old", "new", "", errStale},
		{"grown since", "old more", "old", "new", "", errStale},
		{"cut since", "ol", "old", "new", "", errStale},
	} {
		start := uint32(strings.Index(c.text, "old"))
		got, err := Apply([]byte(c.saved), []byte(c.text), []Edit{{Span: facts.Span{Start: start, End: start + 3}, Text: c.with}})
		if string(got) != c.want || !errors.Is(err, c.err) {
			t.Errorf("%s: got %q and %v, want %q and %v", c.name, got, err, c.want, c.err)
		}
	}
}
