// Package prose keeps what says why the code is so: notes, decision records and rules.
// As facts they follow buffers, the watcher and the baseline like any source.
package prose

import (
	"bytes"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/source"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/syntax"
)

// Languages are tried in order.
var Languages = []lang.Language{
	{Name: "rules", Classify: func(p string) (graph.SourceKind, bool) { return graph.Prose, p == source.ConfigFile }, Extract: readRules},
	{Name: "decision-record", Classify: func(p string) (graph.SourceKind, bool) { return graph.Prose, isMarkdown(p) && isFiled(p) }, Extract: keeper(true)},
	{Name: "markdown", Classify: func(p string) (graph.SourceKind, bool) { return graph.Prose, isMarkdown(p) }, Extract: keeper(false)},
}

func isMarkdown(p string) bool {
	return strings.EqualFold(path.Ext(p), ".md") || strings.EqualFold(path.Ext(p), ".markdown")
}

var (
	recordFolders = lang.Words("adr adrs decisions decision-records architecture-decisions")
	notRecords    = lang.Words("readme index template adr-template")

	ourKey          = regexp.MustCompile(`(?m)^["']?faultline["']?[ \t]*:`)
	contextHeading  = regexp.MustCompile(`(?im)^#{2,3} +context\b`)
	decisionHeading = regexp.MustCompile(`(?im)^#{2,3} +decision( outcome)? *$`)
)

// isFiled reports whether a file is where decision records are kept.
func isFiled(p string) bool {
	p = strings.ToLower(p)
	return recordFolders[path.Base(path.Dir(p))] && !notRecords[strings.TrimSuffix(path.Base(p), path.Ext(p))]
}

// keeper keeps nothing of most Markdown.
func keeper(filed bool) func(*syntax.Parser, []byte) (*facts.File, error) {
	return func(_ *syntax.Parser, text []byte) (*facts.File, error) {
		var b facts.Builder
		b.Reset()
		switch {
		case hasOurFrontMatter(text):
			b.Set(facts.Note, string(text))
		case filed, (bytes.Contains(text, []byte("# Decision")) || bytes.Contains(text, []byte("# DECISION"))) && decisionHeading.Match(text) && contextHeading.Match(text):
			b.Set(facts.DecisionRecord, string(text))
		default:
			text = nil
		}
		return b.Finish(text), nil
	}
}

func hasOurFrontMatter(text []byte) bool {
	matter, opens := bytes.CutPrefix(text, []byte("---"))
	matter, _, _ = bytes.Cut(matter, []byte("\n---"))
	return opens && ourKey.Match(matter)
}

func readRules(_ *syntax.Parser, text []byte) (*facts.File, error) {
	var b facts.Builder
	b.Reset()
	config, _ := source.ParseConfig(text) // the workspace tells of a mistake that spoils all of it
	for _, rule := range config.Forbid {
		b.Set(facts.Rule, strconv.Itoa(rule.Line), rule.From, rule.To, rule.Reason)
	}
	for _, mistake := range config.BadRules {
		b.Set(facts.BadRule, strconv.Itoa(mistake.Line), mistake.Key+": "+mistake.Message)
	}
	b.Set(facts.Included, config.Include...)
	b.Set(facts.Excluded, config.Exclude...)
	b.Set(facts.Base, config.Base)
	return b.Finish(text), nil
}
