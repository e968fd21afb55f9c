package slice

import "github.com/faultline/faultline/internal/graph"

// documentation returns the lines with which a declaration describes itself.
func (c *cutter) documentation(s graph.Symbol) []run {
	span := s.Source.Facts.Documentation(s.Index, c.page(c.now, s.Source).text)
	if span.End == 0 {
		return nil
	}
	return []run{linesOf(s.Source, span)}
}
