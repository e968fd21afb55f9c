package intent

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/fix"
)

var lineEnd = regexp.MustCompile(`\r\n|\n|\r`)

// Accept returns the bytes of a note, as it is saved, with the contracts that its targets have now. It alters nothing else but its status.
func (r *Reading) Accept(n *Note, saved []byte) ([]byte, error) {
	if n.Record {
		return nil, fmt.Errorf("%s has no faultline front matter, and so nothing to accept", n.Path)
	} else if i := slices.IndexFunc(n.Mistakes, func(m Mistake) bool { return m.Line < n.acceptance[0] || m.Line > n.acceptance[1] }); i >= 0 {
		return nil, fmt.Errorf("%s:%d: %s", n.Path, n.Mistakes[i].Line, n.Mistakes[i].Message)
	}
	contracts := map[string]string{}
	for _, t := range n.Covers {
		if r.isGone(t) {
			return nil, fmt.Errorf("%s:%d: %s does not exist: correct it, or take it out", n.Path, t.line, t.Text)
		} else if contract := r.contract(t); contract != "" {
			contracts[t.Text] = contract
		}
	}
	if !n.Proposed && maps.Equal(contracts, n.Accepted) && len(n.Mistakes) == 0 {
		return saved, nil
	}
	if bytes.IndexByte(saved, 0) >= 0 {
		return nil, fmt.Errorf("%s is saved as UTF-16: save it as UTF-8", n.Path)
	} else if plain(saved) != n.Facts.Values(facts.Note)[0] {
		return nil, fmt.Errorf("%s is not saved, or changed while it was being accepted", n.Path)
	}

	ends := lineEnd.FindAllIndex(saved, n.closingLine)
	start := func(line int) int { return ends[line-2][1] } // the first line is never edited
	newline := string(saved[ends[0][0]:ends[0][1]])
	var block strings.Builder
	for _, target := range slices.Sorted(maps.Keys(contracts)) {
		if block.Len() == 0 {
			block.WriteString(acceptedKey + ":" + newline)
		}
		block.WriteString("  " + quote(target) + ": " + quote(contracts[target]) + newline)
	}
	from, to := start(n.closingLine), start(n.closingLine)
	if n.acceptance[0] > 0 {
		from, to = start(n.acceptance[0]), start(n.acceptance[1]+1)
	}
	edited := slices.Clone(saved)
	if n.Proposed {
		// The two words are as long as each other.
		at := start(n.status.line) + len(string([]rune(string(saved[start(n.status.line):start(n.status.line+1)]))[:n.status.column-1]))
		if word := proposed.FindIndex(saved[at:start(n.status.line+1)]); word != nil {
			copy(edited[at+word[0]:], "accepted")
		}
	}
	edited = slices.Concat(edited[:from], []byte(block.String()), edited[to:])
	if after := parseNote(n.Source, plain(edited)); after.Proposed || len(after.Mistakes) > 0 || !maps.Equal(after.Accepted, contracts) {
		return nil, errors.New(n.Path + " has front matter that cannot be edited safely: write each key of it on a line of its own")
	}
	return edited, nil
}

var proposed = regexp.MustCompile(`(?i)proposed`)

// plain returns saved bytes as the index has them.
func plain(saved []byte) string {
	return lineEnd.ReplaceAllString(string([]rune(strings.TrimPrefix(string(saved), "\uFEFF"))), "\n")
}

// quote writes any text as a scalar of YAML, on one line.
func quote(text string) string {
	if quoted := strconv.Quote(text); strings.Contains(text, `"`) && strings.ReplaceAll(quoted, `\"`, `"`) == `"`+text+`"` && !strings.Contains(text, `\`) {
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return strconv.Quote(strings.ToValidUTF8(text, string(utf8.RuneError)))
}

// Follow returns the edits by which a note covers the successor of a target, under the same acceptance.
func (n *Note) Follow(d Drift) (edits []fix.Edit) {
	text := n.Facts.Values(facts.Note)[0]
	replace := func(span facts.Span, column int) {
		line := text[span.Start:span.End]
		skipped := len(string([]rune(line)[:min(column-1, utf8.RuneCountInString(line))]))
		for _, spelling := range []string{quote(d.Target.Text), "'" + d.Target.Text + "'", d.Target.Text} {
			if rest := line[skipped:]; strings.HasPrefix(strings.TrimLeft(rest, " "), spelling) {
				start := span.Start + uint32(len(line)-len(strings.TrimLeft(rest, " ")))
				edits = append(edits, fix.Edit{File: n.Source, Span: facts.Span{Start: start, End: start + uint32(len(spelling))}, Text: quote(d.Successor)})
				return
			}
		}
	}
	replace(n.Facts.Layout.LineSpan(d.Target.line), d.Target.column)
	for line := n.acceptance[0] + 1; line <= n.acceptance[1] && len(edits) > 0; line++ {
		if span := n.Facts.Layout.LineSpan(line); strings.HasPrefix(strings.TrimSpace(text[span.Start:span.End]), quote(d.Target.Text)+":") {
			replace(span, 1)
		}
	}
	slices.SortFunc(edits, func(a, b fix.Edit) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return edits
}
