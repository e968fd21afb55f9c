package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tiktoken-go/tokenizer/codec"
)

// A source is one version of a file.
type source struct {
	path  string
	lines []string
}

func newSource(path, text string) source {
	return source{path, strings.Split(strings.TrimSuffix(text, "\n"), "\n")}
}

func (s source) all() lines { return lines{1, len(s.lines)} }

// A need is what it takes to mend one finding, by the judge's account.
type need struct {
	failing, changed source
	line             int
	site             site
	declaration      declaration
}

// A score is how one answer to a need did.
type score struct {
	tokens int
	// lacks has what it needed to be enough, and gaps what it needed besides to be
	// complete: the rest of the statement, and the names that are not local.
	lacks, gaps []string
}

var tokenizer = codec.NewCl100kBase()

func countTokens(text string) int {
	n, _ := tokenizer.Count(text) // it fails only on a time limit, and none is set
	return n
}

// grade reads a text as an agent would: a line is there if it stands whole after its number and a tab.
func (n need) grade(text string) score {
	shows := func(s source, r lines, blocks ...lines) bool {
		for line := r[0]; line <= r[1]; line++ {
			inBlock := slices.ContainsFunc(blocks, func(b lines) bool { return b[0] < line && line < b[1] })
			if code := s.lines[line-1]; !inBlock && strings.TrimSpace(code) != "" && !strings.Contains("\n"+text+"\n", fmt.Sprintf("\n%d\t%s\n", line, code)) {
				return false
			}
		}
		return true
	}
	result := score{tokens: countTokens(text)}
	if !shows(n.failing, lines{n.line, n.line}) {
		result.lacks = append(result.lacks, "the failing line")
	}
	if !shows(n.changed, n.declaration.Signature) {
		result.lacks = append(result.lacks, "the signature")
	}
	if !shows(n.failing, n.site.Statement, n.site.Callbacks...) {
		result.gaps = append(result.gaps, "the whole statement")
	}
	for _, used := range n.site.Names {
		switch {
		case slices.ContainsFunc(n.candidates(used), func(d lines) bool { return shows(n.failing, lines{d[1], d[1]}) || n.haunts(text, used.Name, d) }):
		case used.Local:
			result.lacks = append(result.lacks, used.Name)
		default:
			result.gaps = append(result.gaps, used.Name)
		}
	}
	return result
}

// candidates returns the definitions that come before the statement, or all if none does.
func (n need) candidates(used name) []lines {
	if earlier := slices.DeleteFunc(slices.Clone(used.Definitions), func(d lines) bool { return d[1] >= n.site.Statement[0] }); len(earlier) > 0 {
		return earlier
	}
	return used.Definitions
}

var ghostPattern = regexp.MustCompile(`^\t\s*(.+) = \.\.\.  (?:#|//) (?:line (\d+)|imported), pruned$`)

// haunts reports whether a text has the ghost of a definition: under the failing file's name,
// in the gap that the definition is in, and with its line unless it is an import.
func (n need) haunts(text, name string, definition lines) bool {
	_, page, _ := strings.Cut(text, "\n\n"+n.failing.path+"\n")
	page, _, _ = strings.Cut(page, "\n\n")
	var gap lines
	for line := range strings.SplitSeq(page, "\n") {
		if _, err := fmt.Sscanf(line, "[line %d pruned]", &gap[0]); err == nil {
			gap[1] = gap[0]
		} else if strings.HasPrefix(line, "[lines ") {
			_, _ = fmt.Sscanf(line, "[lines %d-%d", &gap[0], &gap[1]) // a ghost under a gap that cannot be read counts for nothing
		} else if m := ghostPattern.FindStringSubmatch(line); m != nil && slices.Contains(strings.Split(m[1], ", "), name) {
			at := definition[1]
			_, _ = fmt.Sscan(m[2], &at) // an import's has no line
			if max(definition[0], gap[0]) <= at && at <= min(definition[1], gap[1]) {
				return true
			}
		}
	}
	return false
}

// excerpt scores a range of the failing file with one of the changed file. Their line numbers cost nothing.
func (n need) excerpt(failing, changed lines) score {
	var numbered, plain strings.Builder
	write := func(s source, r, but lines) {
		for line := r[0]; line <= r[1]; line++ {
			if line < but[0] || line > but[1] {
				fmt.Fprintf(&numbered, "%d\t%s\n", line, s.lines[line-1])
				fmt.Fprintln(&plain, s.lines[line-1])
			}
		}
	}
	if write(n.failing, failing, lines{}); n.failing.path != n.changed.path {
		failing = lines{}
	}
	write(n.changed, changed, failing)
	result := n.grade(numbered.String())
	result.tokens = countTokens(plain.String())
	return result
}
