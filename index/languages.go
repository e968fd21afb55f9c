package index

import (
	"slices"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/inspect"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/lang/golang"
	"github.com/faultline/faultline/index/internal/lang/prisma"
	"github.com/faultline/faultline/index/internal/lang/prose"
	"github.com/faultline/faultline/index/internal/lang/python"
	"github.com/faultline/faultline/index/internal/lang/template"
	"github.com/faultline/faultline/index/internal/lang/typescript"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/graph"
)

var (
	pythonLanguages     = python.Languages(each(pythonFrameworks, framework.Rules.Library)...)
	typescriptLanguages = typescript.Languages(each(typescriptFrameworks, framework.Rules.Library)...)
	goLanguages         = golang.Languages(each(goFrameworks, framework.Rules.Library)...)

	// languages are tried in order.
	languages = slices.Concat(
		pythonLanguages, typescriptLanguages, prisma.Languages(typescriptLanguages[0].Rules), goLanguages, []lang.Language{template.Language}, prose.Languages,
	)

	frameworks = map[*link.Language][]framework.Rules{
		pythonLanguages[0].Rules:     pythonFrameworks,
		typescriptLanguages[0].Rules: typescriptFrameworks,
		goLanguages[0].Rules:         goFrameworks,
	}
	behaviours = map[*link.Language]*inspect.Language{
		pythonLanguages[0].Rules:     python.Behaviour,
		typescriptLanguages[0].Rules: typescript.Behaviour,
		goLanguages[0].Rules:         golang.Behaviour,
	}
)

func each[Part any](all []framework.Rules, part func(framework.Rules) Part) []Part {
	parts := make([]Part, len(all))
	for i, rules := range all {
		parts[i] = part(rules)
	}
	return parts
}

func replayRules(e *link.Evaluator) []replay.Framework {
	return each(frameworks[e.Language()], func(r framework.Rules) replay.Framework { return r.Replay })
}

func describeRules(e *link.Evaluator) []describe.Rules {
	return each(frameworks[e.Language()], func(r framework.Rules) describe.Rules { return r.Describe })
}

func newInspector(e *link.Evaluator) *inspect.Inspector {
	return inspect.New(e, behaviours[e.Language()], each(frameworks[e.Language()], func(r framework.Rules) inspect.Rules { return r.Inspect }))
}

// classify returns the language of a file, or nil if it is not one that is read.
func classify(path string) (*lang.Language, graph.SourceKind) {
	for i := range languages {
		if kind, ok := languages[i].Classify(path); ok {
			return &languages[i], kind
		}
	}
	return nil, 0
}

func isRead(path string) bool {
	language, _ := classify(path)
	return language != nil
}

func newLinker(rootName string) *link.Linker {
	l := &link.Linker{
		Languages: map[string]*link.Language{},
		RootName:  rootName,
		Routes:    func(s *link.SetUp) graph.Routing { return replay.Routes(s, replayRules(s.Evaluator)) },
	}
	for _, language := range languages {
		l.Languages[language.Name] = language.Rules
	}
	return l
}
