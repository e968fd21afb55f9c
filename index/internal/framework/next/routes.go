package next

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

var verbs = strings.Fields("GET HEAD POST PUT PATCH DELETE OPTIONS")

// project is one application.
type project struct {
	router     *replay.Router
	ending     string // of each path
	middleware middleware
}

func finish(p *replay.Program) {
	projects := map[string]*project{}
	for _, file := range p.Files {
		at, serves := locate(p.Layout(), file.Path)
		if !serves {
			continue
		}
		if projects[at.home] == nil {
			projects[at.home] = open(p, at)
		}
		serve := func(method, export string) {
			if code := exported(p, p.Layout().Module(file.Path), export); len(code) > 0 {
				app, path := projects[at.home], at.path()
				app.router.Handle(nil, method, path+app.ending, code[0], slices.Concat(app.middleware.before(path), code[1:]))
			}
		}
		if at.isPage {
			serve("ANY", "default")
			continue
		}
		for _, verb := range verbs {
			serve(verb, verb)
		}
	}
}

func open(p *replay.Program, at location) *project {
	app := &project{router: p.NewRouter(title, replay.Application), middleware: middlewareOf(p, at.home)}
	if config := configOf(p.Layout(), at.project); config != nil {
		// A rewrite says with false that it is outside the base path.
		if base := setting(p, config.Symbol.Source, "basePath"); base != replay.None {
			app.router.Prefix = replay.Text(base)
		}
		if setting(p, config.Symbol.Source, "trailingSlash") == true {
			app.ending = "/"
		}
	}
	return app
}

// setting looks at every object of a configuration, which is mostly handed through plug-ins that are not known.
func setting(p *replay.Program, config *graph.Source, key string) replay.Value {
	p.Consult(config)
	for id := range facts.ExprID(len(config.Facts.Exprs)) {
		if value := config.Facts.Entry(id, key); value != 0 && p.At(config, value) != false {
			return p.At(config, value)
		}
	}
	return replay.None
}

// exported returns the code of what a module exports under a name, with the handler first.
func exported(p *replay.Program, module *link.Value, name string) []graph.Key {
	decl := p.Evaluator.Member(module, name).Decl
	if !decl.Exists() || decl.Index == facts.Module {
		if module.Symbol.Source.Facts.Binding(facts.Module, name) == nil {
			return nil
		}
		return []graph.Key{module.Symbol.Key()} // it comes from a library
	}
	code := p.Code(p.Declaration(decl))
	if !slices.Contains(code, decl.Key()) {
		code = append(code, decl.Key())
	}
	return code
}
