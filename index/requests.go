package index

import (
	"slices"

	"github.com/faultline/faultline/index/internal/exercise"
	"github.com/faultline/faultline/index/internal/framework/clients"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

var testClients = []struct {
	language *link.Language
	rules    *exercise.Rules
}{
	{pythonLanguages[0].Rules, clients.Python},
	{typescriptLanguages[0].Rules, clients.Node},
	{goLanguages[0].Rules, clients.Go},
}

// Requests returns those that tests make, with their routes. The first call reads all test code.
func (s *Snapshot) Requests() []graph.Request { return s.state.Requests(s.findRequests) }

func (s *Snapshot) findRequests() (requests []graph.Request) {
	byLanguage := map[*link.Language][]*graph.File{}
	isFixture := func(d facts.Decl) bool { return d.Flags&facts.Fixture != 0 }
	for _, file := range s.Graph().Files() {
		if file.Kind == graph.TestCode || file.Kind == graph.Code && len(file.Facts.Tags) > 0 && slices.ContainsFunc(file.Facts.Decls, isFixture) {
			language, _ := classify(file.Path)
			byLanguage[language.Rules] = append(byLanguage[language.Rules], file)
		}
	}
	for _, c := range testClients {
		if files := byLanguage[c.language]; len(files) > 0 {
			e := s.state.Evaluator(files[0].Language)
			requests = append(requests, exercise.Requests(s.Graph(), files, replay.New(e, replayRules(e)), c.rules)...)
		}
	}
	return requests
}
