package walk

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// Honour adds a silence for each of a compiler's own directives that excuses the line after its comment.
func (w *Walker) Honour(directive string, text []byte, literals ...syntax.Kind) {
	code := 0 // where the latest run of comments ends
	for from := 0; ; {
		i := bytes.Index(text[from:], []byte(directive))
		if i < 0 {
			break
		}
		at := from + i
		rest, _, _ := bytes.Cut(text[at:], []byte{'\n'})
		from = at + len(rest)
		code = pastComments(text, max(bytes.LastIndexByte(text[:at], '\n')+1, code))
		if code > at && !slices.Contains(literals, w.Tree.Kind(innermost(w.Tree, uint32(at)))) {
			w.Silences = append(w.Silences, facts.Silence{Covers: uint32(code), Reason: w.Word(directive)})
		}
	}
	slices.SortStableFunc(w.Silences, func(a, b facts.Silence) int { return cmp.Compare(a.Covers, b.Covers) })
}
