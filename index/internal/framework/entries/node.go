package entries

import (
	"cmp"
	"strings"

	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Node has the rules of BullMQ and Bull, node-cron, node-schedule, cron, commander, and Nest's schedules and queues.
var Node = framework.Rules{Link: link.Library{Call: typeCommander, LinkCall: linkNodeCall, LinkDecl: linkNestDecl}}

var (
	commanderCommand = link.ForeignOf("commander.Command")
	// commanderSteps are the methods of a command that give one again.
	commanderSteps = lang.Words(`createCommand command name description summary usage version alias aliases argument arguments addArgument
		option requiredOption addOption addHelpText helpOption allowUnknownOption allowExcessArguments hook action`)
)

func isCommander(library string) bool {
	return library == "commander" || library == "@commander-js/extra-typings"
}

func typeCommander(c link.Call) *link.Value {
	if library, name := calleeOf(c.Evaluator, c.Callee); isCommander(library) && commanderSteps[name] {
		return commanderCommand
	}
	return nil
}

func linkNodeCall(l *link.FileLinker, c link.Call) {
	register := func(kind graph.EntryKind, framework, name string, handler facts.ExprID) {
		l.EntryAt(named(kind, framework, name, c.Site), only(handler))
	}
	last := func() facts.ExprID { return c.Arg(len(c.Args())-1, "") }
	f := l.Source.Facts
	switch library, name := calleeOf(l.Evaluator, c.Callee); {
	case library == "":
	case library == "bullmq" && name == "Worker":
		register(graph.Task, "BullMQ", text(l, c.Arg(0, "")), c.Arg(1, ""))
	case library == "bull" && name == "process":
		register(graph.Task, "Bull", text(l, c.Arg(0, "")), last())
	case library == "node-cron" && (name == "schedule" || name == "createTask"):
		register(graph.Job, library, text(l, c.Arg(0, "")), c.Arg(1, ""))
	case library == "node-schedule" && name == "scheduleJob":
		register(graph.Job, library, text(l, c.Arg(0, "")), last())
	case library == "cron" && (name == "CronJob" || name == "from"):
		if options := c.Arg(0, ""); name == "from" {
			entry := named(graph.Job, library, text(l, f.Entry(options, "cronTime")), c.Site)
			l.EntryAt(entry, only(cmp.Or(f.Entry(options, "onTick"), options)), "onTick")
		} else {
			register(graph.Job, library, text(l, options), c.Arg(1, ""))
		}
	case isCommander(library) && name == "action":
		register(graph.Command, "commander", commandName(l, c.Site), c.Arg(0, ""))
	}
}

// commandName goes back along a chain of calls to the one that names the command.
func commandName(l *link.FileLinker, id facts.ExprID) string {
	for f := l.Source.Facts; f.Exprs[id].Kind == facts.Call; {
		if name := f.Name(f.NameOf(id)); name == "command" || name == "name" || name == "Command" {
			return firstWord(text(l, f.Argument(id, 0, "")))
		}
		callee := &f.Exprs[f.Exprs[id].B]
		if callee.Kind != facts.Member {
			break
		}
		id = callee.Operand()
	}
	return ""
}

func linkNestDecl(l *link.FileLinker, s graph.Symbol) {
	f := l.Source.Facts
	for _, part := range f.List(s.Decl().Decorators) {
		id := facts.ExprID(part)
		switch library, name := l.DecoratorHead(l.Source, id).Origin(); {
		case library == "@nestjs/schedule":
			l.Entry(named(graph.Job, "NestJS", "", id), s)
		case !strings.HasPrefix(library, "@nestjs/bull"):
		case name == "Process":
			l.Entry(named(graph.Task, "NestJS", option(l, id, 0, ""), id), s)
		case name == "Processor" && library == "@nestjs/bullmq":
			l.Entry(named(graph.Task, "NestJS", option(l, id, 0, ""), id), l.Member(l.AsType(l.Declared(s)), "process").Decl)
		}
	}
}
