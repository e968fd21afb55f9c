package index

import (
	"slices"

	"github.com/faultline/faultline/index/internal/framework/express"
	"github.com/faultline/faultline/index/internal/framework/fastapi"
	"github.com/faultline/faultline/index/internal/framework/pydantic"
	"github.com/faultline/faultline/index/internal/framework/sqlalchemy"
	"github.com/faultline/faultline/index/internal/framework/typeorm"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/lang/golang"
	"github.com/faultline/faultline/index/internal/lang/python"
	"github.com/faultline/faultline/index/internal/lang/template"
	"github.com/faultline/faultline/index/internal/lang/typescript"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/graph"
)

// languages are tried in order. A new one, or a new framework, is a line here.
var languages = slices.Concat(
	python.Languages(fastapi.Library, pydantic.Library, sqlalchemy.Library),
	typescript.Languages(express.Library, typeorm.Library),
	golang.Languages(),
	[]lang.Language{template.Language},
)

var routeRules = []replay.Framework{fastapi.Routes, pydantic.Routes}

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
		Routes: func(e *link.Evaluator, files []*graph.File) []graph.Route {
			return replay.Routes(e, files, routeRules)
		},
	}
	for _, language := range languages {
		l.Languages[language.Name] = language.Rules
	}
	return l
}
