package ops

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/query"
	"github.com/faultline/faultline/internal/syntax"
)

// By the index's name for a kind of file: the grammars that it may need, and the language that users call it.
var (
	grammarsOf = map[string][]func() *syntax.Language{
		"python": {syntax.PythonLanguage}, "go": {syntax.GoLanguage}, "typescript": {syntax.TypeScriptLanguage},
		"tsx": {syntax.TSXLanguage}, "javascript": {syntax.TSXLanguage}, "component": {syntax.TypeScriptLanguage, syntax.TSXLanguage},
	}
	queryLanguages = map[string]string{
		"python": "python", "go": "go", "typescript": "typescript", "tsx": "typescript", "javascript": "typescript", "component": "typescript",
	}
)

var (
	languageAliases = map[string]string{"py": "python", "golang": "go", "ts": "typescript", "js": "typescript", "jsx": "typescript"}
	queryName       = regexp.MustCompile(`^[A-Za-z][\w-]*$`)
)

// compileQueries reads a request's query in each grammar that some files need. It is wrong only if it is in all.
func compileQueries(request GrepRequest, files []*graph.File) (map[*syntax.Language]*query.Query, error) {
	typed := strings.ToLower(request.Language)
	language := cmp.Or(queryLanguages[typed], languageAliases[typed])
	if language == "" && typed != "" {
		return nil, fmt.Errorf("there is no language %q: use python, typescript (also for JavaScript) or go", request.Language)
	}
	texts, err := queryTexts(request.Query, language)
	if err != nil {
		return nil, err
	}
	kinds := map[string]bool{}
	for _, file := range files {
		kinds[file.Language] = true
	}
	queries, tried := map[*syntax.Language]*query.Query{}, map[*syntax.Language]bool{}
	var mistakes []*query.Error
	for kind, grammars := range grammarsOf {
		text, wanted := texts[queryLanguages[kind]]
		for _, get := range grammars {
			if !wanted || !kinds[kind] || tried[get()] {
				continue
			}
			tried[get()] = true
			q, err := query.Compile(get(), text)
			if mistake, wrong := errors.AsType[*query.Error](err); wrong {
				mistakes = append(mistakes, mistake)
			} else {
				queries[get()] = q
			}
		}
	}
	switch {
	case len(queries) > 0:
		return queries, nil
	case len(mistakes) > 0:
		return nil, explain(mistakes)
	}
	return nil, errors.New("no file in the index is in a language that this query is for")
}

// queryTexts returns a query by language: a named one has a text for each.
func queryTexts(typed, only string) (map[string]string, error) {
	texts, name := map[string]string{}, strings.TrimSpace(typed)
	if !queryName.MatchString(name) {
		for _, language := range queryLanguages {
			if only == "" || language == only {
				texts[language] = typed
			}
		}
		return texts, nil
	}
	var names []string
	for _, named := range query.AllNamed() {
		if only != "" && named.Language != only {
			continue
		}
		if names = append(names, named.Name); strings.EqualFold(named.Name, name) {
			texts[named.Language] = named.Query
		}
	}
	if len(texts) == 0 {
		slices.Sort(names)
		return nil, fmt.Errorf("%s is neither a pattern, such as (identifier), nor one of the named queries: %s", name, strings.Join(slices.Compact(names), ", "))
	}
	return texts, nil
}

// explain gives the mistake in the language that the query is most likely meant for, with the nearest name.
func explain(mistakes []*query.Error) error {
	nearest := func(e *query.Error) suggestion {
		var near suggestions
		for _, name := range e.Known {
			near.consider(e.Unknown, name, func() string { return name })
		}
		return slices.MinFunc(append(near, suggestion{distance: query.MaxLength}), func(a, b suggestion) int { return a.distance - b.distance })
	}
	mistake := slices.MinFunc(mistakes, func(a, b *query.Error) int {
		return cmp.Or(b.Progress-a.Progress, nearest(a).distance-nearest(b).distance, strings.Compare(b.Cause, a.Cause))
	})
	if near := nearest(mistake); near.text != "" {
		return fmt.Errorf("%w\nDid you mean %s?", mistake, near.text)
	}
	return mistake
}
