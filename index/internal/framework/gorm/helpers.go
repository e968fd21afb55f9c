package gorm

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// isInserter reports whether a function is worth a look for whether it creates what it is given.
func isInserter(name string) bool {
	return slices.ContainsFunc([]string{"save", "create", "insert"}, func(verb string) bool {
		return len(name) >= len(verb) && strings.EqualFold(name[:len(verb)], verb)
	})
}

// linkHelper links a call such as save(&user), where the function takes anything and creates it.
func linkHelper(l *link.FileLinker, c link.Call) {
	function := c.Callee.Symbol
	last := len(c.Args()) - 1
	if last < 0 || !isInserter(function.Name()) || !c.Value(last, "").Is(link.Instance) || l.Expected(c.Callee, last, nil) != nil {
		return
	}
	f := l.Read(function)
	for id, end := f.ExprsUnder(function.Decl().Stmt); id < end; id++ {
		if !f.IsCall(id) {
			continue
		}
		if s := stepAt(l.Evaluator, function.Source, id); s.name != "" && methods[s.name].runs == creates {
			if arg := &f.Exprs[s.Arg(0, "")]; arg.Kind == facts.Name && f.Defs[arg.Def()].Kind == facts.Parameter && int(f.Defs[arg.Def()].Of) == last {
				l.UseModel(c.Value(last, "").Symbol, c.Site, graph.Writes, graph.Creates)
			}
		}
	}
}
