package typescript

import (
	"bytes"
	"regexp"

	"github.com/faultline/faultline/internal/syntax"
)

// misparsed matches valid code that the grammar refuses. Its first group is
// replaced by fill, then by spaces.
var misparsed = []struct {
	pattern *regexp.Regexp
	fill    string
}{
	{regexp.MustCompile(`\bexport\s+(type)\s*\*`), ""},
	// The variance of a type parameter.
	{regexp.MustCompile(`[<,]\s*(in\s+out|in|out)\s+[A-Z]\w*\s*(?:[,>=]|extends\b)`), ""},
	// A generic call signature after a member without a semicolon.
	{regexp.MustCompile(`[\w>\])}'"](?:[ \t]*//[^\n]*)?\n(?:\s*(?://[^\n]*|/\*(?s:.*?)\*/)\n)*\s*?([ \t])<(?:\s*\n|(?:const )?[A-Z]\w*(?: extends |[,>] ?[(A-Z\n]| = ))`), ";"},
	{regexp.MustCompile(`\b(accessor)\s+[#\w]+\s*[=:;]`), ""},
	{regexp.MustCompile(`\b((?:await )?using) +\w+\s*(?:[=:]|of\b)`), "let"},
	{regexp.MustCompile(`\bimport\s+(defer)\s*\*`), ""},
	// The attributes of an export, and an import in a type.
	{regexp.MustCompile(`\bexport\b[^;\n]*\bfrom\s*['"][^'"\n]*['"]\s*((?:with|assert)\s*\{[^}\n]*\})`), ""},
	{regexp.MustCompile(`(?:[:<|&,=(]|typeof|extends)\s*(import\(\s*['"][^'"\n]*['"]\s*\))(?:\.[A-Z]|>)`), "_"},
}

// bareAmpersand matches one that is neither an operator nor an entity.
var bareAmpersand = regexp.MustCompile(`&[^&=]`)

// maskMisparsed rewrites a damaged tree's text to one of the same length that
// the grammar may read rightly.
func maskMisparsed(tree *syntax.Tree) []byte {
	text := tree.Source()
	masked := bytes.Clone(text)
	for _, m := range misparsed {
		for from := 0; from < len(text); {
			at := m.pattern.FindSubmatchIndex(text[from:])
			if at == nil {
				break
			}
			group := masked[from+at[2] : from+at[3]]
			copy(group, bytes.Repeat([]byte{' '}, len(group)))
			copy(group, m.fill)
			from += at[3]
		}
	}
	// In markup and its attributes an ampersand is text. It is where the errors are that tells.
	done := 0 // one line may have many errors
	for n := syntax.Root; int(n) < tree.Len(); n++ {
		if tree.Kind(n) != syntax.Error && (!tree.Damaged(n) || !tree.Leaf(n)) {
			continue
		}
		if bytes.HasPrefix(tree.Text(n), []byte("&& ")) {
			copy(masked[tree.Start(n):], "||")
		}
		if int(tree.End(n)) < done || done == len(text) {
			continue
		}
		start := max(bytes.LastIndexByte(text[:tree.Start(n)], '\n')+1, done)
		rest, _, _ := bytes.Cut(text[tree.End(n):], []byte{'\n'})
		done = min(int(tree.End(n))+len(rest)+1, len(text))
		for _, at := range bareAmpersand.FindAllIndex(text[start:done], -1) {
			if i := start + at[0]; i > 0 && text[i-1] != '&' {
				masked[i] = '|'
			}
		}
	}
	return masked
}

// literalAlternatives matches the tail of a union such as "a" | "b" | "c".
var literalAlternatives = regexp.MustCompile(`(?:\s*\|\s*(?:"[^"\\\n]*"|'[^'\\\n]*'))+`)

// maskLongUnions leaves one alternative of such a tail. Each is a level of the
// tree, and generated lists of icons or routes have thousands.
func maskLongUnions(text []byte) []byte {
	return literalAlternatives.ReplaceAllFunc(text, func(tail []byte) []byte {
		masked := blanked(tail)
		copy(masked[bytes.IndexByte(tail, '|'):], "|0")
		return masked
	})
}
