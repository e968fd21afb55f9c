package python

import (
	"bytes"
	"fmt"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// The grammar accepts much that Python refuses, and reads it as something that
// its author did not mean. These checks keep such half-typed code from passing
// for a change.

// checkLineBreaks reports a line that ends between the tokens from first up to
// end, outside brackets. The grammar joins "self." to the next line.
func (x *extractor) checkLineBreaks(first, end syntax.Node) {
	t := x.Tree
	text := t.Source()
	if bytes.IndexByte(text[t.Start(first):t.End(end-1)], '\n') < 0 {
		return
	}
	previous, depth := t.Start(first), 0
	for n := first; n < end; n++ {
		kind := t.Kind(n)
		if !t.Leaf(n) && kind != kString {
			continue
		}
		if depth == 0 && previous < t.Start(n) {
			if gap := text[previous:t.Start(n)]; bytes.Count(gap, []byte("\n")) > bytes.Count(gap, []byte("\\\n")) {
				x.ReportError(facts.Span{Start: previous, End: t.Start(n)})
				return
			}
		}
		switch kind {
		case tOpen:
			depth++
		case tClose:
			depth--
		}
		previous, n = t.End(n), t.After(n)-1
	}
}

// The grammar keeps the width of an indent in a byte, and past that misplaces what follows.
const widestIndent, tabWidth = 255, 8

var errOverindented = fmt.Errorf("a statement is indented by more than %d columns", widestIndent)

// checkIndentation reports a statement that does not line up with the first of
// its block.
func (x *extractor) checkIndentation(block syntax.Node) {
	t := x.Tree
	want := -1
	if block == syntax.Root {
		want = 0
	}
	for c := range t.NamedChildren(block) {
		before := t.Source()[:t.Start(c)]
		code := bytes.TrimRight(before, " \t")
		if len(code) > 0 && code[len(code)-1] != '\n' {
			continue
		}
		if margin := before[len(code):]; len(margin)+(tabWidth-1)*bytes.Count(margin, []byte{'\t'}) > widestIndent {
			x.overindented = true
		}
		if indent := len(before) - len(code); want < 0 {
			want = indent
		} else if indent != want {
			x.ReportError(facts.Span{Start: uint32(len(code)), End: t.Start(c)})
		}
	}
}

// checkIdentifier reports a keyword that the grammar took for a name.
func (x *extractor) checkIdentifier(n syntax.Node) {
	switch string(x.Tree.Text(n)) {
	case "and", "as", "assert", "break", "class", "continue", "def", "del", "elif", "else", "except", "finally", "for", "from",
		"global", "if", "import", "in", "is", "lambda", "nonlocal", "not", "or", "pass", "raise", "return", "try", "while", "with":
		x.ReportError(x.Span(n))
	}
}

// checkAnnotated reports an annotation on anything but one lone target.
func (x *extractor) checkAnnotated(n, target, annotation, right syntax.Node) {
	t := x.Tree
	chained := t.Kind(right) == kAssignment
	if annotation != syntax.None && (chained || t.Kind(target) == kTuple || t.Kind(target) == kList) ||
		chained && t.Child(right, fType) != syntax.None {
		x.ReportError(x.Span(n))
	}
}

// checkArgumentOrder reports a positional argument after a keyword, which is
// what a keyword is until its "=" is typed.
func (x *extractor) checkArgumentOrder(args []facts.ExprID, n syntax.Node) {
	named := false
	for _, arg := range args {
		switch kind := x.Exprs[arg].Kind; {
		case kind == facts.Keyword, kind == facts.SpreadKeywords:
			named = true
		case named && kind != facts.Spread:
			x.ReportError(x.Span(n))
			return
		}
	}
}

// checkMultiline reports a line that ends inside a string with single quotes.
func (x *extractor) checkMultiline(n syntax.Node, content []byte) {
	opening := bytes.TrimLeft(x.Tree.Text(x.Tree.ChildOfKind(n, kStringStart)), "bfrtuBFRTU")
	if len(opening) == 1 && bytes.Count(content, []byte("\n")) > bytes.Count(content, []byte("\\\n")) {
		x.ReportError(x.Span(n))
	}
}
