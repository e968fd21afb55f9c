package entries

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Python has the rules of Celery, RQ, Dramatiq, APScheduler, schedule, Click, Typer and Django's commands.
var Python = framework.Rules{Link: link.Library{Call: typePython, Member: pythonMember, LinkCall: linkPythonCall, LinkDecl: linkPythonDecl}}

var (
	scheduledJob = link.ForeignOf("schedule.Job")
	rqQueue      = link.ForeignOf("rq.Queue")

	// jobSteps are the members of a job that is being set up which give that job again.
	jobSteps = lang.Words(`second seconds minute minutes hour hours day days week weeks
		monday tuesday wednesday thursday friday saturday sunday`)
	jobMethods = lang.Words("every at to until tag")
)

func typePython(c link.Call) *link.Value {
	switch library, name := calleeOf(c.Evaluator, c.Callee); {
	case library == "schedule" && jobMethods[name]:
		return scheduledJob
	case library == "django_rq" && name == "get_queue":
		return rqQueue
	}
	return nil
}

func pythonMember(_ *link.Evaluator, receiver *link.Value, name string) *link.Value {
	if receiver.Is(link.Foreign) && receiver.Text == scheduledJob.Text && jobSteps[name] {
		return scheduledJob
	}
	return nil
}

func linkPythonCall(l *link.FileLinker, c link.Call) {
	register := func(kind graph.EntryKind, framework, name string, function facts.ExprID) {
		entry := named(kind, framework, name, c.Site)
		if dotted := text(l, function); dotted != "" {
			l.Entry(entry, byName(l, function, dotted))
		} else {
			l.EntryAt(entry, only(function))
		}
	}
	switch library, name := calleeOf(l.Evaluator, c.Callee); library {
	case "rq", "django_rq":
		if position, enqueues := enqueuers[name]; enqueues {
			register(graph.Task, "RQ", "", cmp.Or(c.Arg(position, "f"), c.Arg(-1, "func")))
		}
	case "apscheduler":
		if name == "add_job" || name == "add_schedule" {
			register(graph.Job, "APScheduler", text(l, c.Arg(-1, "id")), c.Arg(0, "func"))
		}
	case "schedule":
		if name == "do" {
			register(graph.Job, "schedule", "", c.Arg(0, "job_func"))
		}
	case "typer":
		if name == "run" {
			register(graph.Command, "Typer", "", c.Arg(0, "function"))
		}
	case "django":
		if name == "call_command" {
			linkManagementCall(l, c.Arg(0, "command_name"))
		}
	}
}

// enqueuers has the position of the function among the arguments of each.
var enqueuers = map[string]int{"enqueue": 0, "enqueue_call": 0, "enqueue_at": 1, "enqueue_in": 1}

// byName links a function that is given as "module.function" or "module:function".
func byName(l *link.FileLinker, site facts.ExprID, dotted string) graph.Symbol {
	cut := strings.LastIndexAny(dotted, ".:")
	if cut <= 0 {
		return graph.Symbol{}
	}
	function := l.Member(l.Import(l.Source, dotted[:cut]), dotted[cut+1:]).Decl
	l.Edge(function, site, graph.References, graph.Implicit)
	return function
}

func linkPythonDecl(l *link.FileLinker, s graph.Symbol) {
	switch d := s.Decl(); {
	case l.Source.Kind != graph.Code:
	case d.Kind.Callable():
		for _, id := range l.Source.Facts.List(d.Decorators) {
			if entry, found := byDecorator(l, s, facts.ExprID(id)); found {
				l.Entry(entry, s)
			}
		}
	case d.Kind == facts.Class && s.Name() == commandClass && d.Parent == facts.Module:
		if name := managementName(l.Source.Path); name != "" {
			code := managementCode(l.Evaluator, l.Declared(s))
			l.Entry(named(graph.Command, "Django", name, 0), code[0], code[1:]...)
		}
	}
}

func byDecorator(l *link.FileLinker, function graph.Symbol, decorator facts.ExprID) (graph.EntryPoint, bool) {
	f := l.Source.Facts
	library, name := calleeOf(l.Evaluator, l.DecoratorHead(l.Source, decorator))
	if library == "" {
		library, name = onGroup(l, decorator)
	}
	given := option(l, decorator, -1, "name")
	switch {
	case library == "celery" && (name == "task" || name == "shared_task"):
		return named(graph.Task, "Celery", given, decorator), true
	case library == "dramatiq" && name == "actor":
		return named(graph.Task, "Dramatiq", option(l, decorator, -1, "actor_name"), decorator), true
	case (library == "rq" || library == "django_rq") && name == "job":
		return named(graph.Task, "RQ", "", decorator), true
	case library == "apscheduler" && name == "scheduled_job":
		return named(graph.Job, "APScheduler", option(l, decorator, -1, "id"), decorator), true
	case name == "command" && commandLibraries[library] != "":
		name := cmp.Or(option(l, decorator, 0, "name"), strings.ReplaceAll(function.Name(), "_", "-"))
		return named(graph.Command, commandLibraries[library], name, decorator), true
	case f.Exprs[decorator].Kind == facts.Call && l.Eval(l.Source, f.Argument(decorator, 0, "job")) == scheduledJob:
		// That is schedule.repeat, or a project's own like it.
		return named(graph.Job, "schedule", given, decorator), true
	}
	return graph.EntryPoint{}, false
}

var commandLibraries = map[string]string{"click": "Click", "rich_click": "Click", "asyncclick": "Click", "typer": "Typer", "flask": "Flask"}

// maxGroups bounds the groups of commands that are within one another.
const maxGroups = 8

// onGroup is calleeOf for a decorator that is a member of Flask's app.cli, or of a function that Click has made a group.
func onGroup(l *link.FileLinker, decorator facts.ExprID) (library, name string) {
	name = l.Source.Facts.Name(l.Source.Facts.NameOf(decorator))
	if name != "command" {
		return "", ""
	}
	source := l.Source
	for range maxGroups {
		f := source.Facts
		if f.Exprs[decorator].Kind == facts.Call {
			decorator = f.Exprs[decorator].Operand()
		}
		if library, _ = calleeOf(l.Evaluator, l.Eval(source, decorator)); library != "" || f.Exprs[decorator].Kind != facts.Member {
			break
		}
		group := l.Eval(source, f.Exprs[decorator].Operand())
		if !group.Is(link.Function) {
			library, _ = calleeOf(l.Evaluator, group)
			break
		}
		source, f = group.Symbol.Source, l.Read(group.Symbol)
		decorators := f.List(group.Symbol.Decl().Decorators)
		i := slices.IndexFunc(decorators, func(id int32) bool { return f.Name(f.NameOf(facts.ExprID(id))) == "group" })
		if i < 0 {
			break
		}
		decorator = facts.ExprID(decorators[i])
	}
	return library, name
}

const commandClass = "Command"

// managementName returns that of the command of Django's that a file is, or "".
func managementName(file string) string {
	name := strings.TrimSuffix(path.Base(file), ".py")
	if !strings.HasSuffix("/"+path.Dir(file), "/management/commands") || strings.HasPrefix(name, "_") {
		return ""
	}
	return name
}

// managementCode returns what Django runs of a command, first that which stands for it. Any other may be none.
func managementCode(e *link.Evaluator, class *link.Value) []graph.Symbol {
	code := []graph.Symbol{cmp.Or(e.Own(class, "handle"), class.Symbol), class.Symbol}
	for name := range strings.FieldsSeq("handle __init__ add_arguments execute handle_label handle_app_config") {
		code = append(code, e.Member(class, name).Decl)
	}
	return code
}

// linkManagementCall links call_command("name") to the commands of that name.
func linkManagementCall(l *link.FileLinker, site facts.ExprID) {
	name := text(l, site)
	if name == "" {
		return
	}
	for _, file := range l.Layout().Named(name) {
		if class := l.Member(l.Layout().Module(file), commandClass).Value; managementName(file) == name && class.Is(link.Class) {
			for _, s := range managementCode(l.Evaluator, class) {
				l.Edge(s, site, graph.References, graph.Implicit)
			}
		}
	}
}
