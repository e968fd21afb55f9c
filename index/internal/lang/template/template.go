// Package template finds the names that page and mail templates mention.
// It does not parse them: a mention only says that a symbol may have a use
// that the graph lacks.
package template

import (
	"bytes"
	"path"
	"regexp"
	"strings"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/syntax"
)

// Language reads Jinja's and Django's templates, and those that look like them.
var Language = lang.Language{Name: "template", Classify: classify, Extract: extract}

var (
	extensions = lang.Words(".jinja .jinja2 .j2 .mako .tmpl .tpl")
	// These are templates only in a folder that says so.
	plainExtensions = lang.Words(".html .htm .txt .xml .md .mjml .json .svg")

	opener  = regexp.MustCompile(`\{[{%]|\$\{`)
	closers = map[string][]byte{"{{": []byte("}}"), "{%": []byte("%}"), "${": []byte("}")}
	word    = regexp.MustCompile(`[\pL_][\pL\pN_]*`)
)

func classify(p string) (graph.SourceKind, bool) {
	extension := strings.ToLower(path.Ext(p))
	return graph.Template, extensions[extension] || plainExtensions[extension] && strings.Contains(strings.ToLower(path.Dir(p)), "template")
}

func extract(_ *syntax.Parser, text []byte) (*facts.File, error) {
	var b facts.Builder
	b.Reset()
	for _, t := range tags(text) {
		for _, w := range word.FindAllIndex(text[t[0]:t[1]], -1) {
			start, end := t[0]+w[0], t[0]+w[1]
			b.AddExpr(facts.Expr{Kind: facts.Name, Pos: uint32(start), A: int32(b.Intern(text[start:end]))})
		}
	}
	return b.Finish(text), nil
}

// tags returns the start and end of each. A mark that is never closed is searched for only once.
func tags(text []byte) (all [][2]int) {
	unclosed := map[string]bool{}
	for from := 0; ; {
		at := opener.FindIndex(text[from:])
		if at == nil {
			return all
		}
		start, inside := from+at[0], from+at[1]
		mark := string(text[start:inside])
		if from = start + 1; unclosed[mark] {
			continue
		}
		length := bytes.Index(text[inside:], closers[mark])
		if unclosed[mark] = length < 0; length >= 0 {
			from = inside + length + len(closers[mark])
			all = append(all, [2]int{start, from})
		}
	}
}
