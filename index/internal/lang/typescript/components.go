package typescript

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

var (
	// A comment is matched so that a script within it is not. What is never closed is
	// matched to the end, or each later block would begin that search again.
	scriptBlock = regexp.MustCompile(`(?s)<!--.*?(?:-->|\z)|<script\b((?:"[^"]*"|'[^']*'|[^>"'])*)>(.*?)(?:</script\s*>|\z)`)
	scriptLang  = regexp.MustCompile(`\blang\s*=\s*["']?(\w+)`)
	scriptType  = regexp.MustCompile(`\btype\s*=\s*["']?[\w/+]*(?:json|template)`)
	styleBlock  = regexp.MustCompile(`(?s)<style\b.*?</style\s*>`)
	// markupCode matches braces, the values of directives, and the names of tags.
	markupCode = regexp.MustCompile(`(?s)\{([^{}]*)\}|\s(?:[:@#]|v-)[^\s=>]*="([^"]*)"|<([A-Z][\w]*|[a-z]+(?:-[a-z]+)+)`)
	markupName = regexp.MustCompile(`'[^']*'|\.?[A-Za-z_$][\w$]*`)
)

// Scripts returns a Vue or Svelte file with all but its scripts blanked, and the name of their language.
func Scripts(text []byte) (code []byte, language string) {
	code, language = blanked(text), "javascript"
	for _, at := range scriptBlock.FindAllSubmatchIndex(text, -1) {
		if at[2] < 0 || at[5] == len(text) || scriptType.Match(text[at[2]:at[3]]) {
			continue
		}
		copy(code[at[4]:], text[at[4]:at[5]])
		if m := scriptLang.FindSubmatch(text[at[2]:at[3]]); m != nil && string(m[1]) == "tsx" {
			language = "tsx"
		} else if m != nil && bytes.HasPrefix(m[1], []byte("t")) {
			language = "typescript"
		}
	}
	return code, language
}

// extractComponent reads the scripts of a Vue or Svelte file where they stand.
func extractComponent(parser *syntax.Parser, text []byte) (*facts.File, error) {
	code, language := Scripts(text)
	d := dialect{tsxGrammar, facts.Lenient}
	switch language {
	case "tsx":
		d = dialect{grammar: tsxGrammar}
	case "typescript":
		d = dialect{grammar: plainGrammar}
	}
	markup := styleBlock.ReplaceAllFunc(scriptBlock.ReplaceAllFunc(text, blanked), blanked)
	return d.extractWith(parser, text, code, func(x *extractor) {
		x.Decls[facts.Module].Flags |= facts.Dynamic // its compiler makes its exports
		x.Open(facts.Doc, facts.Span{Start: uint32(len(text)), End: uint32(len(text))})
		x.markupUses(markup)
	})
}

func blanked(text []byte) []byte {
	blank := bytes.Repeat([]byte{' '}, len(text))
	for i, c := range text {
		if c == '\n' {
			blank[i] = c
		}
	}
	return blank
}

// markupUses makes a reference of each name in the markup's code that the script declares.
func (x *extractor) markupUses(markup []byte) {
	use := func(pos int, name []byte) {
		if id := x.Lookup(name); id != 0 && x.Scopes.Has(id) {
			x.Use(uint32(pos), id)
		}
	}
	for _, at := range markupCode.FindAllSubmatchIndex(markup, -1) {
		if at[6] >= 0 {
			var name []byte
			for part := range strings.SplitSeq(string(markup[at[6]:at[7]]), "-") {
				name = append(name, strings.ToUpper(part[:1])+part[1:]...)
			}
			use(at[6], name)
			continue
		}
		start, end := max(at[2], at[4]), max(at[3], at[5])
		for _, word := range markupName.FindAllIndex(markup[start:end], -1) {
			use(start+word[0], markup[start+word[0]:start+word[1]])
		}
	}
}
