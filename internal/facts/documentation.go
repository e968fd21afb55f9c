package facts

import "strings"

// Documentation returns where a declaration describes itself in the file's text: in a string
// that its body begins with, or in the comment right above it. The span may be empty.
func (f *File) Documentation(id DeclID, text string) Span {
	header := f.Decls[id].Stmt
	if header+1 < f.Stmts[header].After && f.Stmts[header+1].Kind == Doc {
		return f.Stmts[header+1].Span
	}
	if id == Module || header == 0 {
		return Span{}
	}
	var floor uint32 // between two statements, whatever is not blank is a comment or closes a block
	if header > 1 {
		floor = f.Stmts[header-1].Span.End
	}
	var comment Span
	for n := f.Layout.Line(f.Decls[id].Span.Start) - 1; n > 0; n-- {
		line := f.Layout.LineSpan(n)
		if line.Start < floor || !isComment(strings.TrimSpace(text[line.Start:line.End])) {
			break
		}
		comment = Span{line.Start, max(comment.End, line.End)}
	}
	return comment
}

func isComment(line string) bool {
	return len(line) > 0 && (line[0] == '#' || line[0] == '*' || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "/*"))
}
