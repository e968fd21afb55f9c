package slice

import (
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// documentation returns the text with which a declaration describes itself: a string that
// its body begins with, or the comment right above it.
func (c *cutter) documentation(s graph.Symbol) []run {
	header := declaring(s)
	if doc := header.at(header.id + 1); doc.id < header.stmt().After && doc.stmt().Kind == facts.Doc {
		return []run{doc.lines()}
	}
	if s.Index == facts.Module {
		return nil
	}
	p, below := c.page(c.now, s.Source), extent(s).first
	comment := run{s.Source, below, below - 1}
	// Between two statements, whatever is not blank is a comment or closes a block.
	for floor := header.at(header.id - 1).lastLine(); comment.first-1 > floor && p.isComment(comment.first-1); {
		comment.first--
	}
	if comment.size() == 0 {
		return nil
	}
	return []run{comment}
}

// lastLine is zero for the statement that stands for the module.
func (s statement) lastLine() int {
	if !s.exists() {
		return 0
	}
	return s.lines().last
}

func (p *page) isComment(n int) bool {
	line := strings.TrimSpace(p.line(n))
	return strings.HasPrefix(line, p.commentMark()) || strings.HasPrefix(line, "/*") || strings.HasPrefix(line, "*")
}
