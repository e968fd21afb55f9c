package fix

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

var (
	errStale    = errors.New("it changed while it was being read: try again")
	errEncoding = errors.New("it is not in UTF-8, and the new text cannot be spelled in it")
)

// Apply makes ordered edits in the bytes of a file as it is saved. Text is the same file as the edits
// count it: UTF-8, with "\n" for line ends and no byte-order mark. New lines end as the file's do.
func Apply(saved, text []byte, edits []Edit) ([]byte, error) {
	for mark, order := range map[string]unicode.Endianness{"\xff\xfe": unicode.LittleEndian, "\xfe\xff": unicode.BigEndian} {
		if bytes.HasPrefix(saved, []byte(mark)) {
			return applyToUTF16(saved, text, edits, order)
		}
	}
	var edited []byte
	w := walk{saved: saved, text: text, at: len(saved) - len(bytes.TrimPrefix(saved, []byte("\uFEFF")))}
	copied := 0
	for _, e := range edits {
		if !utf8.Valid(saved) && len(e.Text) != utf8.RuneCountInString(e.Text) {
			return nil, errEncoding
		}
		start := w.to(int(e.Span.Start))
		edited = append(append(edited, saved[copied:start]...), strings.ReplaceAll(e.Text, "\n", LineEnd(saved))...)
		copied = w.to(int(e.Span.End))
	}
	if w.to(len(text)) != len(saved) || w.differs {
		return nil, errStale
	}
	return append(edited, saved[copied:]...), nil
}

func applyToUTF16(saved, text []byte, edits []Edit, order unicode.Endianness) ([]byte, error) {
	encoding := unicode.UTF16(order, unicode.ExpectBOM)
	decoded, _ := encoding.NewDecoder().Bytes(saved) // what it cannot decode fails the next test
	if again, _ := encoding.NewEncoder().Bytes(decoded); !bytes.Equal(again, saved) {
		return nil, errEncoding
	}
	edited, err := Apply(decoded, text, edits)
	if err != nil {
		return nil, err
	}
	return encoding.NewEncoder().Bytes(edited)
}

// LineEnd returns what ends the first line of a text.
func LineEnd(text []byte) string {
	switch i := bytes.IndexAny(text, "\r\n"); {
	case i < 0 || text[i] == '\n':
		return "\n"
	case bytes.HasPrefix(text[i:], []byte("\r\n")):
		return "\r\n"
	}
	return "\r"
}

// walk goes through the two forms of a file in step.
type walk struct {
	saved, text []byte
	at, offset  int // in each
	differs     bool
}

// to returns where an offset of the text, no earlier than the last, is in the saved bytes.
func (w *walk) to(offset int) int {
	for w.offset < offset && !w.differs {
		want, wantSize := utf8.DecodeRune(w.text[w.offset:])
		got, size := utf8.DecodeRune(w.saved[w.at:])
		if got == '\r' {
			got, size = '\n', len(LineEnd(w.saved[w.at:]))
		}
		w.at, w.offset, w.differs = w.at+size, w.offset+wantSize, got != want || size == 0 || wantSize == 0
	}
	return w.at
}
