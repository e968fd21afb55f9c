// Package conf reads what Django and its extensions are configured with: settings and patterns of URLs.
package conf

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Root is the setting that names the first table of URLs, and so tells a project's settings from other code.
const Root = "ROOT_URLCONF"

// Settings are one module or class of them, or a call that gives them.
type Settings struct {
	Source *graph.Source

	program *replay.Program
	holder  *link.Value
	call    facts.ExprID
}

// IsConfigure reports whether a callee gives the settings as keywords.
func IsConfigure(callee *link.Value) bool {
	return callee.Is(link.External) && callee.Text == "django.conf.settings.configure"
}

// Holders returns the module and the classes of a file that have or inherit the root setting.
func Holders(e *link.Evaluator, source *graph.Source) (holders []*link.Value) {
	f := source.Facts
	inherits := func() bool {
		return (strings.Contains(source.Path, "settings") || strings.Contains(source.Path, "conf")) &&
			slices.ContainsFunc(f.Imports, func(i facts.Import) bool { return i.Wildcard })
	}
	if f.Binding(facts.Module, Root) != nil || inherits() {
		if module := e.Layout().Module(source.Path); e.Member(module, Root).Decl.Exists() {
			return []*link.Value{module}
		}
	}
	for id := range f.Decls {
		if d := &f.Decls[id]; d.Kind == facts.Field && f.Name(d.Name) == Root {
			holders = append(holders, e.Declared(source.Symbol(d.Parent)))
		}
	}
	return holders
}

// Find returns all in the workspace. Which of them a server is started with cannot be known.
func Find(p *replay.Program) (all []Settings) {
	for _, file := range p.Files {
		for _, holder := range Holders(p.Evaluator, file.Source) {
			all = append(all, Settings{Source: file.Source, program: p, holder: holder})
		}
		for _, site := range file.SetUp {
			if f := file.Facts; f.Exprs[site].Kind == facts.Call && f.Argument(site, -1, Root) != 0 {
				all = append(all, Settings{Source: file.Source, program: p, call: site})
			}
		}
	}
	return all
}

// Get returns a setting, which is None if it is not set.
func (s Settings) Get(name string) replay.Value {
	if s.holder == nil {
		return s.program.CallAt(s.Source, s.call).Arg(-1, name)
	}
	if !s.program.Evaluator.Member(s.holder, name).Decl.Exists() {
		return replay.None
	}
	return s.program.Member(s.holder, name)
}

// Resolve returns what a dotted name stands for. It may be external, and is empty if it is unknown.
func Resolve(e *link.Evaluator, from *graph.Source, dotted string) link.Meaning {
	dot := strings.LastIndexByte(dotted, '.')
	if dot <= 0 || strings.Contains(dotted, replay.Hole) {
		return link.Meaning{}
	}
	return e.Member(e.Import(from, dotted[:dot]), dotted[dot+1:])
}

// Named returns what each of a list of dotted names stands for.
func (s Settings) Named(list replay.Value) (all []link.Meaning) {
	for _, item := range replay.Items(list) {
		all = append(all, Resolve(s.program.Evaluator, s.Source, replay.Text(item)))
	}
	return all
}
