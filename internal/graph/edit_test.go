package graph

import (
	"fmt"
	"testing"

	"github.com/faultline/faultline/internal/facts"
)

func TestTypingANameTakesNoMoreNumbers(t *testing.T) {
	version := func(i int) Edit {
		var b facts.Builder
		b.Reset()
		b.AddDecl(facts.Decl{Kind: facts.Function, Name: b.Intern(fmt.Append(nil, "f", i))})
		source := &Source{Path: "a.py"}
		source.SetFacts(b.Finish(nil))
		links := &Links{Edges: []Edge{{From: 1, To: ModuleKey("b.py").Child(fmt.Sprint("g", i)), Kind: Calls}}}
		return Edit{Put: []*File{{source, links}}, Routing: func() Routing { return Routing{} }}
	}
	first := new(Graph).Apply(version(0))
	last := first
	for i := range 100 {
		last = last.Apply(version(i + 1))
	}
	if most := 2 * first.nodes.length; last.nodes.length > most {
		t.Errorf("%d nodes, want at most %d", last.nodes.length, most)
	}
	for g, i := range map[*Graph]int{first: 0, last: 100} {
		uses := g.Uses(ModuleKey("b.py").Child(fmt.Sprint("g", i)))
		if len(uses) != 1 || uses[0].User().Name() != fmt.Sprint("f", i) {
			t.Errorf("version %d has the uses %v", i, uses)
		}
	}
}
