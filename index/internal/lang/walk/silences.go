package walk

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

const (
	silenceMark = "faultline:"
	maxOpener   = 16 // bytes from the start of a comment to the mark
)

var (
	// silenceText matches from the mark to the end of the line. The groups are the codes and the reason.
	silenceText = regexp.MustCompile(`^` + silenceMark + `\s*ignore(?:\s*\[([^\]]*)\]|[\s:]|$)[\s:–—-]*(.*)`)
	// commentLine matches a line without code. The braces are those of a comment in JSX.
	commentLine  = regexp.MustCompile(`^\s*(?:#(?:\W|$|faultline:)|//|\{?\s*/\*(?:[^*]|\*+[^*/])*(?:\*+/[\s}]*)?$|<!--)`)
	commentStart = regexp.MustCompile(`(?:#|//|/\*+|<!--)[ \t]*$`)
	commentEnd   = regexp.MustCompile(`\*/|-->`)
)

// FindSilences returns those in the comments of text. Comments are not in the tree,
// so one is any place that is not directly within a kind of literal.
func (w *Walker) FindSilences(text []byte, literals ...syntax.Kind) []facts.Silence {
	return FindSilences(&w.Builder, text, func(offset uint32) bool {
		return slices.Contains(literals, w.Tree.Kind(innermost(w.Tree, offset)))
	})
}

func innermost(t *syntax.Tree, offset uint32) syntax.Node {
	found := syntax.Root
	for n := found + 1; n < t.After(found); {
		if t.Start(n) <= offset && offset < t.End(n) {
			found, n = n, n+1
		} else {
			n = t.After(n)
		}
	}
	return found
}

// FindSilences returns those of a text, in order. For most, it costs one search for the mark.
func FindSilences(b *facts.Builder, text []byte, quoted func(offset uint32) bool) (all []facts.Silence) {
	code := 0 // where the latest run of comments ends
	for from := 0; ; {
		i := bytes.Index(text[from:], []byte(silenceMark))
		if i < 0 {
			return all
		}
		at := from + i
		from = at + len(silenceMark)
		opener := commentStart.Find(text[max(at-maxOpener, 0):at])
		if opener == nil || quoted(uint32(at)) {
			continue
		}
		comment, _, _ := bytes.Cut(text[at:], []byte{'\n'})
		start := bytes.LastIndexByte(text[:at], '\n') + 1
		covers := at
		if commentLine.Match(text[start : at+len(comment)]) {
			code = pastComments(text, max(start, code))
			covers = code
		}
		if end := commentEnd.FindIndex(comment); end != nil && bytes.ContainsAny(opener, "*<") {
			comment = comment[:end[0]]
		}
		from = at + len(comment)
		parts := silenceText.FindSubmatch(comment)
		if parts == nil {
			continue
		}
		codes := bytes.Join(bytes.FieldsFunc(parts[1], func(r rune) bool { return r == ',' || r == ' ' }), []byte{','})
		all = append(all, facts.Silence{Covers: uint32(covers), Codes: b.Intern(codes), Reason: b.Intern(bytes.TrimSpace(parts[2]))})
	}
}

// pastComments returns the start of the first line that is not a comment, as other tools want the line above too.
func pastComments(text []byte, offset int) int {
	for line := range bytes.Lines(text[offset:]) {
		if !commentLine.Match(line) {
			break
		}
		offset += len(line)
	}
	return offset
}
