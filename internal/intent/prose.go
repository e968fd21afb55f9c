package intent

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/words"
)

// The bytes of a title and a summary that are ever shown.
const (
	maxTitle   = 200
	maxSummary = 400
)

var markdown = goldmark.DefaultParser()

// readProse takes the first heading for the title. The summary is the first paragraph, or in a
// record that has a heading for its decision, the first under that.
func (n *Note) readProse(body string, linesBefore int) {
	source := []byte(body)
	n.body, n.TitleLine = body, linesBefore+1
	decided := false
	for block := markdown.Parse(text.NewReader(source)).FirstChild(); block != nil; block = block.NextSibling() {
		if block.Type() != ast.TypeBlock || block.Lines().Len() == 0 {
			continue
		}
		var content []string
		for _, line := range block.Lines().Sliced(0, block.Lines().Len()) {
			content = append(content, strings.Fields(string(line.Value(source)))...)
		}
		switch content := strings.Join(content, " "); {
		case block.Kind() == ast.KindHeading && n.Title == "":
			n.Title, n.TitleLine = words.Clip(util.UnescapePunctuations([]byte(content)), maxTitle), n.TitleLine+strings.Count(body[:block.Lines().At(0).Start], "\n")
		case block.Kind() == ast.KindHeading:
			decided = slices.Contains([]string{"decision", "decision outcome"}, strings.ToLower(content))
		case block.Kind() == ast.KindParagraph && (n.Summary == "" || decided):
			n.Summary, decided = words.Clip([]byte(content), maxSummary), false
		}
	}
	n.Title = cmp.Or(n.Title, strings.TrimSuffix(path.Base(n.Path), path.Ext(n.Path)))
}

var (
	frontMatter = regexp.MustCompile(`(?s)\A---[ \t]*\n.*?\n---[ \t]*\n`)
	// A mention is a route, or a word with a slash, a dot or "::" in it.
	mention = regexp.MustCompile(`\b(?:GET|POST|PUT|PATCH|DELETE) /[\w/{}.-]*[\w/}]|[\pL\pM\pN_@./-]*[\pL\pM\pN_](?:/|\.\pL)[\pL\pM\pN_@./*-]*(?:::[\pL\pM\pN_$.]+)?`)
	retired = regexp.MustCompile(`(?im)^[\s*_-]*(?:#+ *)?status[\s:*_"']+(?:superseded|deprecated|rejected)\b`)
)

// parseRecord reads a decision record that was not written for us. It is nil for one that no longer holds.
func parseRecord(source *graph.Source, whole string) *Note {
	if retired.MatchString(whole) {
		return nil
	}
	n := &Note{Source: source, Kind: Decision, Record: true}
	matter := frontMatter.FindString(whole)
	n.readProse(whole[len(matter):], strings.Count(matter, "\n"))
	seen := map[string]bool{}
	for _, mentioned := range mention.FindAllString(n.body, -1) {
		if mentioned = strings.TrimRight(mentioned, "."); strings.HasPrefix(mentioned, "../") {
			mentioned = path.Join(path.Dir(n.Path), mentioned)
		}
		if target, err := ParseTarget(mentioned); err == nil && !seen[target.key] {
			seen[target.key], n.Covers = true, append(n.Covers, target)
		}
	}
	return n
}
