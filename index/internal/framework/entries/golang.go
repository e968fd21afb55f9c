package entries

import (
	"path"
	"slices"

	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/lang/golang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Go has the rules of robfig/cron, asynq, cobra, and the language's own main.
var Go = framework.Rules{Link: link.Library{Call: typeGo, LinkCall: linkGoCall, LinkDecl: linkMain}}

const (
	cron  = "github.com/robfig/cron"
	asynq = "github.com/hibiken/asynq"
	cobra = "github.com/spf13/cobra"
)

func typeGo(c link.Call) *link.Value {
	switch {
	case golang.NameIn(cron, c.Callee) == "New":
		return link.ForeignOf(cron + ".Cron")
	case golang.NameIn(asynq, c.Callee) == "NewServeMux":
		return link.ForeignOf(asynq + ".ServeMux")
	}
	return nil
}

func linkGoCall(l *link.FileLinker, c link.Call) {
	isOf := func(library, class string) bool {
		return golang.MethodOf(c, func(name string) bool { return golang.Within(library, name) == class }) != ""
	}
	switch _, method := c.Method(); {
	case (method == "AddFunc" || method == "AddJob" || method == "Schedule") && isOf(cron, "Cron"):
		l.EntryAt(named(graph.Job, "robfig/cron", text(l, c.Arg(0, "")), c.Site), only(c.Arg(1, "")), "Run")
	case (method == "HandleFunc" || method == "Handle") && isOf(asynq, "ServeMux"):
		l.EntryAt(named(graph.Task, "asynq", text(l, c.Arg(0, "")), c.Site), only(c.Arg(1, "")), "ProcessTask")
	case golang.NameIn(cobra, c.Callee) == "Command":
		var hooks []facts.ExprID
		for _, field := range cobraHooks {
			hooks = append(hooks, c.Arg(-1, field), c.Arg(-1, field+"E"))
		}
		if slices.Max(hooks[:2]) != 0 {
			l.EntryAt(named(graph.Command, "cobra", firstWord(text(l, c.Arg(-1, "Use"))), c.Site), hooks)
		}
	}
}

// cobraHooks are the fields of a command that it runs. Without the first it is only a group.
var cobraHooks = []string{"Run", "PreRun", "PostRun", "PersistentPreRun", "PersistentPostRun"}

func linkMain(l *link.FileLinker, s graph.Symbol) {
	f := l.Source.Facts
	if s.Decl().Flags&facts.Entry == 0 || s.Name() != "main" || f.Name(f.Package) != "main" {
		return
	}
	name := path.Base(path.Dir(l.Source.Path))
	if name == "." {
		name = "main"
	}
	l.Entry(named(graph.Command, "Go", name, 0), s)
}
